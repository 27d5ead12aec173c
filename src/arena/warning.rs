//! What a reader of a summary must know, beyond its figures.

use crate::bots::{FileChange, KilledAtExit};
use crate::game::Fault;
use crate::sys::shown_path;
use crate::text::{count, list, printable, shortened, without_folders};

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
    /// The logs do not all give this bot the same time of its own.
    MixedTimes(String),
    /// Most games had no winner.
    FewWinners {
        without_winner: u64,
        games: u64,
    },
}

impl Warning {
    pub fn sentence(&self) -> String {
        match self {
            Self::ChangedBots(names) => format!(
                "--allow-changed accepted a change to {}, so these figures mix games from before and after it.",
                list(names, "and")
            ),
            Self::DataFileChanged { name, change } => format!(
                "{}, on the command line of {name} or in its folder, {} during the run, so not all its games may have used the same data.",
                shown_path(&change.path),
                if change.is_gone { "vanished" } else { "changed" }
            ),
            Self::LeftOut(problem) => format!("A bot was left out: {problem}"),
            Self::KilledAtExit(killed) => killed.to_string(),
            Self::FailedBatches { name, count: failed, first } => format!(
                "{name} failed {failed} of its batches, and then answered their turns singly. It lost no game for that, but its \
                 batches were made smaller. The first was a {}: {}",
                first.reason, first.detail
            ),
            Self::RepeatedGames { file, games } => {
                format!("{file} repeats {} that came earlier; each is counted once.", count(games, "game"))
            }
            Self::Versions { name, versions } => format!(
                "{} played in {versions} versions. They are listed apart, with the start of each fingerprint after `@`.",
                printable(name)
            ),
            Self::MixedTimes(name) => format!(
                "These logs differ in the --move-time that {} had for itself, so its figures mix them.",
                printable(name)
            ),
            Self::FewWinners { without_winner, games } => format!(
                "{without_winner} of {games} games had no winner. Each counts as shared, which pulls Elo toward 0; net points say more."
            ),
        }
    }
}

/// Why a bot could not start, fit for a page: its own output comes after the first line of the `error`.
pub fn public_reason(error: &str) -> String {
    shortened(&without_folders(error.lines().next().unwrap_or_default()), 400)
}
