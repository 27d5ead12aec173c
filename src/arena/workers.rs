//! Workers play batches of sets; the caller gets them back in game order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError, mpsc};
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use super::Run;
use super::pool::Pool;
use super::schedule::Set;
use crate::game::{FORMAT, GameRng, GameStart};
use crate::players::{GameDiagnostics, play_game};
use crate::protocol::write_event;
use crate::records::stats::GameRecord;
use crate::sys::{Error, Result, lock};

/// A batch grows until it takes about this long, which makes handing it over cheap.
const BATCH_TIME: Duration = Duration::from_millis(2);
/// Or until its transcript is about this long, since a slow reader makes batches wait in memory.
const BATCH_BYTES: usize = 1 << 16;
const MAX_BATCH_SETS: u64 = 256;
/// How many batches a worker may be ahead of a slow game. It bounds the memory that they wait in.
const BATCHES_AHEAD: u64 = 8;
/// Room for a trusted script at Rhai's depth limits. Untouched stack costs no memory.
const STACK_BYTES: usize = 64 << 20;

pub struct Played {
    pub record: GameRecord,
    pub diagnostics: GameDiagnostics,
    /// Where its transcript ends in the batch's text.
    pub text_end: usize,
}

/// Consecutive whole games.
#[derive(Default)]
pub struct Batch {
    pub games: Vec<Played>,
    pub text: Vec<u8>,
}

/// Plays the run, and hands each batch to `deliver`, in order, until it says to stop.
pub fn play(run: &Run, mut deliver: impl FnMut(Batch) -> Result<ControlFlow<()>>) -> Result<()> {
    let workers = run.schedule.set_count().min(run.concurrency as u64);
    let queue = Queue::new(run.schedule.set_count(), workers * BATCHES_AHEAD);
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        let _closing = Closing(&queue);
        for worker in 0..workers as usize {
            let (sender, queue) = (sender.clone(), &queue);
            spawn_worker(scope, move || Worker::new(run, queue, worker).work(&sender))?;
        }
        drop(sender);
        let mut early = BTreeMap::new();
        let mut next = 0;
        for (number, finished) in receiver {
            early.insert(number, finished);
            while let Some((batch, ending)) = early.remove(&next) {
                if deliver(batch)?.is_break() {
                    return Ok(());
                }
                ending?;
                next += 1;
                queue.note_delivery();
            }
        }
        Ok(())
    })
}

pub fn spawn_worker<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> Result<()> {
    let spawned = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
    spawned.map(drop).map_err(|cause| Error::host("start a worker (lower --concurrency)", &cause))
}

/// Hands out the sets.
struct Queue {
    sets: u64,
    most_undelivered: u64,
    progress: Mutex<Progress>,
    moved: Condvar,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct Progress {
    sets_claimed: u64,
    batches_claimed: u64,
    batches_delivered: u64,
}

impl Queue {
    fn new(sets: u64, most_undelivered: u64) -> Self {
        Self {
            sets,
            most_undelivered,
            progress: Mutex::default(),
            moved: Condvar::new(),
            is_closed: false.into(),
        }
    }

    /// The next batch's number, and its sets.
    fn claim(&self, size: u64) -> Option<(u64, Range<u64>)> {
        let is_too_far_ahead = |progress: &mut Progress| {
            !self.is_closed()
                && progress.batches_claimed - progress.batches_delivered >= self.most_undelivered
        };
        let mut progress = self
            .moved
            .wait_while(lock(&self.progress), is_too_far_ahead)
            .unwrap_or_else(PoisonError::into_inner);
        let sets = progress.sets_claimed..(progress.sets_claimed + size).min(self.sets);
        if self.is_closed() || sets.is_empty() {
            return None;
        }
        progress.sets_claimed = sets.end;
        progress.batches_claimed += 1;
        Some((progress.batches_claimed - 1, sets))
    }

