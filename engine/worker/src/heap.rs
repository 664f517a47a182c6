//! The allocator. Wasm memory never shrinks, so the standard one would lose whatever a run grew
//! each time the memory is put back. This one keeps the heap's end in that memory.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use blockwise_project::limits::MAX_MEMORY_BYTES;
use dlmalloc::Dlmalloc;
use wasm_bindgen::prelude::wasm_bindgen;

const PAGE: usize = 1 << 16;

static END: AtomicUsize = AtomicUsize::new(0);
/// The started heap is downloaded, and compresses better if what was freed in it is zeros.
static IS_WIPING: AtomicBool = AtomicBool::new(true);

pub fn stop_wiping() {
    IS_WIPING.store(false, Relaxed);
}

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

/// Small blocks come in sizes that are multiples of this, and are aligned to it.
const GRAIN: usize = 8;
const SMALL_SIZES: usize = 32;
const SPARES_OF_A_SIZE: usize = 256;

/// Freed blocks of one size, each holding the address of the next.
struct Spares {
    first: Cell<*mut u8>,
    count: Cell<usize>,
}

/// dlmalloc, behind lists of small spare blocks: the interpreter frees and takes a few at every step.
struct Heap {
    blocks: UnsafeCell<Dlmalloc<Pages>>,
    spares: [Spares; SMALL_SIZES],
}

// SAFETY: the worker has one thread.
unsafe impl Sync for Heap {}

impl Heap {
    /// The list for a small block, and the size that it is given.
    fn class_of(&self, layout: Layout) -> (Option<&Spares>, usize) {
        let spares = self.spares.get((layout.size() - 1) / GRAIN).filter(|_| layout.align() <= GRAIN);
        (spares, if spares.is_some() { layout.size().next_multiple_of(GRAIN) } else { layout.size() })
    }
}

// SAFETY: dlmalloc never re-enters the allocator, and is always told the size that it was asked for.
// A spare block is ours until it is handed out, and has room for an address.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.class_of(layout) {
            (Some(spares), _) if spares.count.get() > 0 => {
                spares.count.set(spares.count.get() - 1);
                spares.first.replace(unsafe { spares.first.get().cast::<*mut u8>().read() })
            }
            (_, size) => unsafe { (*self.blocks.get()).malloc(size, layout.align()) },
        }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if IS_WIPING.load(Relaxed) {
            unsafe { pointer.write_bytes(0, layout.size()) };
        }
        match self.class_of(layout) {
            (Some(spares), _) if spares.count.get() < SPARES_OF_A_SIZE => {
                spares.count.set(spares.count.get() + 1);
                unsafe { pointer.cast::<*mut u8>().write(spares.first.replace(pointer)) };
            }
            (_, size) => unsafe { (*self.blocks.get()).free(pointer, size, layout.align()) },
        }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if layout.size().min(size) > GRAIN * SMALL_SIZES && !IS_WIPING.load(Relaxed) {
            return unsafe { (*self.blocks.get()).realloc(pointer, layout.size(), layout.align(), size) };
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(pointer, layout.size().min(size));
                self.dealloc(pointer, layout);
            }
            moved
        }
    }
}

#[global_allocator]
static HEAP: Heap = Heap {
    blocks: UnsafeCell::new(Dlmalloc::new_with_allocator(Pages)),
    spares: [const { Spares { first: Cell::new(std::ptr::null_mut()), count: Cell::new(0) } }; SMALL_SIZES],
};
