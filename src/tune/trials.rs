//! Plays a tuning's trials: the same set of deals with each of two lists of values, against the rival.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};

use crate::arena::batch::{Flight, GameObserver};
use crate::arena::pool::{Pool, Slot};
use crate::arena::seating::Seating;
use crate::arena::stats::GameRecord;
use crate::arena::threads::spawn_worker;
use crate::arena::{GameDiagnostics, Referee, Run};
use crate::bots::ForfeitReport;
use crate::game::{Event, Mode, RoundEnd, Side};
use crate::protocol::BotOptions;
use crate::sys::{Error, Result, lock};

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

/// Takes trials, and gives back their results in the order that they finish.
pub struct TrialWorkers {
    trials: mpsc::Sender<Trials>,
    results: mpsc::Receiver<Result<TrialResult>>,
}

impl TrialWorkers {
    /// Keeps the workers, and their copies of the bots, running for as long as `work` takes.
    pub fn run<T>(run: &Run, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let ((trials, waiting), (finished, results)) = (mpsc::channel(), mpsc::channel());
        let (waiting, is_over) = (Mutex::new(waiting), &AtomicBool::new(false));
        std::thread::scope(|scope| {
            let workers = Self { trials, results };
            for number in 0..run.concurrency {
                let (waiting, finished) = (&waiting, finished.clone());
                spawn_worker(scope, move || {
                    let _core = run.pin_worker(number);
                    let mut worker = Worker { run, pool: Pool::new(run, number), flight: Flight::new(run) };
                    let next = || lock(waiting).recv().ok();
                    while let Some(trials) = next().filter(|_| !is_over.load(Ordering::Relaxed)) {
                        // The receiver is gone only once the tuning has ended.
                        match worker.play(&trials) {
                            Ok(results) => {
                                results.into_iter().for_each(|result| _ = finished.send(Ok(result)))
                            }
                            Err(error) => return drop(finished.send(Err(error))),
                        }
                    }
                })?;
            }
            drop(finished);
            let outcome = work(&workers);
            is_over.store(true, Ordering::Relaxed);
            outcome
        })
    }

    pub fn submit(&self, trials: Trials) {
        // If the workers have gone, waiting for the result says so.
        let _ = self.trials.send(trials);
    }

    pub fn next_result(&self) -> Result<TrialResult> {
        self.results.recv().map_err(|_| Error::Host("a worker has failed".to_owned()))?
    }
}

/// The tuned bot's results in one game.
struct GameScore {
    /// The trial, the game, and which of the two lists of values it had.
    place: (u64, u64, usize),
    mode: Mode,
    seating: Seating,
    side: Side,
    /// Its net points in each round.
    rounds: Vec<i64>,
    record: GameRecord,
}

impl GameObserver for GameScore {
    fn observe(&mut self, event: &Event) {
        self.record.observe(event);
        if let Event::RoundEnd(end) = event {
            self.rounds.push(net_points(self.mode, end, self.side));
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.rounds)
    }
}

struct Worker<'a> {
    run: &'a Run,
    pool: Pool<'a>,
    flight: Flight<'a, GameScore>,
}

impl Worker<'_> {
    fn play(&mut self, trials: &Trials) -> Result<Vec<TrialResult>> {
        let (run, mut played) = (self.run, Vec::new());
        for number in trials.numbers.clone() {
            for game in run.schedule.set(number).games {
                for variant in 0..2 {
                    played.extend(self.begin(trials, (number, game, variant))?);
                }
            }
        }
        while self.flight.game_count() > 0 {
            self.flight.sweep(&mut self.pool)?;
        }
        played.extend(self.flight.take_finished());
        (0..run.entrants.len()).try_for_each(|entrant| run.check_unchanged(entrant))?;
        played.sort_by_key(|(score, _)| score.place);
        let by_trial = played.chunk_by(|(a, _), (b, _)| a.place.0 == b.place.0);
        Ok(by_trial.map(|games| self.result_of(games, &trials.options)).collect())
    }

    /// Puts a game in flight, or without batches plays it at once.
    fn begin(
        &mut self,
        trials: &Trials,
        place: (u64, u64, usize),
    ) -> Result<Option<(GameScore, GameDiagnostics)>> {
        let (run, (number, game, variant)) = (self.run, place);
        let (mode, set) = (run.header.mode, run.schedule.set(number));
        // Each variant has copies of its own, so that no copy sees a deal twice.
        let (seating, rotation) = (set.seating(game), variant * mode.side_count() + set.rotation(game));
        if number == 0 {
            self.pool.seat(seating, rotation, true)?;
            self.pool.unseat(&[]);
        }
        let (start, rng) = run.begin_game(&set, game);
        let record = GameRecord::new(&start, seating);
        let mut score = GameScore { place, mode, seating, side: Side::default(), rounds: Vec::new(), record };
        for seat in mode.seats().filter(|seat| seating[seat.index()] == TUNED) {
            self.pool.set_options(Slot::of(seating, rotation, seat.index()), &trials.options[variant]);
            score.side = mode.side_of(seat);
        }
        if run.plays_in_batches(seating) {
            return self
                .flight
                .begin(&mut self.pool, (start, rng), (seating, rotation), score)
                .map(|()| None);
        }
        let players = self.pool.seat(seating, rotation, false)?;
        let mut referee =
            Referee::start(start, rng, run.options, players, |event: &Event| score.observe(event));
        referee.play_on(players)?;
        let diagnostics = referee.finish().1;
        self.pool.unseat(&diagnostics.forfeits);
        Ok(Some((score, diagnostics)))
    }

    /// `games` has each game of one trial, with the first values and then with the second.
    fn result_of(&self, games: &[(GameScore, GameDiagnostics)], options: &[BotOptions; 2]) -> TrialResult {
        let mut result = TrialResult { number: games[0].0.place.0, ..TrialResult::default() };
        for [(first, _), (second, _)] in games.as_chunks().0 {
            // Rounds that only one of the two games had are left out, since they have no partner to cancel their luck.
            result.score += first.rounds.iter().zip(&second.rounds).map(|(a, b)| a - b).sum::<i64>();
            result.differs |= !first.record.mirrors(&second.record);
        }
        let whole_game = i64::from(self.run.header.rules.target);
        for (GameScore { place: (_, _, variant), mode, seating, .. }, diagnostics) in games {
            let Some(report) = diagnostics.forfeits.first().cloned() else { continue };
            let entrant = seating[report.seat.index()];
            let worth =
                if entrant == TUNED { -whole_game * (mode.side_count() as i64 - 1) } else { whole_game };
            result.score += if *variant == 0 { worth } else { -worth };
            result.forfeits.push(TrialForfeit { entrant, options: options[*variant].clone(), report });
        }
        result
    }
}

/// The points of `side`, less the average of the other sides', times their number so that it is whole.
fn net_points(mode: Mode, end: &RoundEnd, side: Side) -> i64 {
    let share = if end.winner == Some(side) { mode.side_count() as i64 - 1 } else { -1 };
    share * i64::from(end.points)
}
