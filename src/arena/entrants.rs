//! Before game 1: can each entrant start, and what is it called?

use std::sync::Mutex;

use super::workers::spawn_worker;
use crate::players::{BotSpec, Hosting, Identity, end_copies};
use crate::sys::{Error, Result, core_count, lock};

/// An entrant that has started once.
pub struct ReadyEntrant {
    pub spec: BotSpec,
    pub identity: Identity,
    pub name: String,
}

/// An entrant that could not be parsed or started.
pub struct BrokenEntrant {
    /// Its place among those listed, from 0.
    pub index: usize,
    pub problem: String,
}

/// Starts each entrant, given with its place in the list, once, a few at a time. Only a failure of the host is an error.
pub fn start_each(
    listed: Vec<(usize, Result<BotSpec>)>,
    hosting: &Hosting,
) -> Result<(Vec<ReadyEntrant>, Vec<BrokenEntrant>)> {
    let threads = core_count().min(listed.len());
    let (waiting, results) = (Mutex::new(listed.into_iter()), Mutex::new(Vec::new()));
    let start_some = || {
        let next = || lock(&waiting).next();
        while let Some((index, spec)) = next() {
            let result = spec.and_then(|spec| start(spec, hosting));
            lock(&results).push((index, result));
        }
    };
    std::thread::scope(|scope| (0..threads).try_for_each(|_| spawn_worker(scope, start_some)))?;
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|&(index, _)| index);
    let (mut started, mut broken) = (Vec::new(), Vec::new());
    for (index, result) in results {
        match result {
            Ok(entrant) => started.push(entrant),
            Err(Error::Input(problem)) => broken.push(BrokenEntrant { index, problem }),
            Err(error) => return Err(error),
        }
    }
    Ok((started, broken))
}

fn start(spec: BotSpec, hosting: &Hosting) -> Result<ReadyEntrant> {
    let identity = Identity::of(&spec);
    let copy =
        hosting.start(&spec, &format!("{}.start", spec.name(None))).map_err(|it| it.into_error(&spec))?;
    // If it does not exit in time, neither will the copies that play, and the summary tells of those.
    end_copies([(copy.name.as_str(), copy.player)], hosting.exit_time);
    Ok(ReadyEntrant { spec, identity, name: copy.name })
}
