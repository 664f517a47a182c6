//! Stacks for threads and for deep recursion. `static/engine/stacks.ts` switches between them, where the browser can.

use std::alloc::{self, Layout};
use std::rc::Rc;

use blockwise_python::{Body, STACK_BYTES, Stack};
use wasm_bindgen::prelude::wasm_bindgen;

#[link(wasm_import_module = "stacks")]
// SAFETY: the script keeps the stack pointer of each, and they touch no memory.
unsafe extern "C" {
    safe fn can_switch() -> bool;
    /// Goes on with the stack that starts here, until it pauses. The first time, it calls [`run_body`] on it.
    safe fn resume(base: usize, bytes: usize, body: usize);
    safe fn pause(base: usize);
    safe fn forget(base: usize);
}

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes.max(1), 16).expect("a stack is a few megabytes")
}

/// Returns its lowest address.
#[wasm_bindgen]
pub fn take_stack(bytes: usize) -> usize {
    // SAFETY: the layout is not empty.
    let base = unsafe { alloc::alloc(layout(bytes)) };
    if base.is_null() { alloc::handle_alloc_error(layout(bytes)) } else { base.expose_provenance() }
}

#[wasm_bindgen]
pub fn free_stack(base: usize, bytes: usize) {
    // SAFETY: it is from `take_stack`, and nothing runs on it any more.
    unsafe { alloc::dealloc(std::ptr::with_exposed_provenance_mut(base), layout(bytes)) }
}

#[wasm_bindgen]
pub fn run_body(base: usize, body: usize) {
    // SAFETY: `new_stack` has leaked it, and the script hands it over once.
    let body: Box<Body> = unsafe { Box::from_raw(std::ptr::with_exposed_provenance_mut(body)) };
    body(Rc::new(move || pause(base)));
}

struct Switched {
    base: usize,
    body: usize,
}

impl Stack for Switched {
    fn resume(&mut self) {
        resume(self.base, STACK_BYTES, self.body);
    }
}

impl Drop for Switched {
    fn drop(&mut self) {
        forget(self.base);
        free_stack(self.base, STACK_BYTES);
    }
}

pub fn new_stack(body: Body) -> Option<Box<dyn Stack>> {
    let switched = || Switched {
        base: take_stack(STACK_BYTES),
        body: Box::into_raw(Box::new(body)).expose_provenance(),
    };
    can_switch().then(|| Box::new(switched()) as _)
}
