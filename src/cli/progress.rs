//! A run's progress bar. It shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::arena::Scoreboard;
use crate::records::stats::Sprt;
use crate::text::count;

pub struct Progress(ProgressBar);

impl Progress {
    /// It starts from the games that the scoreboard has already, and is cleared when dropped.
    pub fn new(scoreboard: &Scoreboard, games: u64, is_wanted: bool) -> Self {
        let bar = if is_wanted { ProgressBar::new(games) } else { ProgressBar::hidden() };
        let template = if scoreboard.sprt.is_some() {
            "{pos} games{msg}"
        } else {
            "{wide_bar} {pos}/{len} games, {eta} left{msg}"
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let progress = Self(bar.with_style(style).with_finish(ProgressFinish::AndClear));
        progress.show(scoreboard);
        progress.0.reset_eta();
        progress
    }

    pub fn show(&self, Scoreboard { ledger, sprt, .. }: &Scoreboard) {
        if self.0.is_hidden() {
            return;
        }
        let forfeits: u64 = ledger.standings.entrants.iter().map(|totals| totals.forfeit_count()).sum();
        let llr = sprt.map(|Sprt { llr, bounds: [lower, upper], .. }| {
            format!(", LLR {llr:.2} ({lower:.2}, {upper:.2})")
        });
        let forfeits = (forfeits > 0).then(|| format!(", {}", count(forfeits, "forfeit")));
        self.0.set_position(ledger.standings.games);
        self.0.set_message(llr.into_iter().chain(forfeits).collect::<String>());
    }
}
