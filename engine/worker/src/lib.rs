//! The wasm edge of the Python engine. The build calls [`start`] and ships the memory that it leaves;
//! `static/engine/machine.ts` puts that back after each [`serve`].

mod heap;
mod math;
mod outbox;

use std::cell::{Cell, OnceCell};

use blockwise_core::runner::Request;
use blockwise_python::{Engine, Host};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Sends on what is in the outbox, and throws if the run is out of time. The build also calls
    /// this from every loop, so that no native code can run on unchecked.
    fn tick();
    /// Sends on what is in the outbox, which then starts again.
    fn drain();
    fn stack_has_room() -> bool;
    /// Throws if what starts at this address has yet to be fetched. The build adds calls for code and tables.
    fn need(address: usize);
    /// Makes the memory at least this long, if it can.
    fn reserve(bytes: usize) -> bool;
    fn out_of_memory();
    fn panicked(message: &str);
}

thread_local! {
    static ENGINE: OnceCell<Engine> = const { OnceCell::new() };
}

/// Asking the browser about its stack is slow, so it is done each time ours is this much deeper than before.
const STACK_CHECK_BYTES: usize = 2048;

struct Browser {
    checked_down_to: Cell<usize>,
}

impl Host for Browser {
    fn write(&self, bytes: &[u8]) {
        outbox::write(bytes);
    }

    fn need(&self, code: &'static [u8]) {
        need(code.as_ptr().addr());
    }

    fn stack_has_room(&self) -> bool {
        let marker = 0u8;
        let here = std::hint::black_box(&raw const marker).addr();
        if here + STACK_CHECK_BYTES > self.checked_down_to.get() {
            return true;
        }
        let has_room = stack_has_room();
        if has_room {
            self.checked_down_to.set(here);
        }
        has_room
    }
}

#[wasm_bindgen]
pub fn start() {
    std::panic::set_hook(Box::new(|info| panicked(info.payload_as_str().unwrap_or("a panic"))));
    ENGINE.with(|engine| engine.get_or_init(Engine::start).warm_up());
    heap::stop_wiping();
}

/// The address and length of each library module's code, for the build to cut out.
#[wasm_bindgen]
pub fn library() -> Vec<usize> {
    blockwise_python::library().into_iter().flat_map(|code| [code.as_ptr().addr(), code.len()]).collect()
}

/// Takes a JSON [`Request`], and answers through the outbox.
#[wasm_bindgen]
pub fn serve(request: &str) {
    match serde_json::from_str(request).expect("the page sends well-formed requests") {
        Request::Discover(task) => {
            outbox::write(
                &serde_json::to_vec(&blockwise_python::discover(&task)).expect("a suite is plain data"),
            );
        }
        Request::Run(job, tracing) => ENGINE.with(|engine| {
            let host = Box::new(Browser { checked_down_to: Cell::new(usize::MAX) });
            engine.get_or_init(Engine::start).run(&job, tracing, host);
        }),
    }
    tick();
}
