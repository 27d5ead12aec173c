//! Plays a tuning's trials: the same set of deals with each of two lists of values, against the rival.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::arena::{GamePool, Lane, PlannedGame, PlayedGame, Run, Schedule, with_workers};
use crate::bots::ForfeitReport;
use crate::game::{Mode, Seed, Side};
use crate::protocol::BotOptions;
use crate::sys::Result;

/// The entrant that is being tuned. The other is its rival.
pub const TUNED: usize = 0;

/// Trials that compare the same values.
pub struct Trials {
    /// Also the numbers of their sets, from 0.
    pub numbers: Range<u64>,
    pub options: [BotOptions; 2],
}

#[derive(Default)]
pub struct TrialResult {
    pub number: u64,
    /// How much better the first options scored than the second.
    pub score: i64,
    /// Whether the two lists of options may have made different moves.
    pub differs: bool,
    /// The first forfeit of each game that had one.
    pub forfeits: Vec<TrialForfeit>,
}

pub struct TrialForfeit {
    pub entrant: usize,
    /// Those of the tuned bot in that game.
    pub options: BotOptions,
    pub report: ForfeitReport,
}

/// Plays trials on the run's workers, which keep their processes from one step to the next.
pub struct TrialPlayer<'p, 'a> {
    run: &'a Run,
    schedule: &'a Schedule,
    seed: Seed,
    pool: &'p GamePool<'a>,
    has_begun: bool,
}

/// Keeps the workers running for as long as `work` takes. Each trial has one set of the `schedule`.
pub fn with_trials<T>(
    run: &Run,
    schedule: &Schedule,
    seed: Seed,
    work: impl FnOnce(&mut TrialPlayer) -> Result<T>,
) -> Result<T> {
    with_workers(run, u64::MAX, |pool| work(&mut TrialPlayer { run, schedule, seed, pool, has_begun: false }))
}

impl<'a> TrialPlayer<'_, 'a> {
    /// Plays each of the `groups` on one worker, and hands over each trial's result as it ends.
    pub fn play(
        &mut self,
        groups: Vec<Trials>,
        mut on_result: impl FnMut(TrialResult) -> Result<()>,
    ) -> Result<()> {
        let lanes: Vec<_> = groups.into_iter().map(|group| self.lane_of(group)).collect();
        self.pool.submit(lanes);
        let games_per_trial = 2 * self.run.setup.mode.side_count();
        let mut unfinished: BTreeMap<u64, Vec<PlayedGame>> = BTreeMap::new();
        while let Some(games) = self.pool.next()? {
            for game in games {
                let game = game?;
                let number = game.plan.set.expect("a trial is a set") - 1;
                let trial = unfinished.entry(number).or_default();
                trial.push(game);
                if trial.len() == games_per_trial {
                    on_result(self.result_of(number, trial))?;
                    unfinished.remove(&number);
                }
            }
        }
        Ok(())
    }

    /// Each game of each trial, with the first values and then with the second.
    fn lane_of(&mut self, Trials { numbers, options }: Trials) -> Lane<'a, PlannedGame> {
        let sides = self.run.setup.mode.side_count();
        let options = options.map(Arc::new);
        let mut games = Vec::new();
        for set in numbers.map(|number| self.schedule.set(number)) {
            for game in set.games.clone() {
                games.extend(options.iter().enumerate().map(|(variant, options)| PlannedGame {
                    table: 0,
                    seed: self.seed,
                    number: game,
                    set: Some(set.number),
                    seating: set.seating(game),
                    // Each list of values has processes of its own, so that none sees a deal twice.
                    rotation: variant * sides + set.rotation(game),
                    opening_rotations: 0,
                    options: Some(Arc::clone(options)),
                }));
            }
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            games[0].opening_rotations = 2 * sides;
        }
        Lane::for_one_worker(games.into_iter())
    }

    fn result_of(&self, number: u64, games: &[PlayedGame]) -> TrialResult {
        let mode = self.run.setup.mode;
        let mut result = TrialResult { number, ..TrialResult::default() };
        for [first, second] in games.as_chunks().0 {
            // Rounds that only one of the two games had are left out, since they have no partner to cancel their luck.
            let rounds = net_points(mode, first).zip(net_points(mode, second));
            result.score += rounds.map(|(first, second)| first - second).sum::<i64>();
            result.differs |= !first.record.mirrors(&second.record);
        }
        let whole_game = i64::from(self.run.setup.rules.target);
        for (game, sign) in games.iter().zip([1, -1].into_iter().cycle()) {
            let Some(report) = game.diagnostics.forfeits.first().cloned() else { continue };
            let entrant = game.plan.seating[report.seat.index()];
            let worth =
                if entrant == TUNED { -whole_game * (mode.side_count() as i64 - 1) } else { whole_game };
            result.score += sign * worth;
            let options = game.plan.options.as_deref().cloned().unwrap_or_default();
            result.forfeits.push(TrialForfeit { entrant, options, report });
        }
        result
    }
}

/// For each round: the tuned bot's points, less the average of the other sides', times their number so that it is whole.
fn net_points(mode: Mode, game: &PlayedGame) -> impl Iterator<Item = i64> {
    let own: Option<Side> = game.record.sides_of(TUNED).next();
    game.rounds.iter().map(move |&(winner, points)| {
        let share = if winner == own { mode.side_count() as i64 - 1 } else { -1 };
        share * i64::from(points)
    })
}
