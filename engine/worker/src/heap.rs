//! The allocator. Wasm memory never shrinks, so the standard one would lose whatever a run grew
//! each time the memory is put back. This one keeps the heap's end in that memory.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use blockwise_core::limits::MAX_MEMORY_BYTES;
use dlmalloc::Dlmalloc;
use wasm_bindgen::prelude::wasm_bindgen;

const PAGE: usize = 1 << 16;

static END: AtomicUsize = AtomicUsize::new(0);

/// Must come before anything allocates.
#[wasm_bindgen]
pub fn place_heap(start: usize) {
    END.store(start, Relaxed);
}

#[wasm_bindgen]
pub fn heap_end() -> usize {
    END.load(Relaxed)
}

struct Pages;

// SAFETY: each range is handed out once, and lies in memory that has been reserved.
unsafe impl dlmalloc::Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let start = END.load(Relaxed);
        let end = size.checked_next_multiple_of(PAGE).and_then(|size| start.checked_add(size));
        let Some(end) = end.filter(|&end| end <= MAX_MEMORY_BYTES && crate::reserve(end)) else {
            crate::out_of_memory();
            return (std::ptr::null_mut(), 0, 0);
        };
        END.store(end, Relaxed);
        (std::ptr::with_exposed_provenance_mut(start), end - start, 0)
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        std::ptr::null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        PAGE
    }
}

struct Heap(UnsafeCell<Dlmalloc<Pages>>);

// SAFETY: the worker has one thread.
unsafe impl Sync for Heap {}

// SAFETY: the calls are dlmalloc's own, which never re-enter the allocator.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { (*self.0.get()).malloc(layout.size(), layout.align()) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { (*self.0.get()).free(pointer, layout.size(), layout.align()) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { (*self.0.get()).realloc(pointer, layout.size(), layout.align(), size) }
    }
}

#[global_allocator]
static HEAP: Heap = Heap(UnsafeCell::new(Dlmalloc::new_with_allocator(Pages)));
