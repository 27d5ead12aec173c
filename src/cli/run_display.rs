//! What a run shows on stderr while it plays: its notices, and on a terminal a progress bar.

use std::time::{Duration, Instant};

use super::command_line::CommandLine;
use super::progress::GamesBar;
use super::{output, rerun};
use crate::arena::stats::Sprt;
use crate::arena::{Evidence, PlayedGame, Run, RunNotice, RunObserver, Scoreboard};
use crate::bots::ForfeitReport;
use crate::text::{count, list};

/// How long a run on one core goes before it suggests more, if it is less than half done.
const SUGGEST_CORES_AFTER: Duration = Duration::from_secs(4);

/// The bar is cleared when this is dropped.
pub struct RunDisplay {
    typed: CommandLine,
    bar: GamesBar,
    /// How many cores `--concurrency auto` would add, until that has been said.
    idle_cores: usize,
    /// When play began, and how many games the log had then.
    start: Option<(Instant, u64)>,
}

impl RunDisplay {
    pub fn new(typed: CommandLine, bar: GamesBar) -> Self {
        Self { typed, bar, idle_cores: 0, start: None }
    }

    fn suggest_cores(&mut self, games: u64, total: u64) {
        let (start, earlier) = *self.start.get_or_insert((Instant::now(), games));
        let is_half_done = games - earlier > total - games;
        if self.idle_cores == 0 || start.elapsed() < SUGGEST_CORES_AFTER || is_half_done {
            return;
        }
        let idle = count(std::mem::take(&mut self.idle_cores), "more core");
        self.bar.suspend(|| {
            output::note(format_args!("tip: --concurrency auto plays the same games with {idle}"))
        });
    }
}

impl RunObserver for RunDisplay {
    fn notice(&mut self, notice: RunNotice) {
        match notice {
            RunNotice::IdleCores(cores) => self.idle_cores = cores,
            RunNotice::TournamentSize { bots, tables, games } => output::note(format_args!(
                "{}, {}, {} to play",
                count(bots, "bot"),
                count(tables, "table"),
                count(games, "game")
            )),
            RunNotice::NoBatches { bot, rivals } => output::note(format_args!(
                "{bot} gets one turn at a time: a bot that may keep state must play its games one by one, and {} may",
                list(rivals, "and")
            )),
            RunNotice::MoreWorkersThanCores { workers, cores } => output::warn(format_args!(
                "--concurrency {workers} is more than this machine's {cores} cores, so bots will wait for one on their own clocks"
            )),
            RunNotice::LeftOut(problem) => output::warn(format_args!("left out: {problem}")),
            RunNotice::UnusedTime(problem) => output::warn(problem),
            RunNotice::Unlinked { groups, enough } => output::warn(format_args!(
                "these tables leave {groups} groups that never meet; --tables {enough} or more can rate all on one scale"
            )),
            RunNotice::RepeatedDeals => output::warn(
                "with --deals every game starts from the same deals, so the intervals hold for those alone",
            ),
        }
    }

    fn progress(&mut self, Scoreboard { results, sprt, bracket, .. }: &Scoreboard, total: u64) {
        let games = results.standings.games;
        self.suggest_cores(games, total);
        let is_open_ended = sprt.is_some() || bracket.is_some();
        let Some(bar) = self.bar.show(games, (!is_open_ended).then_some(total)) else { return };
        let mut message = String::new();
        if let Some(Sprt { llr, bounds: [lower, upper], .. }) = sprt {
            message += &format!(", LLR {llr:.2} ({lower:.2}, {upper:.2})");
        }
        let forfeits: u64 = results.standings.entrants.iter().map(|totals| totals.forfeit_count()).sum();
        if forfeits > 0 {
            message += &format!(", {}", count(forfeits, "forfeit"));
        }
        bar.set_message(message);
    }

    fn evidence(
        &self,
        run: &Run,
        left_out: &[usize],
        game: &PlayedGame,
        forfeit: &ForfeitReport,
    ) -> Option<Evidence> {
        Some(rerun::evidence(&self.typed, run, left_out, game, forfeit))
    }
}
