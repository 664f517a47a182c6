//! A tight loop for the commonest bytecode, in front of RustPython's own.
//!
//! It carries out an instruction only where that cannot fail, and leaves every
//! other case untouched for the interpreter. So a build without it, such as the command, differs only in speed.
//! `xtask/src/interpreter.rs` adds the call to the worker's RustPython.

mod calls;
mod operators;
mod slots;

use std::borrow::Borrow;
use std::cell::Cell;

pub use calls::install;
use rustpython_vm::builtins::{PyCode, PyTuple};
use rustpython_vm::bytecode::{BinaryOperator, CodeUnit, CodeUnits, Instruction as I, Opcode};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};
use slots::Slots;

use crate::machine::appending;
use crate::probe;

/// The forms of a binary operator that may have an integer on its right.
macro_rules! binary_operators {
    () => {
        I::BinaryOp { .. }
            | I::BinaryOpAddInt
            | I::BinaryOpSubtractInt
            | I::BinaryOpMultiplyInt
            | I::BinaryOpInplaceAddUnicode
            | I::BinaryOpExtend
            | I::BinaryOpSubscrListInt
            | I::BinaryOpSubscrTupleInt
            | I::BinaryOpSubscrStrInt
    };
}

/// Reads a global, or a built-in, by the inline caches that start at this index.
type Global<'a> = &'a dyn Fn(bool, usize) -> Option<PyObjectRef>;

/// Runs from the instruction `next`, and leaves there the first one that needs the interpreter.
///
/// # Safety
/// `slots` are the running frame's `variables`, followed by its stack, which is `depth` deep.
#[unsafe(no_mangle)]
#[inline(never)]
unsafe fn blockwise_shortcuts(
    code: &Py<PyCode>,
    slots: *mut usize,
    variables: usize,
    depth: *mut u32,
    next: &Cell<u32>,
    global: Global<'_>,
    vm: &VirtualMachine,
) {
    // SAFETY: as the caller promises.
    let slots = unsafe { Slots::new(slots, variables, depth) };
    let mut frame = Frame { code, units: code.instructions.units_ptr(), slots, after: next, global, vm };
    let mut at = next.get() as usize;
    while let Some(following) = frame.carry_out(at) {
        at = following;
    }
}

struct Frame<'a> {
    code: &'a Py<PyCode>,
    units: *const CodeUnit,
    slots: Slots,
    /// While an instruction runs, the interpreter expects the index of the unit after it here.
    after: &'a Cell<u32>,
    global: Global<'a>,
    vm: &'a VirtualMachine,
}

