//! Keeps `+=`, `-=` and `*=` in place. Once RustPython has made one of them faster for numbers or strings, it
//! carries it out on anything else as `+`, `-` or `*`, so that a list which others hold would no longer change.
//!
//! However a program comes by a code object, it can only run it by `eval`, by `exec` or as a function's code.

use std::borrow::Borrow;
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use rustpython_vm::builtins::{PyCode, PyTypeRef};
use rustpython_vm::bytecode::BinaryOperator::{self, InplaceAdd, InplaceMultiply, InplaceSubtract};
use rustpython_vm::bytecode::Instruction;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{PyObject, PyResult, VirtualMachine};

/// An instruction is made faster when its counter runs down, which this one never does.
const NEVER: u16 = u16::MAX;

thread_local! {
    static NEW_FUNCTION: Cell<Option<super::New>> = const { Cell::new(None) };
}

/// For code that is about to run, and the functions in it. Replacing its parts undoes this, so it comes last.
pub fn keep(code: &PyCode) {
    // The interpreter would set every counter when the code first runs.
    if code.quickened.swap(true, Relaxed) {
        return;
    }
    code.instructions.quicken();
    let mut at = 0;
    while let Some(&unit) = code.instructions.get(at) {
        let operator = BinaryOperator::try_from(u32::from(u8::from(unit.arg)));
        if let (Instruction::BinaryOp { .. }, Ok(InplaceAdd | InplaceSubtract | InplaceMultiply)) =
            (unit.op, operator)
        {
            // SAFETY: this instruction's first cache is its counter.
            unsafe { code.instructions.write_adaptive_counter(at + 1, NEVER) };
        }
        at += 1 + unit.op.cache_entries();
    }
    code.constants.iter().map(Borrow::<PyObject>::borrow).for_each(keep_if_code);
}

fn keep_if_code(object: &PyObject) {
    object.downcast_ref::<PyCode>().inspect(|code| keep(code));
}

fn new_function(class: PyTypeRef, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
    arguments.args.first().inspect(|code| keep_if_code(code));
    NEW_FUNCTION.get().expect("it was taken over")(class, arguments, vm)
}

pub fn install(vm: &VirtualMachine) {
    let class = vm.ctx.types.function_type;
    NEW_FUNCTION.set(class.slots.new.swap(Some(new_function)));
    super::wrap_attribute(class, "__code__", |_, code, _| Ok(code), keep_if_code, vm);
}
