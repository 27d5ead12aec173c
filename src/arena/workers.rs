//! Workers play a run's sets; the caller gets the games back in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::Run;
use super::batch::SetsInFlight;
use super::chunk::{Chunk, Delivery, PlayedGame};
use super::pool::Pool;
use super::queue::{CloseOnDrop, Queue};
use super::schedule::Set;
use super::stats::GameRecord;
use super::threads::spawn_worker;
use crate::arena::referee::Referee;
use crate::protocol::write_event;
use crate::sys::{CoreClaim, Error, Result};

/// A chunk grows until it takes about this long, which makes handing it over cheap.
const CHUNK_TIME: Duration = Duration::from_millis(2);
/// A chunk also stops growing once its transcript is this long, since chunks wait in memory for a slow reader.
const CHUNK_BYTES: usize = 1 << 16;
const MAX_CHUNK_SETS: u64 = 256;
/// How much of a worker's finished games may wait for an earlier, slower one. It bounds memory.
const WAITING_BYTES: usize = 1 << 20;
/// The same with batches, where thousands of games may end before the longest of those in flight.
const WAITING_BYTES_WITH_BATCHES: usize = 32 << 20;
/// With this many tables for each worker, a worker takes a table whole, which spares the others starting its bots.
const TABLES_TO_TAKE_WHOLE: usize = 8;

/// Plays the run, and hands each chunk to `deliver`, in order, until it says to stop.
pub fn play_chunks(run: &Run, mut deliver: impl FnMut(Chunk) -> Result<ControlFlow<()>>) -> Result<()> {
    let workers = run.schedule.set_count().min(run.concurrency as u64) as usize;
    let has_batches = run.batching.iter().any(|batching| batching.largest() > 1);
    let waiting_bytes = if has_batches { WAITING_BYTES_WITH_BATCHES } else { WAITING_BYTES };
    let queue = Queue::new(run.schedule.set_count(), workers * waiting_bytes);
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        let _closing = CloseOnDrop(&queue);
        for number in 0..workers {
            let (results, queue) = (sender.clone(), &queue);
            spawn_worker(scope, move || Worker::new(run, Outbox { queue, results }, number).work())?;
        }
        drop(sender);
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for delivery in receiver {
            early.insert(delivery.sets.start, delivery);
            while let Some(Delivery { sets, chunk, ending }) = early.remove(&next) {
                let bytes = chunk.bytes();
                if deliver(chunk)?.is_break() {
                    return Ok(());
                }
                ending?;
                next = sets.end;
                queue.note_delivered(bytes);
            }
        }
        Ok(())
    })
}

struct Outbox<'a> {
    queue: &'a Queue,
    results: mpsc::Sender<Delivery>,
}

