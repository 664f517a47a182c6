//! The machine's modules that are written in Python.

use rustpython_vm::builtins::{PyBaseException, PyCode, PyTraceback};
use rustpython_vm::scope::Scope;
use rustpython_vm::{Py, PyObject, PyRef, PyResult, VirtualMachine};

use crate::instrument::compile;
use crate::recorder;

macro_rules! modules {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../machine/", $name, ".py")))),*] };
}

const MODULES: &[(&str, &str)] = modules![
    "_vm_boot",
    "_vm_clock",
    "_vm_console",
    "_vm_hints",
    "_vm_imports",
    "_vm_patches",
    "_vm_posix",
    "_vm_project",
    "_vm_pytest",
    "_vm_pytest_doctests",
    "_vm_pytest_verdicts",
    "_vm_ranges",
    "_vm_screening",
    "_vm_select",
    "_vm_signal",
    "_vm_socket",
    "_vm_thread"
];

/// How the file names of those modules start.
const OWN_FILE: &str = "<blockwise ";

/// Python files here whose work CPython does without a frame.
const STANDS_FOR_NATIVE_CODE: [&str; 4] = [OWN_FILE, "_pyio", "_pydatetime", "<frozen importlib"];

/// Runs by hand the one that lets the others be imported. `modules` is `sys.modules`.
pub fn install(modules: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    let globals = vm.ctx.new_dict();
    modules.set_item("_vm_imports", vm.new_module("_vm_imports", globals.clone(), None).into(), vm)?;
    let imports =
        own_code("_vm_imports", vm)?.ok_or_else(|| vm.new_runtime_error("the machine cannot import"))?;
    vm.run_code_obj(imports, Scope::with_builtins(None, globals, vm)).map(drop)
}

pub fn own_code(name: &str, vm: &VirtualMachine) -> PyResult<Option<PyRef<PyCode>>> {
    let text = MODULES.iter().find(|(module, _)| *module == name).map(|(_, text)| text);
    text.map(|text| compile::check(text, &format!("{OWN_FILE}{name}>"), vm)).transpose()
}

/// A function of one of the machine's modules.
pub fn function(module: &'static str, name: &'static str, vm: &VirtualMachine) -> PyResult {
    vm.import(module, 0)?.get_attr(name, vm)
}

/// Takes the machine's frames out of the part of a traceback below the user's innermost frame so far.
pub fn hide_own_frames(error: &Py<PyBaseException>) {
    let file = |entry: &Py<PyTraceback>| entry.frame.f_code().source_path().as_str();
    let Some(mut kept) = error.traceback() else { return };
    loop {
        let Some(next) = kept.next.lock().clone() else { return };
        if recorder::is_recorded(&next.frame.f_code()) {
            return;
        }
        if STANDS_FOR_NATIVE_CODE.iter().any(|prefix| file(&next).starts_with(prefix)) {
            *kept.next.lock() = next.next.lock().clone();
        } else {
            kept = next;
        }
    }
}
