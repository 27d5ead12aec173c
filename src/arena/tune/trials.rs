//! Plays a tuning's trials: the same set of deals with each of two lists of values, against the rival.

use std::sync::{Mutex, mpsc};

use crate::arena::Run;
use crate::arena::pool::Pool;
use crate::arena::schedule::Set;
use crate::arena::threads::spawn_worker;
use crate::game::{Event, Mode, RoundEnd, Side};
use crate::players::{ForfeitReport, play_game};
use crate::protocol::BotOptions;
use crate::sys::{Error, Result, lock};

/// The entrant that is being tuned. The other is its rival.
pub const TUNED: usize = 0;

pub struct Trial {
    /// Also the number of its set, from 0.
    pub number: u64,
    pub options: [BotOptions; 2],
}

#[derive(Default)]
pub struct TrialResult {
    pub number: u64,
    /// How much better the first options scored than the second.
    pub score: i64,
    /// The first forfeit of each game that had one.
    pub forfeits: Vec<TrialForfeit>,
}

pub struct TrialForfeit {
    pub entrant: usize,
    /// Those of the tuned bot in that game.
    pub options: BotOptions,
    pub report: ForfeitReport,
}

/// Takes trials, and gives back their results in the order that they finish.
pub struct TrialWorkers {
    trials: mpsc::Sender<Trial>,
    results: mpsc::Receiver<Result<TrialResult>>,
}

impl TrialWorkers {
    /// Keeps the workers, and their copies of the bots, running for as long as `work` takes.
    pub fn run<T>(run: &Run, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let ((trials, waiting), (finished, results)) = (mpsc::channel(), mpsc::channel());
        let waiting = Mutex::new(waiting);
        std::thread::scope(|scope| {
            let workers = Self { trials, results };
            for number in 0..run.concurrency {
                let (waiting, finished) = (&waiting, finished.clone());
                spawn_worker(scope, move || {
                    let (_core, mut pool) = (run.pin_worker(number), Pool::new(run, number));
                    let next = || lock(waiting).recv().ok();
                    while next()
                        .is_some_and(|trial| finished.send(play_trial(run, &mut pool, &trial)).is_ok())
                    {
                    }
                })?;
            }
            drop(finished);
            work(&workers)
        })
    }

    pub fn submit(&self, trial: Trial) {
        // If the workers have gone, waiting for the result says so.
        let _ = self.trials.send(trial);
    }

    pub fn next_result(&self) -> Result<TrialResult> {
        self.results.recv().map_err(|_| Error::Host("a worker has failed".to_owned()))?
    }
}

/// The tuned bot's results in one game.
#[derive(Default)]
struct GameScore {
    /// Its net points in each round.
    rounds: Vec<i64>,
    /// What a forfeit, by it or by its rival, is worth.
    forfeit: i64,
}

fn play_trial(run: &Run, pool: &mut Pool, trial: &Trial) -> Result<TrialResult> {
    let set = run.schedule.set(trial.number);
    let mut result = TrialResult { number: trial.number, ..TrialResult::default() };
    for game in set.games.clone() {
        let mut play = |variant| play_variant(run, pool, &set, game, trial, variant, &mut result.forfeits);
        let [first, second] = [play(0)?, play(1)?];
        // Rounds that only one of the two games had are left out, since they have no partner to cancel their luck.
        let by_round = first.rounds.iter().zip(&second.rounds).map(|(first, second)| first - second);
        result.score += by_round.sum::<i64>() + first.forfeit - second.forfeit;
    }
    Ok(result)
}

fn play_variant(
    run: &Run,
    pool: &mut Pool,
    set: &Set,
    game: u64,
    trial: &Trial,
    variant: usize,
    forfeits: &mut Vec<TrialForfeit>,
) -> Result<GameScore> {
    let (mode, seating, options) = (run.header.mode, set.seating(game), &trial.options[variant]);
    // Each variant has copies of its own, so that no copy sees a deal twice.
    let players = pool.seat(seating, variant * mode.side_count() + set.rotation(game), trial.number == 0)?;
    let mut side = Side::default();
    for seat in mode.seats().filter(|seat| seating[seat.index()] == TUNED) {
        players[seat.index()].set_options(options);
        side = mode.side_of(seat);
    }
    let ((start, rng), mut score) = (run.begin_game(set, game), GameScore::default());
    let diagnostics = play_game(start, rng, players, run.options, |event| {
        if let Event::RoundEnd(end) = event {
            score.rounds.push(net_points(mode, end, side));
        }
    })?;
    pool.unseat(&diagnostics.forfeits);
    seating.iter().try_for_each(|&entrant| run.check_unchanged(entrant))?;
    if let Some(report) = diagnostics.forfeits.into_iter().next() {
        let (entrant, whole_game) = (seating[report.seat.index()], i64::from(run.header.rules.target));
        score.forfeit =
            if entrant == TUNED { -whole_game * (mode.side_count() as i64 - 1) } else { whole_game };
        forfeits.push(TrialForfeit { entrant, options: options.clone(), report });
    }
    Ok(score)
}

/// The points of `side`, less the average of the other sides', times their number so that it is whole.
fn net_points(mode: Mode, end: &RoundEnd, side: Side) -> i64 {
    let share = if end.winner == Some(side) { mode.side_count() as i64 - 1 } else { -1 };
    share * i64::from(end.points)
}
