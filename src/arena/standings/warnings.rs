//! A summary's warnings, as sentences.

use crate::arena::summary::Summary;
use crate::arena::warning::Warning;
use crate::sys::shown_path;
use crate::text::{count, list, printable};

impl Summary {
    pub fn warning_sentences(&self) -> Vec<String> {
        self.warnings.iter().map(|warning| self.sentence(warning)).collect()
    }

    fn sentence(&self, warning: &Warning) -> String {
        match warning {
            Warning::ChangedBots(names) => format!(
                "--allow-changed accepted a change to {}, so these figures mix games from before and after it.",
                list(names, "and")
            ),
            Warning::DataFileChanged { name, change } => format!(
                "{}, on the command line of {name} or in its folder, {} during the run, so not all its games may have used the same data.",
                shown_path(&change.path),
                if change.is_gone { "vanished" } else { "changed" }
            ),
            Warning::LeftOut(problem) => format!("A bot was left out: {problem}"),
            Warning::KilledAtExit(killed) => killed.to_string(),
            Warning::FailedBatches { name, count: failed, first } => format!(
                "{name} failed {failed} of its batches, and then answered their turns singly. It lost no game for that, but its \
                 batches were made smaller. The first was a {}: {}",
                first.reason, first.detail
            ),
            Warning::RepeatedGames { file, games } => {
                format!("{file} repeats {} that came earlier; each is counted once.", count(games, "game"))
            }
            Warning::Versions { name, versions } => format!(
                "{} played in {versions} versions. They are listed apart, with the start of each fingerprint after `@`.",
                printable(name)
            ),
            Warning::FewWinners => format!(
                "{} of {} games had no winner. Each counts as shared, which pulls Elo toward 0; net points say more.",
                self.games_without_winner, self.games
            ),
        }
    }
}
