//! Threads on which bots can be run.

use std::thread::{Builder, Scope};

use crate::sys::{Error, Result};

pub fn spawn_worker<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> Result<()> {
    let spawned = Builder::new().spawn_scoped(scope, work);
    spawned.map(drop).map_err(|cause| Error::host("start a worker (lower --concurrency)", &cause))
}
