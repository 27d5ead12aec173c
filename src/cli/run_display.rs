//! What a run shows on stderr while it plays: its notices, and on a terminal a progress bar.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::command_line::CommandLine;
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
    wants_bar: bool,
    bar: Option<ProgressBar>,
    /// How many cores `--concurrency auto` would add, until that has been said.
    idle_cores: usize,
    /// When play began, and how many games the log had then.
    start: Option<(Instant, u64)>,
}

impl RunDisplay {
    pub fn new(typed: CommandLine, wants_bar: bool) -> Self {
        Self { typed, wants_bar, bar: None, idle_cores: 0, start: None }
    }

    fn suggest_cores(&mut self, games: u64, total: u64) {
        let (start, earlier) = *self.start.get_or_insert((Instant::now(), games));
        if self.idle_cores == 0 || start.elapsed() < SUGGEST_CORES_AFTER || games - earlier > total - games {
            return;
        }
        let idle = count(std::mem::take(&mut self.idle_cores), "more core");
        let say = || output::note(format_args!("tip: --concurrency auto plays the same games with {idle}"));
        self.bar.as_ref().map_or_else(say, |bar| bar.suspend(say));
    }
}

impl RunObserver for RunDisplay {
    fn notice(&mut self, notice: RunNotice) {
        output::warn(match notice {
            RunNotice::TournamentSize { bots, tables, games } => {
                let [bots, tables, games] =
                    [count(bots, "bot"), count(tables, "table"), count(games, "game")];
                return output::note(format_args!("{bots}, {tables}, {games} to play"));
            }
            RunNotice::IdleCores(cores) => return self.idle_cores = cores,
            RunNotice::NoBatches { bot, rivals } => {
                return output::note(format_args!(
                    "{bot} gets one turn at a time: a bot that may keep state must play its games one by one, and {} may",
                    list(rivals, "and")
                ));
            }
            RunNotice::MoreWorkersThanCores { workers, cores } => format!(
                "--concurrency {workers} is more than this machine's {cores} cores, so bots will wait for one on their own clocks"
            ),
            RunNotice::LeftOut(problem) => format!("left out: {problem}"),
            RunNotice::Unlinked { groups, enough } => format!(
                "these tables leave {groups} groups that never meet; --tables {enough} or more can rate all on one scale"
            ),
            RunNotice::RepeatedDeals => {
                "with --deals every game starts from the same deals, so the intervals hold for those alone"
                    .to_owned()
            }
        });
    }

    fn progress(&mut self, Scoreboard { results, sprt, bracket, .. }: &Scoreboard, total: u64) {
        let games = results.standings.games;
        self.suggest_cores(games, total);
        if !self.wants_bar {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| new_bar(games, total, sprt.is_some() || bracket.is_some()));
        if bar.is_hidden() {
            return;
        }
        let forfeits: u64 = results.standings.entrants.iter().map(|totals| totals.forfeit_count()).sum();
        let llr = sprt.map(|Sprt { llr, bounds: [lower, upper], .. }| {
            format!(", LLR {llr:.2} ({lower:.2}, {upper:.2})")
        });
        let forfeits = (forfeits > 0).then(|| format!(", {}", count(forfeits, "forfeit")));
        bar.set_position(games);
        bar.set_message(llr.into_iter().chain(forfeits).collect::<String>());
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

/// It shows only on a terminal, and is cleared when dropped.
pub fn new_bar(done: u64, total: u64, is_open_ended: bool) -> ProgressBar {
    let template =
        if is_open_ended { "{pos} games{msg}" } else { "{wide_bar} {pos}/{len} games, {eta} left{msg}" };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar =
        ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear).with_position(done);
    // The games of a resumed log took no time, and would spoil the estimate.
    bar.reset_eta();
    bar
}
