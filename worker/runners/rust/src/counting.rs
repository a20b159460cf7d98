//! The system's allocator, with counters that are off while anything is timed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static ON: AtomicBool = AtomicBool::new(false);
static ALLOCATED: AtomicIsize = AtomicIsize::new(0);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// Bytes that were asked for. A block that grows is asked for again, at its new size.
pub struct Counts {
    pub allocated: isize,
    pub live: isize,
    pub peak: isize,
}

/// What `work` gives back is still live.
pub fn counted<T>(work: impl FnOnce() -> T) -> Counts {
    ON.store(true, Relaxed);
    let kept = std::hint::black_box(work());
    ON.store(false, Relaxed);
    drop(kept);
    let [allocated, live, peak] = [&ALLOCATED, &LIVE, &PEAK].map(|each| each.swap(0, Relaxed));
    Counts { allocated, live, peak }
}

#[inline]
fn count(freed: usize, asked: usize) {
    if ON.load(Relaxed) {
        record(freed as isize, asked as isize);
    }
}

#[cold]
fn record(freed: isize, asked: isize) {
    ALLOCATED.fetch_add(asked, Relaxed);
    LIVE.fetch_add(asked - freed, Relaxed);
    PEAK.fetch_max(LIVE.load(Relaxed), Relaxed);
}

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        System.alloc(layout)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        System.alloc_zeroed(layout)
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        System.realloc(block, layout, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        System.dealloc(block, layout)
    }
}