impl Frame<'_> {
    #[inline(always)]
    fn unit(&self, at: usize) -> (I, usize) {
        // SAFETY: only units that the code's own flow reaches are read.
        let unit = unsafe { CodeUnits::read_unit_from(self.units, at) };
        (unit.op, u8::from(unit.arg).into())
    }

    /// Gives the index of the next instruction, or None once it has told the interpreter where to go on.
    #[inline(always)]
    fn carry_out(&mut self, start: usize) -> Option<usize> {
        let (mut instruction, mut argument) = self.unit(start);
        let mut after = start + 1;
        while matches!(instruction, I::ExtendedArg) {
            let (extended, low) = self.unit(after);
            (instruction, argument, after) = (extended, argument << 8 | low, after + 1);
        }
        self.after.set(after as u32);
        let following = self.attempt(instruction, argument, after);
        if following.is_none() {
            self.after.set(start as u32);
        }
        following
    }

    /// Changes nothing if it gives None.
    #[inline(always)]
    fn attempt(&mut self, instruction: I, argument: usize, after: usize) -> Option<usize> {
        let (vm, past) = (self.vm, |opcode: Opcode| after + opcode.cache_entries());
        let (first, second) = (argument >> 4, argument & 15);
        match instruction {
            I::Nop | I::NotTaken => {}
            I::PopTop => drop(self.slots.pop()),
            I::PushNull => self.slots.push(None),
            I::Copy { .. } => self.slots.push(self.slots.operand(argument - 1).map(ToOwned::to_owned)),
            I::Swap { .. } => self.slots.swap(argument - 1),
            I::LoadSmallInt { .. } => return Some(self.load_small(argument as u8, after)),
            I::LoadConst { .. } | I::LoadConstMortal | I::LoadConstImmortal => {
                return self.load_constant(argument, after);
            }
            I::LoadFast { .. } => self.slots.push(Some(self.slots.variable(argument)?.to_owned())),
            I::LoadFastBorrow { .. } => self.slots.lend(self.slots.variable(argument)?),
            I::LoadFastBorrowLoadFastBorrow { .. } => {
                let (first, second) = (self.slots.variable(first)?, self.slots.variable(second)?);
                self.slots.lend(first);
                self.slots.lend(second);
            }
            I::StoreFast { .. } => self.slots.store(argument),
            I::StoreFastLoadFast { .. } => {
                self.slots.store(first);
                self.slots.push(self.slots.variable(second).map(ToOwned::to_owned));
            }
            I::StoreFastStoreFast { .. } => {
                self.slots.store(first);
                self.slots.store(second);
            }
            I::LoadGlobalModule | I::LoadGlobalBuiltin => {
                self.slots.push(Some((self.global)(matches!(instruction, I::LoadGlobalBuiltin), after)?));
                if argument & 1 == 1 {
                    self.slots.push(None);
                }
                return Some(past(Opcode::LoadGlobal));
            }
            binary_operators!() => {
                let right = operators::integer(self.slots.operand(0)?, vm)?;
                return self.apply(argument, right, 2, after);
            }
            I::StoreSubscrListInt => {
                let [index, list, value] = [0, 1, 2].map(|depth| self.slots.operand(depth));
                let replaced = operators::replace_item(list?, index?, value?, vm)?;
                self.slots.discard(3);
                drop(replaced);
                return Some(past(Opcode::StoreSubscr));
            }
            I::CompareOp { .. } | I::CompareOpInt | I::CompareOpStr => {
                let holds = operators::holds(
                    argument,
                    operators::order(self.slots.operand(1)?, self.slots.operand(0)?, vm)?,
                );
                self.slots.discard(2);
                return Some(self.decide(holds, past(Opcode::CompareOp)));
            }
            I::Call { .. }
            | I::CallLen
            | I::CallBuiltinO
            | I::CallBuiltinFast
            | I::CallBuiltinFastWithKeywords
            | I::CallMethodDescriptorNoargs
            | I::CallMethodDescriptorFast
            | I::CallMethodDescriptorFastWithKeywords
            | I::CallNonPyGeneral => {
                // A method has its object in the place between the function and the arguments.
                let operand = |from_top| self.slots.operand(from_top);
                let function = operand(argument + 1)?;
                let result = match (operand(argument), argument) {
                    (None, 1) => calls::with_one(function, operand(0)?, vm)?,
                    (None, 2) => calls::with_two(function, operand(1)?, operand(0)?, vm)?,
                    (None, 3) if probe::is_append(function) => {
                        appending::short(operand(2)?, operand(1)?, vm)?
                    }
                    (Some(text), 0) => calls::of_text(function, text, vm)?,
                    (Some(dict), 2) => calls::get(function, dict, operand(1)?, operand(0)?, vm)?,
                    _ => return None,
                };
                self.slots.discard(argument + 2);
                self.slots.push(Some(result));
                return Some(past(Opcode::Call));
            }
            I::IsOp { .. } => {
                let is_same = self.slots.operand(1)?.is(self.slots.operand(0)?);
                self.slots.discard(2);
                return Some(self.decide(is_same == (argument == 0), after));
            }
            I::ToBool | I::ToBoolBool | I::ToBoolInt | I::ToBoolNone => {
                let is_true = operators::truth(self.slots.operand(0)?, vm)?;
                self.slots.discard(1);
                return Some(self.decide(is_true, past(Opcode::ToBool)));
            }
            I::PopJumpIfFalse { .. } | I::PopJumpIfTrue { .. } => {
                let is_true = operators::truth(self.slots.operand(0)?, vm)?;
                self.slots.discard(1);
                return Some(self.branch(
                    is_true == matches!(instruction, I::PopJumpIfTrue { .. }),
                    argument,
                    after,
                ));
            }
            I::PopJumpIfNone { .. } | I::PopJumpIfNotNone { .. } => {
                let is_none = vm.is_none(self.slots.operand(0)?);
                self.slots.discard(1);
                return Some(self.branch(
                    is_none == matches!(instruction, I::PopJumpIfNone { .. }),
                    argument,
                    after,
                ));
            }
            I::JumpForward { .. } => return Some(after + argument),
            I::JumpBackward { .. } | I::JumpBackwardNoJit => {
                return Some(past(Opcode::JumpBackward) - argument);
            }
            I::ForIter { .. } | I::ForIterRange | I::ForIterList | I::ForIterTuple => {
                self.slots.push(Some(operators::next_item(self.slots.operand(0)?, vm)?));
                return Some(past(Opcode::ForIter));
            }
            I::BuildTuple { .. } => {
                let operand = |from_top| self.slots.operand(from_top).map(ToOwned::to_owned);
                let mut items = Vec::with_capacity(argument);
                items.extend((0..argument).rev().filter_map(operand));
                self.slots.discard(argument);
                self.slots.push(Some(vm.ctx.new_tuple(items).into()));
            }
            I::UnpackSequenceTwoTuple | I::UnpackSequenceTuple => {
                let tuple = self.slots.operand(0)?.downcast_ref_if_exact::<PyTuple>(vm)?;
                let tuple = Some(tuple).filter(|tuple| tuple.as_slice().len() == argument)?.to_owned();
                self.slots.discard(1);
                tuple.as_slice().iter().rev().for_each(|item| self.slots.push(Some(item.clone())));
                return Some(past(Opcode::UnpackSequence));
            }
            _ => return None,
        }
        Some(after)
    }

    /// A binary operator, with so many of its `operands` on the stack.
    #[inline(always)]
    fn apply(&mut self, operator: usize, right: i64, operands: usize, after: usize) -> Option<usize> {
        let operator = BinaryOperator::try_from(operator as u32).ok()?;
        let result = operators::binary(operator, self.slots.operand(operands - 1)?, right, self.vm)?;
        self.slots.discard(operands);
        self.slots.push(Some(result));
        Some(after + Opcode::BinaryOp.cache_entries())
    }

    /// The operator that follows takes the number straight, where it can, as in `i + 1` and `n == 0`.
    #[inline(always)]
    fn load_small(&mut self, number: u8, after: usize) -> usize {
        let following = match self.unit(after) {
            (binary_operators!(), operator) => self.apply(operator, number.into(), 1, after + 1),
            (I::CompareOp { .. } | I::CompareOpInt, comparison) => {
                self.slots.operand(0).and_then(|left| operators::integer(left, self.vm)).map(|left| {
                    self.slots.discard(1);
                    let holds = operators::holds(comparison, left.cmp(&number.into()));
                    self.decide(holds, after + 1 + Opcode::CompareOp.cache_entries())
                })
            }
            _ => None,
        };
        following.unwrap_or_else(|| {
            self.slots.push(Some(self.vm.ctx.new_int(number).into()));
            after
        })
    }

    /// The statement `-probe` fires at once, and leaves the stack alone.
    #[inline(always)]
    fn load_constant(&mut self, index: usize, after: usize) -> Option<usize> {
        let constant: &PyObject = self.code.constants.get(index)?.borrow();
        if matches!(self.unit(after).0, I::UnaryNegative) && matches!(self.unit(after + 1).0, I::PopTop) {
            self.after.set(after as u32 + 1);
            return probe::signal_early(constant, self.vm).then_some(after + 2);
        }
        self.slots.lend(constant);
        Some(after)
    }

    /// Takes the branch that waits for this answer, or else pushes it.
    #[inline(always)]
    fn decide(&mut self, is_true: bool, next: usize) -> usize {
        match self.unit(next) {
            (I::PopJumpIfFalse { .. }, distance) => self.branch(!is_true, distance, next + 1),
            (I::PopJumpIfTrue { .. }, distance) => self.branch(is_true, distance, next + 1),
            _ => {
                self.slots.push(Some(self.vm.ctx.new_bool(is_true).into()));
                next
            }
        }
    }

    #[inline(always)]
    fn branch(&self, is_taken: bool, distance: usize, after: usize) -> usize {
        let next = after + Opcode::PopJumpIfTrue.cache_entries();
        next + if is_taken { distance } else { usize::from(matches!(self.unit(next).0, I::NotTaken)) }
    }
}
