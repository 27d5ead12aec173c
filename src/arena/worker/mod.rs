//! A worker of the pool that plays games, for every kind of run.

mod batch_size;
mod batcher;
mod in_progress;
mod processes;
mod recorder;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use self::batch_size::BatchSize;
use self::in_progress::InProgress;
pub use self::processes::most_kept;
use self::processes::{Processes, Seated};
use self::recorder::Recorder;
use super::games::{PlannedGame, PlayedGame};
use super::pool::{Finished, Lane, Pool, Ticket, Wait};
use super::referee::{GameDiagnostics, Referee, Terms};
use super::setup::Run;
use super::stats::GameRecord;
use crate::game::{GameRng, GameStart};
use crate::sys::{Result, pin_to_free_core};

/// A worker takes and hands back games about this often, which makes the handover cheap.
const HANDOVER_TIME: Duration = Duration::from_millis(2);
/// It takes no more once they come to this much, since they wait in memory for a slow reader.
const HANDOVER_BYTES: usize = 1 << 18;
const MOST_TAKEN: usize = 512;
/// How much of a worker's finished games may wait for an earlier, slower one. It bounds memory.
const WAITING_BYTES: usize = 1 << 20;
/// The same with batches, where thousands of games may end before the longest of those in progress.
const WAITING_BYTES_WITH_BATCHES: usize = 32 << 20;
/// Enough for a short game's transcript.
const FIRST_TEXT_BYTES: usize = 8 << 10;

/// A game's result is an error if an entrant dropped out before it ended.
pub type GamePool<'a> = Pool<'a, PlannedGame, Result<PlayedGame>>;

/// Keeps the run's workers, and their processes, running for as long as `lead` takes. There are no more workers
/// than `games`.
pub fn with_workers<'a, T>(
    run: &Run,
    games: u64,
    lead: impl FnOnce(&GamePool<'a>) -> Result<T>,
) -> Result<T> {
    let workers = games.min(run.workers() as u64) as usize;
    let has_batches = run.entrants.iter().any(|entrant| entrant.batching.largest() > 1);
    let waiting_bytes = if has_batches { WAITING_BYTES_WITH_BATCHES } else { WAITING_BYTES };
    let pool =
        GamePool::new(workers, workers * waiting_bytes, |game| game.as_ref().map_or(0, PlayedGame::bytes));
    pool.run(&|number| work(run, &pool, number), || lead(&pool))
}

