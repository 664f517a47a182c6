//! The docstrings of built-ins, which are fetched only when a program or `help` asks for one.

use rustpython_vm::builtins::{PyStr, PyType};
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

use crate::recorder::{self, inspect::text_of};

/// Many of the library's modules copy a docstring as they are imported.
fn is_asked_for(vm: &VirtualMachine) -> bool {
    let name = recorder::current_globals(vm).and_then(|globals| globals.get_item("__name__", vm).ok());
    let name = name.map(|name| text_of(&name)).unwrap_or_default();
    let is_asker =
        matches!(&*name, "pydoc" | "inspect" | "functools") || !vm.state.frozen.contains_key(name.as_str());
    // What is loaded before a run is in every visitor's first download.
    is_asker && recorder::writer().is_some()
}

fn read(object: PyObjectRef, own: PyObjectRef, vm: &VirtualMachine) -> PyResult {
    let is_written_in_python =
        object.downcast_ref::<PyType>().is_some_and(|class| class.heaptype_ext.is_some());
    if own.downcastable::<PyStr>() || is_written_in_python || !is_asked_for(vm) {
        return Ok(own);
    }
    super::function("_vm_hints", "docstring", vm)?.call((object,), vm)
}

pub fn install(vm: &VirtualMachine) {
    let (types, name) = (&vm.ctx.types, vm.ctx.names.__doc__);
    for class in [
        types.builtin_function_or_method_type,
        types.method_descriptor_type,
        types.classmethod_descriptor_type,
        types.wrapper_descriptor_type,
        types.method_wrapper_type,
        types.type_type,
    ] {
        if class.get_direct_attr(name).is_some() {
            super::wrap_attribute(class, "__doc__", read, |_| {}, vm);
        }
    }
}
