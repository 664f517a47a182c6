//! Functions and attributes of ours that pass for built-in ones.

use std::cell::RefCell;

use rustpython_vm::builtins::{PyStrRef, PyType};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::signatures;

thread_local! {
    /// Those that have been wrapped. A getter must be `Send`, so it cannot hold one.
    static DESCRIPTORS: RefCell<Vec<PyObjectRef>> = RefCell::default();
}

/// A function that passes for this module's own.
pub fn builtin(
    module: &str,
    name: &'static str,
    vm: &VirtualMachine,
    body: impl Fn(FuncArgs, &VirtualMachine) -> PyResult + 'static,
) -> PyResult {
    let function = PyObjectRef::from(vm.new_function(name, body));
    function.set_attr("__module__", vm.ctx.new_str(module), vm)?;
    signatures::inherit(&function, module, name, vm);
    Ok(function)
}

/// As [`builtin`], for one that is written in Python.
pub fn as_builtin(module: PyStrRef, name: PyStrRef, body: PyObjectRef, vm: &VirtualMachine) -> PyResult {
    let name = vm.ctx.intern_str(&*name.to_string_lossy()).as_str();
    builtin(&module.to_string_lossy(), name, vm, move |arguments, vm| body.call(arguments, vm))
}

/// The interpreter's `input` wants a text.
pub fn take_any_prompt(vm: &VirtualMachine) -> PyResult<()> {
    let stock = vm.builtins.get_attr("input", vm)?;
    let input = builtin("builtins", "input", vm, move |mut arguments, vm| {
        if let Some(prompt) = arguments.args.first_mut() {
            *prompt = prompt.str(vm)?.into();
        }
        stock.call(arguments, vm)
    });
    vm.builtins.set_attr("input", input?, vm)
}

/// Wraps an attribute of a built-in class. `read` gets the object and the stock value, and `assigned` each new value.
pub fn wrap_attribute(
    class: &'static Py<PyType>,
    name: &'static str,
    read: fn(PyObjectRef, PyObjectRef, &VirtualMachine) -> PyResult,
    assigned: fn(&PyObject),
    vm: &VirtualMachine,
) {
    let at = DESCRIPTORS.with_borrow_mut(|all| {
        all.push(vm.unwrap_or_none(class.get_attr(vm.ctx.intern_str(name))));
        all.len() - 1
    });
    let stock = move || DESCRIPTORS.with_borrow(|all| all[at].clone());
    let get = move |object: PyObjectRef, vm: &VirtualMachine| {
        read(object.clone(), vm.call_if_get_descriptor(&stock(), object)?, vm)
    };
    let set = move |object: PyObjectRef, value: PyObjectRef, vm: &VirtualMachine| {
        assigned(&value);
        vm.call_method(&stock(), "__set__", (object, value)).map(drop)
    };
    class.set_attr(vm.ctx.intern_str(name), vm.ctx.new_static_getset(name, class, get, set).into());
}
