//! Functions of ours that pass for built-in ones.

use rustpython_vm::builtins::PyStrRef;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

use super::signatures;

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
