//! What `inspect.signature` reads of a built-in function. One of ours has that of the one that it stands for.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

const ATTRIBUTE: &str = "__text_signature__";

thread_local! {
    /// By the function's address. The function is held, so that this is not reused.
    static SIGNATURES: RefCell<FxHashMap<usize, (PyObjectRef, PyObjectRef)>> = RefCell::default();
}

fn set(function: &PyObject, signature: PyObjectRef) {
    SIGNATURES.with_borrow_mut(|all| all.insert(function.get_id(), (function.to_owned(), signature)));
}

/// From what the module has under this name so far.
pub fn inherit(function: &PyObject, module: &str, name: &'static str, vm: &VirtualMachine) {
    let stock = || {
        vm.sys_module
            .get_attr("modules", vm)?
            .get_item(module, vm)?
            .get_attr(name, vm)?
            .get_attr(ATTRIBUTE, vm)
    };
    // Ours is bound to no module.
    let unbound = stock().and_then(|signature| vm.call_method(&signature, "replace", ("$module, ", "")));
    unbound.into_iter().for_each(|signature| set(function, signature));
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    // Each has two forms, so CPython gives it no signature.
    for name in ["max", "min"] {
        let function = vm.builtins.get_attr(name, vm)?;
        set(&function, vm.ctx.none());
    }
    let read = |function: PyObjectRef, stock, _: &VirtualMachine| {
        Ok(SIGNATURES.with_borrow(|all| all.get(&function.get_id()).map_or(stock, |(_, own)| own.clone())))
    };
    super::wrap_attribute(vm.ctx.types.builtin_function_or_method_type, ATTRIBUTE, read, |_| {}, vm);
    Ok(())
}
