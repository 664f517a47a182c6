//! Keeps `+=`, `-=` and `*=` in place. Once RustPython has made one of them faster for numbers or strings, it
//! carries it out on anything else as `+`, `-` or `*`, so that a list which others hold would no longer change.

use std::borrow::Borrow;

use rustpython_vm::PyObject;
use rustpython_vm::builtins::PyCode;
use rustpython_vm::bytecode::{BinaryOperator, Instruction};

/// Gives each the form of an instruction that is never replaced, and that falls back on its own operator.
/// Replacing a code object's parts undoes this, so it comes last.
pub fn keep(code: &PyCode) {
    let mut next = 0;
    while let Some(&unit) = code.instructions.get(next) {
        let at = next;
        next += 1 + unit.op.cache_entries();
        let settled = match (unit.op, BinaryOperator::try_from(u32::from(u8::from(unit.arg)))) {
            (Instruction::BinaryOp { .. }, Ok(BinaryOperator::InplaceAdd)) => {
                Instruction::BinaryOpInplaceAddUnicode
            }
            (
                Instruction::BinaryOp { .. },
                Ok(BinaryOperator::InplaceSubtract | BinaryOperator::InplaceMultiply),
            ) => Instruction::BinaryOpExtend,
            _ => continue,
        };
        // SAFETY: both are forms of `BinaryOp`, with the same operands and caches.
        unsafe { code.instructions.replace_op(at, settled) };
    }
    let constants = code.constants.iter().map(Borrow::<PyObject>::borrow);
    constants.filter_map(PyObject::downcast_ref::<PyCode>).for_each(|inner| keep(inner));
}
