//! Before game 1: can each entrant start, and what is it called?

use std::sync::Mutex;
use std::time::Instant;

use super::workers::spawn_worker;
use crate::players::{BotSpec, EXIT_TIME, Hosting, StartError};
use crate::sys::Result;

/// Starts each entrant once, a few at a time, and returns its name or why it cannot play.
pub fn call_roll(entrants: &[BotSpec], hosting: &Hosting) -> Result<Vec<Result<String, StartError>>> {
    let mut answers: Vec<_> = entrants.iter().map(|_| Ok(String::new())).collect();
    let waiting = Mutex::new(entrants.iter().zip(&mut answers));
    let call_some = || {
        while let Some((spec, answer)) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
            *answer = hosting.start(spec, &format!("{}.start", spec.name(None))).map(|mut started| {
                started.player.end_input(Instant::now() + EXIT_TIME);
                started.name
            });
        }
    };
    std::thread::scope(|scope| {
        (0..crate::sys::core_count().min(entrants.len())).try_for_each(|_| spawn_worker(scope, call_some))
    })?;
    Ok(answers)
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
