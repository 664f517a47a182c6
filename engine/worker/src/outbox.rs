//! Bytes on their way to the page, at a fixed address, where the worker's script can still read
//! them after a trap or in the middle of a native loop.

use std::cell::Cell;

use wasm_bindgen::prelude::wasm_bindgen;

const CAPACITY: usize = 1 << 18;
/// Most events are no longer.
const SHORT: usize = 12;

#[repr(C)]
struct Outbox {
    length: Cell<u32>,
    bytes: [Cell<u8>; CAPACITY],
}

thread_local! {
    static OUTBOX: Outbox = const { Outbox { length: Cell::new(0), bytes: [const { Cell::new(0) }; CAPACITY] } };
}

/// A 32-bit length, then the bytes.
#[wasm_bindgen]
pub fn outbox_address() -> usize {
    OUTBOX.with(|outbox| std::ptr::from_ref(outbox).expose_provenance())
}

pub fn write(bytes: &[u8]) {
    OUTBOX.with(|outbox| {
        let length = outbox.length.get() as usize;
        if bytes.len() <= SHORT && length + SHORT <= CAPACITY {
            // A loop of fixed length, which the compiler does not turn into a call out of the module.
            for at in 0..SHORT {
                let Some(&byte) = bytes.get(at) else { break };
                outbox.bytes[length + at].set(byte);
            }
            return outbox.length.set((length + bytes.len()) as u32);
        }
        for part in bytes.chunks(CAPACITY) {
            if outbox.length.get() as usize + part.len() > CAPACITY {
                crate::drain();
                outbox.length.set(0);
            }
            let free = &outbox.bytes[outbox.length.get() as usize..];
            free.iter().zip(part).for_each(|(place, &byte)| place.set(byte));
            outbox.length.set(outbox.length.get() + part.len() as u32);
        }
    });
}
