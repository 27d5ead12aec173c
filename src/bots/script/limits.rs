//! The time and memory that one running script may use.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use crate::sys::{HeapUse, LARGE_STACK_BYTES, LargeStack, Stopwatch, interrupt};

/// Rhai copies and frees a nested value by recursion, and each level of nesting takes at least two heap blocks.
/// So a limit on blocks keeps that recursion within the stack.
pub const MAX_BLOCKS: i64 = 1_000_000;
const _: () = assert!(LARGE_STACK_BYTES as i64 / MAX_BLOCKS >= 256);
/// Comparing nested values takes far more stack than that for each level, but each level is an operation.
const MAX_STACK_BYTES: usize = LARGE_STACK_BYTES / 4;
const OPERATIONS_PER_CHECK: i64 = 256;

/// Where a script runs, which decides who keeps it within its memory.
#[derive(Clone, Copy)]
pub enum Host {
    /// Nothing that the script does may crash this process.
    Referee(LargeStack),
    /// The referee kills this process if it grows too large.
    MeasuredProcess,
    OwnProcess,
}

/// Why a script must stop. It cannot catch this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    Memory,
    TooManyBlocks,
    TooDeep,
    TooLargeToPrint,
}

pub struct Limits {
    host: Host,
    pub memory_limit: u64,
    /// The bytes at which we stop the script ourselves.
    max_bytes: i64,
    /// What the script holds between calls.
    held: Cell<HeapUse>,
    /// In a call, the part of the thread's heap that is not the script's.
    not_held: Cell<HeapUse>,
    allowance: Cell<Option<Duration>>,
    stopwatch: RefCell<Stopwatch>,
    spent: Cell<Duration>,
    operations_until_check: Cell<i64>,
    stop: Cell<Option<Stop>>,
}

impl Limits {
    pub fn new(host: Host, memory_limit: u64) -> Self {
        let max_bytes = match host {
            Host::MeasuredProcess => i64::MAX,
            Host::Referee(_) | Host::OwnProcess => memory_limit.try_into().unwrap_or(i64::MAX),
        };
        Self {
            host,
            memory_limit,
            max_bytes,
            held: Cell::default(),
            not_held: Cell::default(),
            allowance: Cell::default(),
            stopwatch: RefCell::new(Stopwatch::start()),
            spent: Cell::default(),
            operations_until_check: Cell::default(),
            stop: Cell::default(),
        }
    }

    /// Makes one call into the script. Every value of the script's must be made and freed inside such a call.
    pub fn enforce<T>(&self, allowance: Option<Duration>, call: impl FnOnce() -> T) -> T {
        self.stop.set(None);
        self.allowance.set(allowance);
        self.operations_until_check.set(OPERATIONS_PER_CHECK);
        self.spent.take();
        self.stopwatch.borrow_mut().restart();
        self.not_held.set(HeapUse::of_this_thread() - self.held.get());
        let result = match self.host {
            Host::Referee(stack) => stack.run(call),
            Host::MeasuredProcess | Host::OwnProcess => call(),
        };
        self.held.set(self.in_use());
        result
    }

    /// Called before each of Rhai's operations. Once it is true it stays so, since Rhai drops some errors.
    #[inline]
    pub fn must_stop(&self) -> bool {
        let bytes = self.in_use().bytes;
        // One operation can copy all that the script holds, so each MiB of that counts as another operation.
        let left = self.operations_until_check.get() - 1 - (bytes >> 20).max(0);
        self.operations_until_check.set(left);
        (left <= 0 || bytes > self.max_bytes) && self.check()
    }

    /// Whether the script must stop, by a fresh look at every limit.
    #[inline(never)]
    pub fn check(&self) -> bool {
        if self.stop.get().is_some() {
            return true;
        }
        let (spent, in_use) = (self.read_clock(), self.in_use());
        let is_late = self.allowance.get().is_some_and(|allowance| spent > allowance);
        if is_late || interrupt::is_time_up() || interrupt::is_requested() {
            self.stop_for(Stop::Time);
        } else if in_use.bytes > self.max_bytes {
            self.stop_for(Stop::Memory);
        } else if in_use.blocks > MAX_BLOCKS && matches!(self.host, Host::Referee(_)) {
            self.stop_for(Stop::TooManyBlocks);
        } else if matches!(self.host, Host::Referee(stack) if stack.bytes_in_use() > MAX_STACK_BYTES) {
            self.stop_for(Stop::TooDeep);
        } else {
            self.operations_until_check.set(OPERATIONS_PER_CHECK);
        }
        self.stop.get().is_some()
    }

    pub fn stop_for(&self, stop: Stop) {
        self.stop.set(self.stop.get().or(Some(stop)));
        self.operations_until_check.set(0);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop.get()
    }

    /// How long this call has taken.
    pub fn read_clock(&self) -> Duration {
        self.spent.set(self.stopwatch.borrow_mut().read());
        self.spent.get()
    }

    /// The last reading of the clock, which costs nothing to get.
    pub fn spent(&self) -> Duration {
        self.spent.get()
    }

    /// The bytes that the script held when its last call ended.
    pub fn held_bytes(&self) -> u64 {
        self.held.get().bytes.try_into().unwrap_or(0)
    }

    #[inline]
    fn in_use(&self) -> HeapUse {
        HeapUse::of_this_thread() - self.not_held.get()
    }
}
