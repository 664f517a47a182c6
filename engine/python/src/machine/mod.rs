//! The small virtual machine that programs run on: files, clock, console and randomness, none of
//! them the host's. Most of it is Python, in this crate's `machine/` folder.

pub mod appending;
mod built_ins;
pub mod canvas;
pub mod clock;
mod docstrings;
mod evaluation;
mod host_module;
pub mod in_place;
pub mod integers;
pub mod left_out;
pub mod library;
mod math;
mod own_modules;
mod signatures;
mod sum;
mod threads;
pub mod wording;
pub mod work;

pub use built_ins::{builtin, wrap_attribute};
pub use own_modules::{function, hide_own_frames};
use rustpython_vm::builtins::PyTypeRef;
use rustpython_vm::common::rc::PyRc;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{Interpreter, PyResult, Settings, VirtualMachine};

/// What a class's slot for `__new__` holds.
type New = fn(PyTypeRef, FuncArgs, &VirtualMachine) -> PyResult;

/// Native modules that read the host's clock, wait for real, or reach outside the interpreter.
/// Where the library has a Python twin, it falls back on that.
const WITHHELD: [&str; 9] = [
    "_datetime",
    "_zoneinfo",
    "_queue",
    "_socket",
    "_interpreters",
    "_interpchannels",
    "_interpqueues",
    "_remote_debugging",
    "_testinternalcapi",
];

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.hash_seed = Some(0);
    settings.install_signal_handlers = false;
    settings.import_site = false;
    settings
}

pub fn interpreter() -> Interpreter {
    let builder = Interpreter::builder(settings());
    let native_modules = rustpython_stdlib::stdlib_module_defs(&builder.ctx);
    let withhold = |vm: &mut VirtualMachine| {
        let state = PyRc::get_mut(&mut vm.state).expect("nothing shares the state before start-up");
        state.module_defs.retain(|name, _| !WITHHELD.contains(name));
    };
    builder
        .add_native_modules(&native_modules)
        .add_frozen_modules(library::modules())
        .init_hook(withhold)
        .build()
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let modules = vm.sys_module.get_attr("modules", vm)?;
    modules.set_item("_vm_host", host_module::new(vm)?, vm)?;
    modules.set_item("_vm_canvas", canvas::module(vm)?, vm)?;
    modules.set_item("_vm_tests", crate::testing::pytest::host_module(vm)?, vm)?;
    own_modules::install(&modules, vm)?;
    signatures::install(vm)?;
    clock::install(vm)?;
    work::install();
    integers::install(vm)?;
    function("_vm_boot", "install", vm)?.call((), vm)?;
    library::install(vm)?;
    math::install(vm)?;
    sum::install(vm)?;
    evaluation::install(vm)?;
    docstrings::install(vm);
    in_place::install(vm);
    built_ins::take_any_prompt(vm)?;
    wording::install(vm)
}

pub fn reset() {
    clock::reset();
    threads::reset();
}
