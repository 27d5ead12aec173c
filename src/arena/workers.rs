//! Workers play chunks of sets; the caller gets them back in game order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use super::Run;
use super::pool::Pool;
use super::queue::{CloseOnDrop, Queue};
use super::schedule::Set;
use crate::game::{FORMAT, GameRng, GameStart};
use crate::players::{GameDiagnostics, play_game};
use crate::protocol::write_event;
use crate::records::stats::GameRecord;
use crate::sys::{CoreClaim, Error, Result, pin_to_free_core};

/// A chunk grows until it takes about this long, which makes handing it over cheap.
const CHUNK_TIME: Duration = Duration::from_millis(2);
/// A chunk also stops growing once its transcript is this long, since chunks wait in memory for a slow reader.
const CHUNK_BYTES: usize = 1 << 16;
const MAX_CHUNK_SETS: u64 = 256;
/// How many finished chunks per worker may wait for an earlier, slower one. It bounds memory.
const CHUNKS_AHEAD: u64 = 8;
/// Room for a trusted script at Rhai's depth limits. Untouched stack costs no memory.
const STACK_BYTES: usize = 64 << 20;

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

pub fn spawn_worker<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> Result<()> {
    let spawned = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
    spawned.map(drop).map_err(|cause| Error::host("start a worker (lower --concurrency)", &cause))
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
        let earlier_shards = run.header.shard.map_or(0, |shard| shard.index as usize - 1);
        let _core = run.pins.then(|| pin_to_free_core(earlier_shards * run.concurrency + number));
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
        Ok(PlayedGame { record, diagnostics, text_end: text.len() })
    }
}
