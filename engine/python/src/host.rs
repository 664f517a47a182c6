//! What the engine needs from whatever it runs in.

use std::cell::RefCell;
use std::rc::Rc;

pub trait Host {
    /// Takes the next bytes of the run's log.
    fn write(&self, bytes: &[u8]);

    /// Whether the real call stack can go a good way deeper. Browsers give wasm a small one, of
    /// which the interpreter knows nothing.
    fn stack_has_room(&self) -> bool {
        true
    }

    /// Another test starts, with all of the time limit before it.
    fn restart_clock(&self) {}

    /// The log is complete. The host may end the run here, rather than wait for it to unwind.
    fn finish(&self) {}

    /// Whether [`crate::Engine::compiles`] has said so of this task, which a run then need not find out again.
    fn knows_it_compiles(&self) -> bool {
        false
    }

    /// This code of a library module is about to be read. The browser may have yet to fetch it.
    fn need(&self, _code: &'static [u8]) {}
}

/// A host that keeps the log in memory.
#[derive(Clone, Default)]
pub struct MemoryHost(pub Rc<RefCell<Vec<u8>>>);

impl Host for MemoryHost {
    fn write(&self, bytes: &[u8]) {
        self.0.borrow_mut().extend_from_slice(bytes);
    }
}
