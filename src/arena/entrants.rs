//! Before game 1: can each entrant start, and what is it called?

use std::sync::Mutex;
use std::time::Instant;

use super::workers::spawn_worker;
use crate::players::{BotSpec, EXIT_TIME, Hosting};
use crate::sys::{Error, Result, core_count, lock};

/// An entrant that has started once.
pub struct Started {
    pub spec: BotSpec,
    pub name: String,
}

/// An entrant that could not be parsed or started.
pub struct Broken {
    /// Its place among those listed, from 0.
    pub index: usize,
    pub problem: String,
}

/// Starts each entrant once, a few at a time. Only a failure of the host is an error.
pub fn start_each(listed: Vec<Result<BotSpec>>, hosting: &Hosting) -> Result<(Vec<Started>, Vec<Broken>)> {
    let threads = core_count().min(listed.len());
    let (waiting, results) = (Mutex::new(listed.into_iter().enumerate()), Mutex::new(Vec::new()));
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
            Err(Error::Input(problem)) => broken.push(Broken { index, problem }),
            Err(error) => return Err(error),
        }
    }
    Ok((started, broken))
}

fn start(spec: BotSpec, hosting: &Hosting) -> Result<Started> {
    let mut copy =
        hosting.start(&spec, &format!("{}.start", spec.name(None))).map_err(|it| it.into_error(&spec))?;
    copy.player.end_input(Instant::now() + EXIT_TIME);
    Ok(Started { spec, name: copy.name })
}

/// The names with `#2`, `#3` on the repeats.
pub fn distinct_names(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut distinct = Vec::new();
    for name in names {
        let numbered = (2..).map(|repeat| format!("{name}#{repeat}"));
        let free = std::iter::once(name.clone()).chain(numbered).find(|it| !distinct.contains(it));
        distinct.extend(free);
    }
    distinct
}
