//! Bytes on their way to the page, at a fixed address, where the worker's script can still read
//! them after a trap or in the middle of a native loop.

use std::cell::Cell;
use std::sync::atomic::{Ordering, compiler_fence};

use blockwise_python::Encoded;
use wasm_bindgen::prelude::wasm_bindgen;

const CAPACITY: usize = 1 << 18;

#[repr(C)]
struct Outbox {
    length: Cell<u32>,
    bytes: [Cell<u8>; CAPACITY],
}

impl Outbox {
    /// The script may look from inside any loop. The compiler cannot know that, and would drop or move a plain store.
    #[inline(always)]
    fn set_length(&self, length: usize) {
        compiler_fence(Ordering::SeqCst);
        // SAFETY: it is a cell, which may be written through a shared reference.
        unsafe { self.length.as_ptr().write_volatile(length as u32) };
        compiler_fence(Ordering::SeqCst);
    }
}

thread_local! {
    static OUTBOX: Outbox = const { Outbox { length: Cell::new(0), bytes: [const { Cell::new(0) }; CAPACITY] } };
}

/// A 32-bit length, then the bytes.
#[wasm_bindgen]
pub fn outbox_address() -> usize {
    OUTBOX.with(|outbox| std::ptr::from_ref(outbox).expose_provenance())
}

/// Two stores, where a copy of any length would be a call out of the module.
#[inline]
pub fn write_short(Encoded(bits, length): Encoded) {
    OUTBOX.with(|outbox| {
        let start = outbox.length.get() as usize;
        let Some(room) = outbox.bytes.get(start..start + size_of::<u128>()) else {
            return write(&bits.to_le_bytes()[..length]);
        };
        // SAFETY: these are sixteen cells, which may be written through a shared reference.
        unsafe { room.as_ptr().cast::<u128>().cast_mut().write_unaligned(bits) };
        outbox.set_length(start + length);
    });
}

pub fn write(bytes: &[u8]) {
    OUTBOX.with(|outbox| {
        for part in bytes.chunks(CAPACITY) {
            if outbox.length.get() as usize + part.len() > CAPACITY {
                crate::drain();
                outbox.set_length(0);
            }
            let free = &outbox.bytes[outbox.length.get() as usize..];
            free.iter().zip(part).for_each(|(place, &byte)| place.set(byte));
            outbox.set_length(outbox.length.get() as usize + part.len());
        }
    });
}
