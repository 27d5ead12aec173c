//! A thread per process that drains its stderr and measures its memory, even when it is not its turn.

use std::io::{self, PipeReader, Read};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::bots::player::is_little_memory;
use crate::bots::stderr_log::StderrLog;
use crate::sys::{CAN_MEASURE_MEMORY, ProcessTree, Result, lock, wait_for_pipes};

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
    exceeded_memory: bool,
    /// At the last sample, for a process that cannot fork.
    resident_bytes: u64,
}

#[derive(Clone, Copy)]
pub struct MemoryLimit {
    pub bytes: u64,
    /// Whether to count its descendants too. Finding them is slow, and a script has none.
    pub may_fork: bool,
}

pub struct ProcessMonitor {
    state: Arc<Mutex<State>>,
    memory_limit: Option<MemoryLimit>,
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
            exceeded_memory: false,
            resident_bytes: 0,
        }));
        let shared = Arc::clone(&state);
        std::thread::Builder::new().stack_size(256 << 10).spawn(move || run(&shared, memory_limit))?;
        Ok(Self { state, memory_limit })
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
        let resident_bytes = lock(&self.state).resident_bytes;
        CAN_MEASURE_MEMORY
            && self.memory_limit.is_some_and(|limit| is_little_memory(resident_bytes, limit.bytes))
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

fn run(state: &Mutex<State>, memory_limit: Option<MemoryLimit>) {
    let wait = if memory_limit.is_some() { SAMPLE_EVERY } else { IDLE_WAIT };
    let mut next_sample = Instant::now() + SAMPLE_EVERY;
    loop {
        let stderr = lock(state).stderr.clone();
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
        if let Some(MemoryLimit { bytes, may_fork }) = memory_limit.filter(|_| Instant::now() >= next_sample)
        {
            let start = Instant::now();
            let is_over = if may_fork {
                tree.uses_more_than(bytes)
            } else {
                state.resident_bytes = tree.root_resident_bytes();
                state.resident_bytes > bytes
            };
            if is_over {
                state.exceeded_memory = true;
                tree.kill();
            }
            next_sample =
                Instant::now() + (start.elapsed() * PAUSE_PER_SAMPLE).clamp(SAMPLE_EVERY, LONGEST_PAUSE);
        }
    }
}