impl Outbox<'_> {
    /// Says whether the worker should go on.
    fn send(&self, delivery: Delivery) -> ControlFlow<()> {
        self.queue.note_waiting(delivery.chunk.bytes());
        let has_failed = delivery.ending.is_err();
        if self.results.send(delivery).is_err() || has_failed {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

struct Worker<'a> {
    run: &'a Run,
    outbox: Outbox<'a>,
    pool: Pool<'a>,
    table: usize,
    chunk_sets: u64,
    _core: Option<CoreClaim>,
}

impl<'a> Worker<'a> {
    fn new(run: &'a Run, outbox: Outbox<'a>, number: usize) -> Self {
        let _core = run.pin_worker(number);
        Self { run, outbox, _core, pool: Pool::new(run, number), table: 0, chunk_sets: 1 }
    }

    fn work(mut self) {
        let (run, queue) = (self.run, self.outbox.queue);
        let close_on_panic = CloseOnDrop(queue);
        while let Some(sets) = queue.claim(|first| self.claim_size(first)) {
            let set = run.schedule.set(sets.start);
            if std::mem::replace(&mut self.table, set.table) != set.table {
                self.pool.clear();
            }
            let started =
                if sets.start == 0 && run.refuses_failed_starts { self.start_copies(&set) } else { Ok(()) };
            let flow = match started {
                Ok(()) if self.has_batches(&set) => self.play_batched(sets),
                Ok(()) => self.play_in_order(sets),
                ending => self.outbox.send(Delivery { sets, chunk: Chunk::default(), ending }),
            };
            if flow.is_break() {
                break;
            }
        }
        std::mem::forget(close_on_panic);
    }

    /// How many sets to take, from the `first` on. They are all at one table.
    fn claim_size(&self, first: u64) -> u64 {
        let Run { schedule, concurrency, .. } = self.run;
        let (set, left) = (schedule.set(first), schedule.sets_left_at_table(first));
        match self.has_batches(&set) {
            true if schedule.table_count() - set.table >= TABLES_TO_TAKE_WHOLE * concurrency => {
                left.min(MAX_CHUNK_SETS)
            }
            true => 1,
            false => left.min(self.chunk_sets),
        }
    }

    fn has_batches(&self, set: &Set) -> bool {
        self.run.plays_in_batches(set.seating(set.games.start))
    }

    /// Starts every copy now, so that a bot which cannot run twice at once is refused before any game.
    fn start_copies(&mut self, set: &Set) -> Result<()> {
        for game in set.games.clone() {
            self.pool.seat(set.seating(game), self.run.rotation(set, game), true)?;
            self.pool.unseat(&[]);
        }
        Ok(())
    }

    /// Plays these sets, and more of the same table for as long as the queue has them.
    fn play_batched(&mut self, mut sets: Range<u64>) -> ControlFlow<()> {
        let (run, queue, table) = (self.run, self.outbox.queue, self.table);
        // The other workers need their share of a short run.
        let most_sets = run.schedule.set_count().div_ceil(run.concurrency as u64) as usize;
        let claim_one = || queue.try_claim(|next| (run.schedule.set(next).table == table).into());
        let mut flight = SetsInFlight::new(run);
        // Once a game cannot begin, those that have begun are played out, so that their results stand.
        let mut refusal = None;
        let mut play = || loop {
            while refusal.is_none() && flight.has_room() && flight.len() < most_sets {
                let Some(nth) = sets.next().or_else(|| claim_one()?.next()) else { break };
                refusal = flight.begin(&mut self.pool, nth).err();
            }
            if flight.is_empty() {
                return Ok(());
            }
            if queue.is_closed() {
                return Err(Error::Interrupted);
            }
            // If nobody is left to take them, the queue is closed too.
            flight.sweep(&mut self.pool, |delivery| _ = self.outbox.send(delivery))?;
            if let Some(error) = refusal.take_if(|_| !flight.has_games_in_flight()) {
                return Err(error);
            }
        };
        play().map_or_else(|error| self.outbox.send(flight.fail(error)), ControlFlow::Continue)
    }

    fn play_in_order(&mut self, sets: Range<u64>) -> ControlFlow<()> {
        let (mut chunk, start) = (Chunk::default(), Instant::now());
        let ending = sets.clone().try_for_each(|nth| self.play_set(&self.run.schedule.set(nth), &mut chunk));
        chunk.text.truncate(chunk.games.last().map_or(0, |game| game.text_end));
        let is_small = start.elapsed() < CHUNK_TIME && chunk.text.len() < CHUNK_BYTES;
        let played = sets.end - sets.start;
        self.chunk_sets = if is_small { played * 2 } else { played / 2 }.clamp(1, MAX_CHUNK_SETS);
        self.outbox.send(Delivery { sets, chunk, ending })
    }

    fn play_set(&mut self, set: &Set, chunk: &mut Chunk) -> Result<()> {
        let run = self.run;
        for game in set.games.clone() {
            if self.outbox.queue.is_closed() {
                return Err(Error::Interrupted);
            }
            let mut played = self.play_game(set, game, run.rotation(set, game), &mut chunk.text)?;
            self.pool.unseat(&played.diagnostics.forfeits);
            played.stderr = self.pool.take_stderr(played.record.entrants, run.rotation(set, game));
            played.record.present().try_for_each(|entrant| run.check_unchanged(entrant))?;
            chunk.games.push(played);
            // Every game starts from the same given deal, which no copy may see twice.
            if run.deals.is_some() {
                self.pool.clear();
            }
        }
        Ok(())
    }

    fn play_game(&mut self, set: &Set, game: u64, rotation: usize, text: &mut Vec<u8>) -> Result<PlayedGame> {
        let Run { options, wants_text, .. } = self.run;
        let (seating, (start, rng)) = (set.seating(game), self.run.begin_game(set, game));
        let mut record = GameRecord::new(&start, seating);
        let players = self.pool.seat(seating, rotation, false)?;
        let observer = |event: &crate::game::Event| {
            record.observe(event);
            if *wants_text {
                write_event(text, event);
            }
        };
        let mut referee = Referee::start(start, rng, *options, players, observer);
        referee.play_on(players)?;
        let diagnostics = referee.finish().1;
        Ok(PlayedGame { record, diagnostics, stderr: Vec::new(), text_end: text.len() })
    }
}