    fn note_delivery(&self) {
        lock(&self.progress).batches_delivered += 1;
        self.moved.notify_all();
    }

    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }
}

/// Closes the queue when dropped, so that no worker waits for a delivery that will never come.
struct Closing<'a>(&'a Queue);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        let _progress = lock(&self.0.progress);
        self.0.is_closed.store(true, Ordering::Relaxed);
        self.0.moved.notify_all();
    }
}

struct Worker<'a> {
    run: &'a Run,
    queue: &'a Queue,
    pool: Pool<'a>,
    table: usize,
}

impl<'a> Worker<'a> {
    fn new(run: &'a Run, queue: &'a Queue, number: usize) -> Self {
        if run.pins {
            crate::sys::pin_to_core(number);
        }
        Self { run, queue, pool: Pool::new(run, number), table: 0 }
    }

    fn work(mut self, results: &mpsc::Sender<(u64, (Batch, Result<()>))>) {
        let mut size = 1;
        while let Some((number, mut sets)) = self.queue.claim(size) {
            let closing_on_panic = Closing(self.queue);
            let (mut batch, start) = (Batch::default(), Instant::now());
            let ending =
                sets.try_for_each(|nth| self.play_set(&self.run.schedule.set(nth), nth == 0, &mut batch));
            std::mem::forget(closing_on_panic);
            batch.text.truncate(batch.games.last().map_or(0, |game| game.text_end));
            let is_small = start.elapsed() < BATCH_TIME && batch.text.len() < BATCH_BYTES;
            let has_failed = ending.is_err();
            if results.send((number, (batch, ending))).is_err() || has_failed {
                return;
            }
            size = if is_small { size * 2 } else { size / 2 }.clamp(1, MAX_BATCH_SETS);
        }
    }

    fn play_set(&mut self, set: &Set, is_first: bool, batch: &mut Batch) -> Result<()> {
        let run = self.run;
        if std::mem::replace(&mut self.table, set.table) != set.table {
            self.pool.clear();
        }
        let has_copy_per_rotation = run.header.duplicate && run.deals.is_none();
        let rotation = |game| if has_copy_per_rotation { set.rotation(game) } else { 0 };
        if is_first {
            // A bot that starts once but not in several copies is found out before any game.
            for game in set.games.clone() {
                self.pool.seat(set.seating(game), rotation(game), true)?;
                self.pool.unseat(&[]);
            }
        }
        for game in set.games.clone() {
            if self.queue.is_closed() {
                return Err(Error::Interrupted);
            }
            let played = self.play_game(set, game, rotation(game), &mut batch.text)?;
            self.pool.unseat(&played.diagnostics.forfeits);
            batch.games.push(played);
            // Every game starts from the same given deal, which no copy may see twice.
            if run.deals.is_some() {
                self.pool.clear();
            }
        }
        Ok(())
    }

    fn play_game(&mut self, set: &Set, game: u64, rotation: usize, text: &mut Vec<u8>) -> Result<Played> {
        let Run { header, deals, options, wants_text, .. } = self.run;
        let seating = set.seating(game);
        let start = GameStart {
            format: FORMAT,
            game,
            set: header.duplicate.then_some(set.number),
            mode: header.mode,
            rules: header.rules,
            seed: Some(header.seed),
            players: seating.iter().map(|&entrant| header.names[entrant].clone()).collect(),
        };
        let given = deals.as_ref().map(|given| given.deals.clone());
        let rng = GameRng::new(header.seed.into(), start.set.unwrap_or(game), game, given);
        let mut record = GameRecord::new(&start, seating);
        let players = self.pool.seat(seating, rotation, false)?;
        let diagnostics = play_game(
            start,
            rng,
            players,
            *options,
            #[inline(always)]
            |event| {
                record.observe(event);
                if *wants_text {
                    write_event(text, event);
                }
            },
        )?;
        Ok(Played { record, diagnostics, text_end: text.len() })
    }
}
