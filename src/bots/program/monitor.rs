//! A thread per process that drains its stderr and measures its memory, even when it is not its turn.
//!
//! Most scripts run only while they are asked. The asker measures those, since a league keeps many of them waiting,
//! and waking for each would take a tenth of its time.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::bots::player::is_little_memory;
use crate::bots::stderr_log::StderrLog;
use crate::sys::{CAN_MEASURE_MEMORY, PipeReader, ProcessTree, Result, lock, wait_for_pipes};

/// How often a wait for an answer checks for an interrupt, or for a dead process whose child keeps the pipe open.
pub const CHECK_EVERY: Duration = Duration::from_millis(20);
const SAMPLE_EVERY: Duration = Duration::from_millis(25);
/// A slow sample is followed by a pause this many times as long, so that sampling takes little from the bot.
const PAUSE_PER_SAMPLE: u32 = 20;
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
const IDLE_WAIT: Duration = Duration::from_millis(500);
/// As much as a pipe holds.
const READ_BYTES: usize = 1 << 16;

struct State {
    /// `None` once the process is gone.
    tree: Option<ProcessTree>,
    /// `None` once it has reached its end, or the process is gone.
    stderr: Option<Arc<PipeReader>>,
    stderr_log: StderrLog,
    /// `None` if this thread has none to enforce.
    memory_limit: Option<MemoryLimit>,
    exceeded_memory: bool,
}

#[derive(Clone, Copy)]
pub struct MemoryLimit {
    pub bytes: u64,
    /// Whether to count its descendants too. Finding them is slow, and a script has none.
    pub may_fork: bool,
}

pub struct ProcessMonitor {
    state: Arc<Mutex<State>>,
    tree: ProcessTree,
    memory_limit: Option<MemoryLimit>,
    /// For a process that runs only while it is asked.
    asked_only: Option<Samples>,
}

struct Samples {
    /// How long the process has run since the last.
    run_time: Duration,
    resident_bytes: u64,
}

impl ProcessMonitor {
    /// It must be dropped before the child that `tree` belongs to.
    pub fn start(
        tree: ProcessTree,
        stderr: PipeReader,
        stderr_log: StderrLog,
        memory_limit: Option<MemoryLimit>,
    ) -> io::Result<Self> {
        let stderr = Some(Arc::new(stderr));
        let state = Arc::new(Mutex::new(State {
            tree: Some(tree),
            stderr,
            stderr_log,
            memory_limit,
            exceeded_memory: false,
        }));
        let shared = Arc::clone(&state);
        std::thread::Builder::new().stack_size(256 << 10).spawn(move || run(&shared))?;
        Ok(Self { state, tree, memory_limit, asked_only: None })
    }

    /// From now on its memory is measured by [`Self::note_run_time`] alone.
    pub fn measure_only_when_asked(&mut self) {
        lock(&self.state).memory_limit = None;
        self.asked_only = Some(Samples { run_time: Duration::ZERO, resident_bytes: 0 });
        self.note_run_time(CHECK_EVERY);
    }

    pub fn note_run_time(&mut self, time: Duration) {
        let Some((samples, limit)) = self.asked_only.as_mut().zip(self.memory_limit) else { return };
        samples.run_time += time;
        if samples.run_time >= CHECK_EVERY {
            *samples = Samples { run_time: Duration::ZERO, resident_bytes: self.tree.root_resident_bytes() };
            if samples.resident_bytes > limit.bytes {
                lock(&self.state).kill_for_memory();
            }
        }
    }

    pub fn stderr_tail(&self) -> String {
        let mut state = lock(&self.state);
        state.drain();
        state.stderr_log.tail()
    }

    pub fn take_stderr(&self) -> String {
        let mut state = lock(&self.state);
        state.drain();
        state.stderr_log.take_new()
    }

    pub fn holds_little_memory(&self) -> bool {
        let measured = self.asked_only.as_ref().zip(self.memory_limit).filter(|_| CAN_MEASURE_MEMORY);
        measured.is_some_and(|(samples, limit)| is_little_memory(samples.resident_bytes, limit.bytes))
    }

    /// The limit in bytes, if the process was killed for exceeding it.
    pub fn exceeded_memory_limit(&self) -> Option<u64> {
        self.memory_limit.filter(|_| lock(&self.state).exceeded_memory).map(|limit| limit.bytes)
    }

    /// Fails if a write to the process's log has failed. It never waits for the monitor's thread.
    pub fn check(&self) -> Result<()> {
        self.state.try_lock().map_or(Ok(()), |mut state| state.stderr_log.check())
    }
}

impl Drop for ProcessMonitor {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        state.drain();
        state.tree = None;
        state.stderr = None;
        state.stderr_log = StderrLog::default();
    }
}

impl State {
    fn kill_for_memory(&mut self) {
        self.exceeded_memory = true;
        self.tree.inspect(|tree| tree.kill());
    }

    fn drain(&mut self) {
        let Some(mut stderr) = self.stderr.as_deref() else { return };
        let mut bytes = [0; READ_BYTES];
        match stderr.read(&mut bytes) {
            Ok(0) => self.stderr = None,
            Ok(count) => self.stderr_log.append(&bytes[..count]),
            Err(_) => {}
        }
    }
}

fn run(state: &Mutex<State>) {
    let mut next_sample = Instant::now() + SAMPLE_EVERY;
    loop {
        let stderr = lock(state).stderr.clone();
        let wait = if lock(state).memory_limit.is_some() { SAMPLE_EVERY } else { IDLE_WAIT };
        let is_readable = match stderr {
            Some(pipe) => wait_for_pipes(&pipe, None, wait).unwrap_or(false),
            None => {
                std::thread::sleep(wait);
                false
            }
        };
        let mut state = lock(state);
        let Some(tree) = state.tree else { return };
        if is_readable {
            state.drain();
        }
        if let Some(MemoryLimit { bytes, may_fork }) = state.memory_limit
            && Instant::now() >= next_sample
        {
            let start = Instant::now();
            let is_over =
                if may_fork { tree.uses_more_than(bytes) } else { tree.root_resident_bytes() > bytes };
            if is_over {
                state.kill_for_memory();
            }
            next_sample =
                Instant::now() + (start.elapsed() * PAUSE_PER_SAMPLE).clamp(SAMPLE_EVERY, LONGEST_PAUSE);
        }
    }
}
