//! Workers play chunks of sets; the caller gets them back in game order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::Run;
use super::pool::Pool;
use super::queue::{CloseOnDrop, Queue};
use super::schedule::Set;
use super::threads::spawn_worker;
use crate::players::{GameDiagnostics, play_game};
use crate::protocol::write_event;
use crate::records::stats::GameRecord;
use crate::sys::{CoreClaim, Error, Result};

/// A chunk grows until it takes about this long, which makes handing it over cheap.
const CHUNK_TIME: Duration = Duration::from_millis(2);
/// A chunk also stops growing once its transcript is this long, since chunks wait in memory for a slow reader.
const CHUNK_BYTES: usize = 1 << 16;
const MAX_CHUNK_SETS: u64 = 256;
/// How many finished chunks per worker may wait for an earlier, slower one. It bounds memory.
const CHUNKS_AHEAD: u64 = 8;

pub struct PlayedGame {
    pub record: GameRecord,
    pub diagnostics: GameDiagnostics,
    /// Where its transcript ends in the chunk's text.
    pub text_end: usize,
}

/// Consecutive whole games.
#[derive(Default)]
pub struct Chunk {
    pub games: Vec<PlayedGame>,
    pub text: Vec<u8>,
}

/// Plays the run, and hands each chunk to `deliver`, in order, until it says to stop.
pub fn play_chunks(run: &Run, mut deliver: impl FnMut(Chunk) -> Result<ControlFlow<()>>) -> Result<()> {
    let workers = run.schedule.set_count().min(run.concurrency as u64);
    let queue = Queue::new(run.schedule.set_count(), workers * CHUNKS_AHEAD);
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        let _closing = CloseOnDrop(&queue);
        for worker in 0..workers as usize {
            let (sender, queue) = (sender.clone(), &queue);
            spawn_worker(scope, move || Worker::new(run, queue, worker).work(&sender))?;
        }
        drop(sender);
        let mut early = BTreeMap::new();
        let mut next = 0;
        for (number, finished) in receiver {
            early.insert(number, finished);
            while let Some((chunk, ending)) = early.remove(&next) {
                if deliver(chunk)?.is_break() {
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

struct Worker<'a> {
    run: &'a Run,
    queue: &'a Queue,
    pool: Pool<'a>,
    table: usize,
    _core: Option<CoreClaim>,
}

impl<'a> Worker<'a> {
    fn new(run: &'a Run, queue: &'a Queue, number: usize) -> Self {
        let _core = run.pin_worker(number);
        Self { run, queue, _core, pool: Pool::new(run, number), table: 0 }
    }

    fn work(mut self, results: &mpsc::Sender<(u64, (Chunk, Result<()>))>) {
        let mut size = 1;
        while let Some((number, mut sets)) = self.queue.claim(size) {
            let close_on_panic = CloseOnDrop(self.queue);
            let (mut chunk, start) = (Chunk::default(), Instant::now());
            let ending =
                sets.try_for_each(|nth| self.play_set(&self.run.schedule.set(nth), nth == 0, &mut chunk));
            std::mem::forget(close_on_panic);
            chunk.text.truncate(chunk.games.last().map_or(0, |game| game.text_end));
            let is_small = start.elapsed() < CHUNK_TIME && chunk.text.len() < CHUNK_BYTES;
            let has_failed = ending.is_err();
            if results.send((number, (chunk, ending))).is_err() || has_failed {
                return;
            }
            size = if is_small { size * 2 } else { size / 2 }.clamp(1, MAX_CHUNK_SETS);
        }
    }

    fn play_set(&mut self, set: &Set, is_first: bool, chunk: &mut Chunk) -> Result<()> {
        let run = self.run;
        if std::mem::replace(&mut self.table, set.table) != set.table {
            self.pool.clear();
        }
        let has_copy_per_rotation = run.header.duplicate && run.deals.is_none();
        let rotation = |game| if has_copy_per_rotation { set.rotation(game) } else { 0 };
        if is_first {
            // Start every copy now, so that a bot which cannot run twice at once is refused before any game.
            for game in set.games.clone() {
                self.pool.seat(set.seating(game), rotation(game), true)?;
                self.pool.unseat(&[]);
            }
        }
        for game in set.games.clone() {
            if self.queue.is_closed() {
                return Err(Error::Interrupted);
            }
            let played = self.play_game(set, game, rotation(game), &mut chunk.text)?;
            self.pool.unseat(&played.diagnostics.forfeits);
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
        Ok(PlayedGame { record, diagnostics, text_end: text.len() })
    }
}
