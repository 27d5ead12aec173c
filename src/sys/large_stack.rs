//! A second stack for each thread that asks, for work that may recurse very deeply.

use std::cell::RefCell;
use std::io;

use corosensei::stack::{DefaultStack, Stack};

/// Only the part that is used takes memory.
pub const LARGE_STACK_BYTES: usize = 256 << 20;

thread_local! {
    static STACK: RefCell<Option<DefaultStack>> = const { RefCell::new(None) };
}

/// This thread's large stack.
#[derive(Clone, Copy)]
pub struct LargeStack {
    /// Where it starts. A pointer, so that it cannot be sent to another thread.
    base: *const u8,
}

impl LargeStack {
    pub fn of_this_thread() -> io::Result<Self> {
        STACK.with_borrow_mut(|slot| {
            let stack = slot.take().map_or_else(|| DefaultStack::new(LARGE_STACK_BYTES), Ok)?;
            Ok(Self { base: std::ptr::without_provenance(slot.insert(stack).base().get()) })
        })
    }

    /// Runs `work` on the stack. Calls must not be nested.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        STACK.with_borrow_mut(|stack| corosensei::on_stack(stack.as_mut().expect("it has been made"), work))
    }

    /// For a caller that is running on it.
    pub fn bytes_in_use(self) -> usize {
        let local = 0_u8;
        self.base.addr().abs_diff(std::ptr::from_ref(std::hint::black_box(&local)).addr())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_and_measures_more_than_a_threads_own_stack() {
        fn depth_at(bytes: usize, stack: LargeStack) -> usize {
            let frame = std::hint::black_box([1_u8; 1 << 16]);
            if stack.bytes_in_use() > bytes { 0 } else { depth_at(bytes, stack) + usize::from(frame[0]) }
        }
        let stack = LargeStack::of_this_thread().unwrap();
        assert!((100..=512).contains(&stack.run(|| depth_at(32 << 20, stack))));
    }
}
