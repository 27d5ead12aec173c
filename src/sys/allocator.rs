//! Counts each thread's heap memory, which is how a script inside the referee is held to a limit.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ops::{Add, Sub};

/// The system's allocator, counting. A program that runs the command line must make it its global allocator,
/// or a script under `--trust-scripts` has no memory limit.
pub struct CountingAllocator;

/// Memory allocated, less memory freed. Only the difference between two readings means anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapUse {
    pub bytes: i64,
    pub blocks: i64,
}

thread_local! {
    static USED: Cell<HeapUse> = const { Cell::new(HeapUse { bytes: 0, blocks: 0 }) };
}

impl HeapUse {
    #[inline]
    pub fn of_this_thread() -> Self {
        USED.get()
    }
}

impl Add for HeapUse {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { bytes: self.bytes.wrapping_add(other.bytes), blocks: self.blocks.wrapping_add(other.blocks) }
    }
}

impl Sub for HeapUse {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { bytes: self.bytes.wrapping_sub(other.bytes), blocks: self.blocks.wrapping_sub(other.blocks) }
    }
}

#[inline]
fn count(bytes: i64, blocks: i64) {
    USED.set(USED.get() + HeapUse { bytes, blocks });
}

#[allow(unsafe_code)]
// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor panics.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64, 1);
        // SAFETY: the caller has promised what `System` requires.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64, 1);
        // SAFETY: the caller has promised what `System` requires.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as i64 - layout.size() as i64, 0);
        // SAFETY: the caller has promised what `System` requires.
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as i64), -1);
        // SAFETY: the caller has promised what `System` requires.
        unsafe { System.dealloc(block, layout) }
    }
}
