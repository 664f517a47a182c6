//! The memory limit: an allocator that ends the run, with its log so far, when it has handed out too much.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use blockwise_project::limits::MAX_MEMORY_BYTES;

use super::{OUT_OF_MEMORY, outbox};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static GROWTH: AtomicIsize = AtomicIsize::new(0);

pub fn start_counting() {
    // Standard output makes its buffer on first use, which must not be at the limit.
    drop(std::io::stdout().lock());
    IS_COUNTING.store(true, Relaxed);
}

fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed)
        && GROWTH.fetch_add(bytes, Relaxed).saturating_add(bytes) > MAX_MEMORY_BYTES as isize
    {
        IS_COUNTING.store(false, Relaxed);
        outbox::exit(OUT_OF_MEMORY, "");
    }
}

struct Counted;

// SAFETY: each call is passed on unchanged. A layout's size always fits an `isize`.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[global_allocator]
static HEAP: Counted = Counted;
