//! What a reader of a summary must know, beyond its figures.

use crate::bots::{FileChange, KilledAtExit};
use crate::game::Fault;
use crate::text::{shortened, without_folders};

#[derive(Clone, Debug)]
pub enum Warning {
    /// With `--allow-changed`: these bots' earlier games were played by other versions.
    ChangedBots(Vec<String>),
    DataFileChanged {
        name: String,
        change: FileChange,
    },
    /// With `--skip-broken`: the first line of why a bot could not start.
    LeftOut(String),
    KilledAtExit(KilledAtExit),
    /// The bot failed this many batches whose turns it then answered singly.
    FailedBatches {
        name: String,
        count: u64,
        first: Fault,
    },
    /// This many games of the file were counted before.
    RepeatedGames {
        file: String,
        games: u64,
    },
    /// This many versions of the bot are listed apart.
    Versions {
        name: String,
        versions: usize,
    },
    /// Most games had no winner.
    FewWinners,
}

impl Warning {
    /// Adds it to those of other tables, so that each thing is said once about each bot.
    pub fn add_to(self, all: &mut Vec<Self>) {
        for earlier in &mut *all {
            match (earlier, &self) {
                (
                    Self::FailedBatches { name: a, count, .. },
                    Self::FailedBatches { name: b, count: more, .. },
                ) if a == b => {
                    return *count += more;
                }
                (Self::DataFileChanged { name: a, .. }, Self::DataFileChanged { name: b, .. }) if a == b => {
                    return;
                }
                (Self::KilledAtExit(a), Self::KilledAtExit(b)) if a == b => return,
                _ => {}
            }
        }
        all.push(self);
    }
}

/// Why a bot could not start, fit for a page: its own output comes after the first line of the `error`.
pub fn public_reason(error: &str) -> String {
    shortened(&without_folders(error.lines().next().unwrap_or_default()), 400)
}
