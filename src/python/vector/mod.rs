//! Many tables, stepped in one call.

mod slot;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use self::slot::{Row, Settings, Slot};
use super::arguments::{self, interruptibly, legal_action, mode_and_rules, value_error};
use super::turn::PyTurn;
use crate::ai::StopCheck;
use crate::ai::observation::{ACTIONS, SEATS, SIZE, TILES};
use crate::game::{Event, GameStart, Move};
use crate::protocol::write_event;
use crate::sys::{Error, Result};
use crate::transcript::Log;

const MAX_TABLES: i64 = 1 << 20;
const MAX_THREADS: i64 = 1024;
/// The arrays of a step, as in a [`Row`].
const COLUMNS: usize = 7;
/// The games that end in one step are written in pieces of about this size.
const LOG_PIECE_BYTES: usize = 1 << 20;

#[pyclass(module = "dekabes._native")]
pub struct Tables {
    settings: Settings,
    count: usize,
    threads: usize,
    gives_hands: bool,
    /// Whether the caller has been given each table's turn, as it has not before a reset or after a failure.
    is_ready: bool,
    slots: Vec<Slot>,
    log: Option<Log>,
    games_logged: u64,
    /// Whether the caller chose the seed.
    is_seeded: bool,
    /// The process that it was last used in.
    process: u32,
}

#[pymethods]
impl Tables {
    /// `seats` maps a seat to the built-in that plays it.
    #[new]
    #[pyo3(signature = (count, mode, rules, seed, seats, ends_with_round, threads, gives_hands, log))]
    #[allow(clippy::too_many_arguments, reason = "they are the keywords of `VectorEnv`")]
    fn new(
        count: i64,
        mode: &str,
        rules: Option<&Bound<PyDict>>,
        seed: Option<i128>,
        seats: Vec<(i64, String)>,
        ends_with_round: bool,
        threads: i64,
        gives_hands: bool,
        log: Option<PathBuf>,
    ) -> PyResult<Self> {
        let count = count_of("tables", count, MAX_TABLES)?;
        let threads = count_of("threads", threads, MAX_THREADS)?;
        let (mode, rules) = mode_and_rules(mode, rules)?;
        let mut builtins = [None; SEATS];
        for (seat, name) in seats {
            builtins[arguments::seat(mode, seat)?.index()] = Some(arguments::builtin(&name)?);
        }
        if mode.seats().all(|seat| builtins[seat.index()].is_some()) {
            return Err(value_error("every seat has a built-in, so there is nothing to choose"));
        }
        let is_seeded = seed.is_some();
        let seed = arguments::seed(seed)?;
        let is_logged = log.is_some();
        let settings =
            Settings { mode, rules, seed, builtins, ends_with_round, is_logged, tables: count as u64 };
        let log = log.map(|path| Log::claim(&path, false)).transpose()?;
        Ok(Self {
            settings,
            count,
            threads,
            gives_hands,
            is_ready: false,
            slots: Vec::new(),
            log,
            games_logged: 0,
            is_seeded,
            process: std::process::id(),
        })
    }

    #[getter]
    fn seed(&mut self) -> PyResult<u64> {
        self.notice_fork()?;
        Ok(self.settings.seed.0)
    }

    #[getter]
    fn sides(&self) -> usize {
        self.settings.mode.side_count()
    }

    /// Starts new games, or with a seed that seed's first games. Returns what `step` does.
    #[pyo3(signature = (seed))]
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<i128>) -> PyResult<Bound<'py, PyByteArray>> {
        self.notice_fork()?;
        let mut games_begun = self.slots.iter().map(Slot::games_begun).max().unwrap_or(0);
        if seed.is_some() {
            self.settings.seed = arguments::seed(seed)?;
            self.is_seeded = true;
            games_begun = 0;
        }
        self.slots =
            (0..self.count as u64).map(|table| Slot::new(&self.settings, table, games_begun)).collect();
        self.advance(py, &vec![None; self.count])
    }

    /// Takes an action for each table, as 64-bit integers. If any is illegal, no table changes.
    ///
    /// Returns, one after another for all the tables: rewards, observations, masks, seats, dones, truncations, and
    /// any hands.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<Bound<'py, PyByteArray>> {
        self.notice_fork()?;
        let actions = actions.as_chunks().0;
        let slots = self.started()?;
        if actions.len() != slots.len() {
            return Err(value_error(format_args!(
                "there are {} tables, and {} actions",
                slots.len(),
                actions.len()
            )));
        }
        let judge = |(table, (slot, &action)): (usize, (&Slot, _))| {
            legal_action(&slot.turn(), i64::from_ne_bytes(action))
                .map(Some)
                .map_err(|problem| format!("table {table}: {problem}"))
        };
        let moves =
            py.detach(|| slots.iter().zip(actions).enumerate().map(judge).collect::<Result<Vec<_>, _>>());
        self.advance(py, &moves.map_err(value_error)?)
    }

    fn turn(&self, table: i64) -> PyResult<PyTurn> {
        let slots = self.started()?;
        let index = usize::try_from(table).unwrap_or(usize::MAX);
        let slot = slots.get(index).ok_or_else(|| {
            value_error(format_args!("the tables are 0 to {}, not {table}", self.count - 1))
        })?;
        Ok(slot.turn().to_owned().into())
    }

    /// Lets go of the log.
    fn close(&mut self) {
        self.settings.is_logged = false;
        let log = self.log.take();
        // To drop a log that is still empty removes its file, which after a fork is the parent's.
        if self.process != std::process::id() {
            std::mem::forget(log);
        }
    }
}

