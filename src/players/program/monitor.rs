//! A thread per copy that drains its stderr and watches its memory, in or out of its turn.

use std::io;
use std::process::ChildStderr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::players::stderr_log::StderrLog;
use crate::sys::{Result, Tree, lock};

const SAMPLE_EVERY: Duration = Duration::from_millis(25);
const IDLE_WAIT: Duration = Duration::from_millis(500);
/// As much as a pipe holds.
const READ_BYTES: usize = 1 << 16;

struct Watch {
    /// `None` once the copy is gone.
    tree: Option<Tree>,
    /// `None` once it has reached its end, or the copy is gone.
    stderr: Option<Arc<ChildStderr>>,
    stderr_log: StderrLog,
    exceeded_memory: bool,
}

#[derive(Clone, Copy)]
pub struct MemoryLimit {
    pub bytes: u64,
    /// Looking for descendants is most of what a sample costs, and a script can have none.
    pub may_fork: bool,
}

pub struct ProcessMonitor {
    watch: Arc<Mutex<Watch>>,
    memory_limit: Option<MemoryLimit>,
}

impl ProcessMonitor {
    /// It must be dropped before the child that `tree` belongs to.
    pub fn start(
        tree: Tree,
        stderr: ChildStderr,
        stderr_log: StderrLog,
        memory_limit: Option<MemoryLimit>,
    ) -> io::Result<Self> {
        let stderr = Some(Arc::new(stderr));
        let watch =
            Arc::new(Mutex::new(Watch { tree: Some(tree), stderr, stderr_log, exceeded_memory: false }));
        let shared = Arc::clone(&watch);
        std::thread::Builder::new().stack_size(256 << 10).spawn(move || patrol(&shared, memory_limit))?;
        Ok(Self { watch, memory_limit })
    }

    pub fn stderr_tail(&self) -> String {
        let mut watch = lock(&self.watch);
        watch.drain();
        watch.stderr_log.tail()
    }

    /// Why the warden killed the copy, if it did.
    pub fn verdict(&self) -> Option<String> {
        let limit = self.memory_limit.filter(|_| lock(&self.watch).exceeded_memory)?;
        Some(format!("stopped for using more than its memory limit of {} MiB", limit.bytes.div_ceil(1 << 20)))
    }

    /// Whether the copy's log could be written so far. It never waits for the patrol.
    pub fn check(&self) -> Result<()> {
        self.watch.try_lock().map_or(Ok(()), |mut watch| watch.stderr_log.check())
    }
}

impl Drop for ProcessMonitor {
    fn drop(&mut self) {
        let mut watch = lock(&self.watch);
        watch.drain();
        (watch.tree, watch.stderr) = (None, None);
        watch.stderr_log = StderrLog::default();
    }
}

impl Watch {
    fn drain(&mut self) {
        let Some(stderr) = &self.stderr else { return };
        let mut bytes = [0; READ_BYTES];
        match rustix::io::read(stderr, &mut bytes) {
            Ok(0) => self.stderr = None,
            Ok(count) => self.stderr_log.hear(&bytes[..count]),
            Err(_) => {}
        }
    }
}

fn patrol(watch: &Mutex<Watch>, memory_limit: Option<MemoryLimit>) {
    let wait = if memory_limit.is_some() { SAMPLE_EVERY } else { IDLE_WAIT };
    let wait = Timespec::try_from(wait).expect("it is short");
    let mut sampled = Instant::now();
    loop {
        let stderr = lock(watch).stderr.clone();
        let mut ready: Vec<PollFd> = stderr.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        let has_news = poll(&mut ready, Some(&wait)).is_ok_and(|count| count > 0);
        let mut watch = lock(watch);
        let Some(tree) = watch.tree else { return };
        if has_news {
            watch.drain();
        }
        if let Some(limit) = memory_limit.filter(|_| sampled.elapsed() >= SAMPLE_EVERY) {
            let resident = if limit.may_fork { tree.resident_bytes() } else { tree.root_resident_bytes() };
            if resident > limit.bytes {
                watch.exceeded_memory = true;
                tree.kill();
            }
            sampled = Instant::now();
        }
    }
}