/// Plays these `count` games, and hands them to `deliver` in order, a few at a time, until it says to stop.
pub fn play_in_order(
    run: &Run,
    count: u64,
    games: impl Iterator<Item = PlannedGame> + Send,
    deliver: &mut dyn FnMut(&[PlayedGame]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    with_workers(run, count, |pool| {
        pool.submit([Lane::shared(count, games)]);
        let mut played = Vec::new();
        while let Some(mut results) = pool.next()? {
            played.clear();
            let ending = results.try_for_each(|game| game.map(|game| played.push(game)));
            if deliver(&played)?.is_break() {
                break;
            }
            ending?;
        }
        Ok(())
    })
}

fn work(run: &Run, pool: &GamePool, number: usize) -> Result<()> {
    let _core = run.setup.pins.then(|| pin_to_free_core(run.earlier_shards * run.workers() + number));
    let mut worker = Worker {
        run,
        pool,
        number,
        processes: Processes::new(run, number),
        in_progress: InProgress::new(run),
        taken: VecDeque::new(),
        last_take: Take { table: None, games: 0, time: Instant::now(), bytes: 0 },
        games_begun: 0,
        finished: Finished::default(),
        last_handover: Instant::now(),
    };
    let ending = worker.play();
    worker.hand_back();
    ending
}

struct Worker<'r, 'a> {
    run: &'r Run,
    pool: &'r GamePool<'a>,
    number: usize,
    processes: Processes<'r>,
    in_progress: InProgress<'r>,
    /// The games that it has yet to begin.
    taken: VecDeque<(Ticket, PlannedGame)>,
    last_take: Take,
    games_begun: u64,
    /// The games that it has yet to hand back.
    finished: Finished<Result<PlayedGame>>,
    last_handover: Instant,
}

/// Some games that were taken together. They are all at one table.
struct Take {
    table: Option<usize>,
    games: usize,
    time: Instant,
    /// What the games that have ended since then hold.
    bytes: usize,
}

impl Worker<'_, '_> {
    fn play(&mut self) -> Result<()> {
        loop {
            if self.taken.is_empty() && self.in_progress.is_empty() {
                self.hand_back();
                if !self.take_games(Wait::Yes) {
                    return Ok(());
                }
            } else if self.taken.is_empty() && self.in_progress.room() > 0 {
                self.take_games(Wait::No);
            }
            match self.next_to_begin() {
                Some((ticket, game)) => self.begin(ticket, game)?,
                None => self.in_progress.sweep(&mut self.processes)?,
            }
            while let Some(game) = self.in_progress.finished.pop() {
                self.finish(*game);
            }
            if self.last_handover.elapsed() > HANDOVER_TIME {
                self.hand_back();
                if self.pool.is_closed() {
                    return Ok(());
                }
            }
        }
    }

    /// Returns whether there were any.
    fn take_games(&mut self, wait: Wait) -> bool {
        let last = &self.last_take;
        let was_quick = last.time.elapsed() < HANDOVER_TIME && last.bytes < HANDOVER_BYTES;
        let in_order = if was_quick { last.games * 2 } else { last.games / 2 }.min(MOST_TAKEN);
        let appetite = |first: &PlannedGame| match (
            self.run.plays_in_batches(first.seating),
            last.table == Some(first.table),
        ) {
            (true, true) => self.in_progress.room(),
            // If its bots are quick it takes a new table whole, which spares the other workers starting them.
            (true, false) => self.in_progress.useful(),
            (false, true) => in_order,
            (false, false) => 1,
        };
        let (mut first, mut count) = (None, 0);
        let wants = |game: &PlannedGame| {
            let (table, most) = *first.get_or_insert_with(|| (game.table, appetite(game)));
            count += 1;
            game.table == table && count <= most
        };
        if !self.pool.take(self.number, wait, &mut self.taken, wants) {
            return false;
        }
        let table = first.map(|(table, _)| table);
        self.last_take = Take { table, games: self.taken.len(), time: Instant::now(), bytes: 0 };
        true
    }

    /// The first game that has been taken, if it can begin now.
    fn next_to_begin(&mut self) -> Option<(Ticket, PlannedGame)> {
        let (_, game) = self.taken.front()?;
        let can_join = || {
            self.in_progress.room() > 0
                && self.run.plays_in_batches(game.seating)
                && !self.processes.must_wait_for(game)
        };
        if self.in_progress.is_empty() || can_join() { self.taken.pop_front() } else { None }
    }

    /// Adds the game to those in progress, or if it gains nothing from batches, plays it to its end.
    fn begin(&mut self, ticket: Ticket, plan: PlannedGame) -> Result<()> {
        let run = self.run;
        if self.processes.move_to_table_of(&plan) {
            self.in_progress.keep_only(&self.processes);
        }
        let slots = match self.processes.seat(&plan)? {
            Ok(slots) => slots,
            Err(dropped_out) => {
                self.finished.push(ticket, Err(dropped_out));
                return Ok(());
            }
        };
        let is_batched = run.plays_in_batches(plan.seating);
        let (start, rng) = opening_of(run, &plan);
        let game = PlayedGame {
            record: GameRecord::new(&start, plan.seating),
            plan,
            diagnostics: GameDiagnostics::default(),
            text: Vec::with_capacity(if run.keeps.text { FIRST_TEXT_BYTES } else { 0 }),
            rounds: Vec::new(),
            stderr: Vec::new(),
        };
        self.games_begun += 1;
        let recorder = Recorder { ticket, id: self.games_begun, slots, keeps: run.keeps, game };
        let terms = Terms { time: run.setup.hosting.time, anonymous: run.setup.conditions.anonymous };
        let mut players = Seated { processes: &mut self.processes, slots };
        let mut referee = Referee::start(start, rng, terms, &mut players, recorder);
        for (seat, slot) in run.setup.mode.seats().zip(slots) {
            if run.entrants[slot.entrant].spec.move_time.is_some() {
                referee.set_time(seat, run.time_of(slot.entrant));
            }
        }
        if is_batched {
            self.in_progress.add(Box::new(referee));
            return Ok(());
        }
        referee.play_on(&mut players)?;
        for forfeit in referee.forfeits() {
            self.processes.stop(slots[forfeit.seat.index()]);
        }
        self.finish(referee);
        Ok(())
    }

    // The referee is large, and a call would copy it.
    #[inline(always)]
    fn finish(&mut self, referee: Referee<Recorder>) {
        let (Recorder { ticket, slots, game, .. }, diagnostics) = referee.finish();
        let unchanged = game.record.present().try_for_each(|entrant| self.run.check_unchanged(entrant));
        let game = PlayedGame { diagnostics, stderr: self.processes.unseat(slots), ..game };
        self.last_take.bytes += game.bytes();
        self.finished.push(ticket, unchanged.map(|()| game));
    }

    fn hand_back(&mut self) {
        self.last_handover = Instant::now();
        self.pool.give(std::mem::take(&mut self.finished));
    }
}

/// The first event of a game, and its deals.
fn opening_of(run: &Run, game: &PlannedGame) -> (GameStart, GameRng) {
    let PlannedGame { seed, number, set, seating, .. } = *game;
    let players = seating.iter().map(|&entrant| run.entrants[entrant].name.clone()).collect();
    let start = GameStart {
        set,
        seed: Some(seed),
        ..GameStart::new(number, run.setup.mode, run.setup.rules, players)
    };
    let given = run.deals.as_ref().map(|given| given.deals.clone());
    (start, GameRng::new(seed.into(), set.unwrap_or(number), number, given))
}