impl Drop for Tables {
    fn drop(&mut self) {
        self.close();
    }
}

impl Tables {
    /// A fork copies the tables. With no seed given, each process must go on to games of its own.
    fn notice_fork(&mut self) -> PyResult<()> {
        if self.process == std::process::id() {
            return Ok(());
        }
        if self.log.is_some() {
            return Err(value_error(
                "its log belongs to the process that made it; make a VectorEnv after the fork",
            ));
        }
        if !self.is_seeded {
            self.settings.seed = arguments::seed(None)?;
        }
        self.process = std::process::id();
        Ok(())
    }

    fn started(&self) -> PyResult<&[Slot]> {
        if self.is_ready {
            Ok(&self.slots)
        } else {
            Err(value_error("call reset() first, and again after a step has failed halfway"))
        }
    }

    fn advance<'py>(&mut self, py: Python<'py>, moves: &[Option<Move>]) -> PyResult<Bound<'py, PyByteArray>> {
        let hands = if self.gives_hands { SEATS * TILES } else { 0 };
        let widths = [size_of::<f32>() * self.settings.mode.side_count(), SIZE, ACTIONS, 1, 1, 1, hands];
        self.is_ready = false;
        let arrays = PyByteArray::new_with(py, self.count * widths.iter().sum::<usize>(), |mut bytes| {
            let columns =
                widths.map(|width| bytes.split_off_mut(..width * self.count).expect("it is their sum"));
            interruptibly(py, |should_stop| self.fill(moves, columns, widths, should_stop))??;
            Ok(py.detach(|| self.write_log())?)
        })?;
        self.is_ready = true;
        Ok(arrays)
    }

    /// Each table depends only on its own moves, so the number of threads changes nothing.
    fn fill(
        &mut self,
        moves: &[Option<Move>],
        mut columns: [&mut [u8]; COLUMNS],
        widths: [usize; COLUMNS],
        should_stop: StopCheck,
    ) -> Result<()> {
        // Only this thread can ask Python about signals, so it tells the others.
        let is_stopped = &AtomicBool::new(false);
        let settings = &self.settings;
        let share = self.count.div_ceil(self.threads);
        let work = move |slots: &mut [Slot],
                         moves: &[Option<Move>],
                         mut columns: [&mut [u8]; COLUMNS],
                         should_stop: StopCheck| {
            for (slot, &chosen) in slots.iter_mut().zip(moves) {
                let [reward, observation, mask, seat, done, truncated, hands] =
                    take_rows(&mut columns, widths, 1);
                let row = Row { reward, observation, mask, seat, done, truncated, hands };
                slot.advance(settings, chosen, row, should_stop);
            }
        };
        let mut shares = self.slots.chunks_mut(share).zip(moves.chunks(share));
        let (slots, moves) = shares.next().expect("there is a table");
        let own = take_rows(&mut columns, widths, slots.len());
        std::thread::scope(|scope| {
            for (slots, moves) in shares {
                let rows = take_rows(&mut columns, widths, slots.len());
                let spawned = std::thread::Builder::new().spawn_scoped(scope, move || {
                    work(slots, moves, rows, &|| is_stopped.load(Ordering::Relaxed))
                });
                spawned.map_err(|cause| Error::host("start a thread", &cause))?;
            }
            work(slots, moves, own, should_stop);
            is_stopped.store(should_stop(), Ordering::Relaxed);
            Ok(())
        })
    }

    /// A transcript's games must be numbered in order, so they are numbered as they end.
    fn write_log(&mut self) -> Result<()> {
        let Some(log) = &mut self.log else { return Ok(()) };
        let Settings { mode, rules, builtins, .. } = &self.settings;
        let mut text = Vec::new();
        for game in self.slots.iter_mut().flat_map(Slot::take_finished) {
            self.games_logged += 1;
            let name = |seat: usize| builtins[seat].map_or("agent".to_owned(), |builtin| builtin.to_string());
            let start =
                GameStart::new(self.games_logged, *mode, *rules, (0..mode.seat_count()).map(name).collect());
            write_event(&mut text, &Event::GameStart(Box::new(start)));
            game.write(&self.settings, &mut text);
            if text.len() >= LOG_PIECE_BYTES {
                log.append(&text)?;
                text.clear();
            }
        }
        if text.is_empty() { Ok(()) } else { log.append(&text) }
    }
}

fn count_of(things: &str, number: i64, most: i64) -> PyResult<usize> {
    if !(1..=most).contains(&number) {
        return Err(value_error(format_args!("the number of {things} is from 1 to {most}, not {number}")));
    }
    Ok(number as usize)
}

/// Splits the next `rows` off each column.
fn take_rows<'a>(
    columns: &mut [&'a mut [u8]; COLUMNS],
    widths: [usize; COLUMNS],
    rows: usize,
) -> [&'a mut [u8]; COLUMNS] {
    std::array::from_fn(|column| {
        columns[column].split_off_mut(..rows * widths[column]).expect("each table has a row")
    })
}
