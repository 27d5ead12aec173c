//! Tables over TCP, and the ladder.

pub mod client;
pub mod messages;
pub mod server;
pub mod tls;
pub mod wire;

use crate::error::{Error, Result};

fn runtime(mut builder: tokio::runtime::Builder) -> Result<tokio::runtime::Runtime> {
    builder.enable_all().build().map_err(|cause| Error::host("start the network", &cause))
}
