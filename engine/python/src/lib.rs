//! Runs Python on RustPython and records it: source, control-flow graph, probes, log.

mod errand;
mod errors;
mod host;
mod instrument;
mod machine;
mod probe;
mod recorder;
mod run;
mod screening;
mod sets;
mod shortcuts;
mod testing;

use std::rc::Rc;

use blockwise_project::limits::MAX_SOURCE_BYTES;
use blockwise_project::task::Task;
use blockwise_running::runner::Job;
pub use blockwise_running::runner::Tracing;
use blockwise_running::suite::Suite;
pub use blockwise_syntax::reading::answer as parse;
pub use host::{Body, Encoded, Host, MemoryHost, STACK_BYTES, Stack};
pub use machine::library::library;
use rustpython_vm::Interpreter;

/// An interpreter on the virtual machine. A thread can have one, once.
///
/// A run gets fresh globals, files and clock, but shares the library's modules with earlier runs. To
/// isolate runs fully, use a new thread for each or, in wasm, put the memory back as it was.
pub struct Engine(Interpreter);

impl Engine {
    pub fn start() -> Self {
        let interpreter = machine::interpreter();
        interpreter.enter(|vm| {
            probe::install();
            recorder::watch_modules(vm);
            let installed = sets::install(vm)
                .and_then(|()| recorder::watch::install(vm))
                .and_then(|()| machine::install(vm))
                .map(|()| shortcuts::install(vm));
            if let Err(error) = installed {
                let mut traceback = String::new();
                _ = vm.write_exception(&mut traceback, &error);
                panic!("the virtual machine failed to start: {traceback}");
            }
        });
        Self(interpreter)
    }

    /// Imports the modules that most programs use, so that a copy of this engine has them ready.
    pub fn warm_up(&self) {
        self.0.enter(|vm| {
            drop(machine::function("_vm_boot", "warm_up", vm).and_then(|warm_up| warm_up.call((), vm)));
        });
    }

    /// Loads pytest and has it run a few tests, for the same reason. Only jobs that use it should start from here.
    pub fn warm_up_pytest(&self, host: Box<dyn Host>) {
        self.run(&testing::pytest::warm_up_job(), Tracing::Tally, host);
    }

    /// Whether the entry point and the appended tests are both free of syntax errors and warnings.
    pub fn compiles(&self, task: &Task) -> bool {
        let compiles = |text: &str| self.0.enter(|vm| instrument::compile::is_faultless(text, vm));
        !is_too_long(task) && compiles(task.code()) && compiles(task.tests())
    }

    /// Writes the run's log to `host`.
    pub fn run(&self, job: &Job, tracing: Tracing, host: Box<dyn Host>) {
        let mut writer = recorder::Writer::new(host, job.limits);
        writer.is_quiet = job.question.is_some();
        let writer = Rc::new(writer);
        self.0.enter(|vm| run::run(job, tracing, &writer, vm));
    }
}

/// What can be said of a task's tests without running anything.
pub fn discover(task: &Task) -> Suite {
    if is_too_long(task) { Suite::default() } else { blockwise_syntax::discovery::suite(task) }
}

fn is_too_long(task: &Task) -> bool {
    task.code().len() + task.tests().len() > MAX_SOURCE_BYTES
}
