//! The wasm edge of the Python engine. The build calls [`start`] and ships the memory that it leaves;
//! `static/engine/machine.ts` puts that back after each [`serve`].

mod heap;
mod math;
mod outbox;
mod stacks;

use std::cell::{Cell, OnceCell, RefCell};

use blockwise_project::task::Task;
use blockwise_python::{Body, Encoded, Engine, Host, Stack};
use blockwise_running::runner::{Request, Work};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Sends on what is in the outbox, and throws if the run is out of time. The build also calls
    /// this from every loop, so that no native code can run on unchecked.
    fn tick();
    /// Sends on what is in the outbox, which then starts again.
    fn drain();
    fn stack_has_room() -> bool;
    fn restart_clock();
    /// Throws, since the answer is complete.
    fn finish();
    /// Throws if what starts at this address has yet to be fetched. The build adds calls for code and tables.
    fn need(address: usize);
    /// Makes the memory at least this long, if it can.
    fn reserve(bytes: usize) -> bool;
    /// Keeps, from one request to the next, whether the latest sources compile.
    fn remember(sources: &str, compiles: bool);
    fn recall(sources: &str) -> Option<bool>;
    fn out_of_memory();
    fn panicked(message: &str);
}

thread_local! {
    static ENGINE: OnceCell<Engine> = const { OnceCell::new() };
    static REQUEST: RefCell<Option<Request>> = const { RefCell::new(None) };
}

/// Asking the browser about its stack is slow, so it is done each time ours is this much deeper than before.
const STACK_CHECK_BYTES: usize = 2048;
/// So near its top there is room in any browser, and most runs go no deeper.
const UNCHECKED_STACK_BYTES: usize = 16 << 10;

struct Browser {
    checked_down_to: Cell<usize>,
    knows_it_compiles: bool,
}

fn stack_position() -> usize {
    let marker = 0u8;
    std::hint::black_box(&raw const marker).addr()
}

impl Host for Browser {
    fn write(&self, bytes: &[u8]) {
        outbox::write(bytes);
    }

    fn write_short(&self, event: Encoded) {
        outbox::write_short(event);
    }

    fn need(&self, code: &'static [u8]) {
        need(code.as_ptr().addr());
    }

    fn new_stack(&self, body: Body) -> Option<Box<dyn Stack>> {
        stacks::new_stack(body)
    }

    fn restart_clock(&self) {
        restart_clock();
    }

    fn finish(&self) {
        finish();
    }

    fn knows_it_compiles(&self) -> bool {
        self.knows_it_compiles
    }

    fn stack_has_room(&self) -> bool {
        let here = stack_position();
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

/// For a run whose log is of no interest.
struct Rehearsal;

impl Host for Rehearsal {
    fn write(&self, _: &[u8]) {}

    fn need(&self, code: &'static [u8]) {
        need(code.as_ptr().addr());
    }
}

#[wasm_bindgen]
pub fn start() {
    std::panic::set_hook(Box::new(|info| panicked(info.payload_as_str().unwrap_or("a panic"))));
    ENGINE.with(|engine| engine.get_or_init(Engine::start).warm_up());
    heap::stop_wiping();
}

/// The script keeps the memory that this leaves, for the requests that use pytest to start from.
#[wasm_bindgen]
pub fn load_pytest() {
    ENGINE.with(|engine| engine.get_or_init(Engine::start).warm_up_pytest(Box::new(Rehearsal)));
}

/// The address and length of each library module's code, for the build to cut out.
#[wasm_bindgen]
pub fn library() -> Vec<usize> {
    blockwise_python::library().into_iter().flat_map(|code| [code.as_ptr().addr(), code.len()]).collect()
}

/// Takes a JSON [`Request`] for [`serve`], which the script must call with no wrapper between.
#[wasm_bindgen]
pub fn accept(request: &str) {
    REQUEST.set(Some(serde_json::from_str(request).expect("the page sends well-formed requests")));
}

/// Answers through the outbox. False means: put the memory back, and ask again.
#[wasm_bindgen]
pub fn serve() -> bool {
    let request = REQUEST.take().expect("a request has been accepted");
    let is_answered = ENGINE.with(|engine| answer(&request, engine.get_or_init(Engine::start)));
    tick();
    is_answered
}

fn answer(request: &Request, engine: &Engine) -> bool {
    let sources = |task: &Task| format!("{} {}{}", task.code().len(), task.code(), task.tests());
    // Once for all of a task's runs, and never in the memory of one, whose addresses would then depend on it.
    let check = |task| remember(&sources(task), engine.compiles(task));
    match request {
        Request::Discover(task) => {
            let suite = blockwise_python::discover(task);
            outbox::write(&serde_json::to_vec(&suite).expect("a suite is plain data"));
            check(task);
        }
        Request::Parse(request) => outbox::write(&blockwise_python::parse(request)),
        Request::Run(job, tracing) => {
            let known = if let Work::Tests(_) | Work::Case(_) | Work::Script | Work::Interactive = job.work {
                recall(&sources(&job.task))
            } else {
                Some(false)
            };
            let Some(knows_it_compiles) = known else {
                check(&job.task);
                return false;
            };
            let checked_down_to = Cell::new(stack_position() - UNCHECKED_STACK_BYTES);
            engine.run(job, *tracing, Box::new(Browser { checked_down_to, knows_it_compiles }));
        }
    }
    true
}
