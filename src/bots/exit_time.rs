//! How long a process may take to exit, once its input has ended.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::sys::{ProcessTree, lock};

/// For a process that has nothing to save.
const BRIEF: Duration = Duration::from_millis(500);
/// For one that may, counted from its last write to a disk.
const QUIET: Duration = Duration::from_secs(10);
const LONGEST: Duration = Duration::from_secs(60);

/// The bots that have had the longer time and not exited, with that time. A run would crawl if it waited so long
/// for each of their processes.
static LINGERING: Mutex<BTreeMap<(PathBuf, String), Duration>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Running,
    Done,
    /// The bot has had this long and not exited, so the process is to be killed.
    TooLate(Duration),
}

pub struct ExitTime {
    /// Without one, it has as long as it seems to need.
    fixed: Option<Duration>,
    bot: (PathBuf, String),
    start: Option<Instant>,
    written_bytes: u64,
    /// Counted from the start.
    last_write: Duration,
}

impl ExitTime {
    /// A `bot` is known by its working folder and its spec.
    pub fn of(bot: (PathBuf, String), given: Option<Duration>, can_save: bool) -> Self {
        let fixed = given.or((!can_save).then_some(BRIEF));
        Self { fixed, bot, start: None, written_bytes: 0, last_write: Duration::ZERO }
    }

    /// For a process that is still running. The first call starts the clock.
    pub fn judge(&mut self, tree: ProcessTree) -> Exit {
        let waited = self.start.get_or_insert_with(Instant::now).elapsed();
        if let Some(limit) = self.fixed {
            return if waited < limit { Exit::Running } else { Exit::TooLate(limit) };
        }
        if waited < BRIEF {
            return Exit::Running;
        }
        let written_bytes = tree.written_bytes();
        if std::mem::replace(&mut self.written_bytes, written_bytes) != written_bytes {
            self.last_write = Duration::from_secs(waited.as_secs());
        }
        let mut lingering = lock(&LINGERING);
        let limit = LONGEST.min(self.last_write + QUIET);
        if waited >= limit {
            lingering.entry(self.bot.clone()).or_insert(limit);
        }
        match lingering.get(&self.bot) {
            Some(&first) if waited >= limit || self.last_write.is_zero() => Exit::TooLate(first),
            _ => Exit::Running,
        }
    }
}
