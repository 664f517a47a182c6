//! A thread's frames stand on the main thread's while it runs, and are suspended as a coroutine's are.

use blockwise_recording::log::Value;
use rustpython_vm::VirtualMachine;

use super::Recorder;

impl Recorder {
    /// Logs what the current statement has bound so far, before another thread has steps.
    pub fn note_variables(&mut self, vm: &VirtualMachine) {
        let live = self.align(vm);
        self.log_changes(live, vm);
    }

    pub fn enter_thread(&mut self, vm: &VirtualMachine) {
        if self.shadow.writer.is_listening() {
            self.note_variables(vm);
        }
        self.floor = self.stack.len();
    }

    pub fn leave_thread(&mut self, vm: &VirtualMachine) {
        self.shadow.settle(vm);
        self.last_yield = Value::Unbound;
        while self.stack.len() > self.floor {
            self.suspend();
        }
        self.floor = 0;
    }
}
