//! Python's operators on plain values of the exact built-in types. None means that the interpreter must do it.

use std::cmp::Ordering;

use rustpython_vm::builtins::{PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::bytecode::BinaryOperator as Binary;
use rustpython_vm::protocol::PyIterReturn;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

#[inline(always)]
pub fn integer(object: &PyObject, vm: &VirtualMachine) -> Option<i64> {
    let number = object.downcast_ref_if_exact::<PyInt>(vm)?;
    u32::try_from(number.as_bigint()).ok().map(i64::from).or_else(|| wide(number))
}

#[inline(never)]
fn wide(number: &PyInt) -> Option<i64> {
    i64::try_from(number.as_bigint()).ok()
}

#[inline(always)]
pub fn binary(operator: Binary, left: &PyObject, right: i64, vm: &VirtualMachine) -> Option<PyObjectRef> {
    if operator == Binary::Subscr {
        return item(left, right, vm);
    }
    let left = integer(left, vm)?;
    let result = match operator {
        Binary::Add | Binary::InplaceAdd => left.checked_add(right)?,
        Binary::Subtract | Binary::InplaceSubtract => left.checked_sub(right)?,
        // Wasm has no quick way to check a wider product.
        Binary::Multiply | Binary::InplaceMultiply => {
            i64::from(i32::try_from(left).ok()?) * i64::from(i32::try_from(right).ok()?)
        }
        Binary::FloorDivide | Binary::InplaceFloorDivide => narrow(left)?.checked_div(narrow(right)?)?.into(),
        Binary::Remainder | Binary::InplaceRemainder => match narrow(left).zip(narrow(right)) {
            Some((left, right)) => left.checked_rem(right)?.into(),
            None => (right > 0).then(|| left.rem_euclid(right))?,
        },
        Binary::And | Binary::InplaceAnd => left & right,
        Binary::Or | Binary::InplaceOr => left | right,
        Binary::Xor | Binary::InplaceXor => left ^ right,
        _ => return None,
    };
    Some(vm.ctx.new_int(result).into())
}

/// Many processors divide these several times as fast.
#[inline(always)]
fn narrow(number: i64) -> Option<u32> {
    u32::try_from(number).ok()
}

/// A negative index counts from the end.
#[inline(always)]
fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok()
}

#[inline(always)]
fn item(sequence: &PyObject, index: i64, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let among = |items: &[PyObjectRef]| items.get(position(index, items.len())?).cloned();
    if let Some(list) = sequence.downcast_ref_if_exact::<PyList>(vm) {
        among(&list.borrow_vec())
    } else if let Some(text) = sequence.downcast_ref_if_exact::<PyStr>(vm) {
        let ascii = Some(text.as_wtf8().as_bytes()).filter(|_| text.kind().is_ascii())?;
        Some(vm.ctx.latin1_char(*ascii.get(position(index, ascii.len())?)?).into())
    } else {
        among(sequence.downcast_ref_if_exact::<PyTuple>(vm)?.as_slice())
    }
}

/// Gives the item that was there.
#[inline(always)]
pub fn replace_item(
    list: &PyObject,
    index: &PyObject,
    value: &PyObject,
    vm: &VirtualMachine,
) -> Option<PyObjectRef> {
    let mut items = list.downcast_ref_if_exact::<PyList>(vm)?.borrow_vec_mut();
    let position = position(integer(index, vm)?, items.len())?;
    Some(std::mem::replace(items.get_mut(position)?, value.to_owned()))
}

#[inline(always)]
pub fn order(left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> Option<Ordering> {
    if let Some(left) = integer(left, vm) {
        return Some(left.cmp(&integer(right, vm)?));
    }
    // The bytes of WTF-8 are in the order of its code points.
    let [left, right] = [left, right].map(|text| text.downcast_ref_if_exact::<PyStr>(vm));
    Some(left?.as_wtf8().as_bytes().cmp(right?.as_wtf8().as_bytes()))
}

/// Whether a comparison holds. The low bits of its argument say for which orders it does.
#[inline(always)]
pub fn holds(argument: usize, order: Ordering) -> bool {
    let bit = match order {
        Ordering::Less => 2,
        Ordering::Greater => 4,
        Ordering::Equal => 8,
    };
    argument & bit != 0
}

#[inline(always)]
pub fn truth(object: &PyObject, vm: &VirtualMachine) -> Option<bool> {
    if object.class().is(vm.ctx.types.bool_type) || vm.is_none(object) {
        Some(object.is(&vm.ctx.true_value))
    } else {
        Some(integer(object, vm)? != 0)
    }
}

/// These iterators stay exhausted, so the interpreter can ask again and end the loop.
#[inline(always)]
pub fn next_item(iterator: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let (class, types) = (iterator.class(), &vm.ctx.types);
    let is_plain = class.is(types.range_iterator_type)
        || class.is(types.list_iterator_type)
        || class.is(types.tuple_iterator_type)
        || class.is(types.str_iterator_type);
    match class.slots.iternext.load().filter(|_| is_plain)?(iterator, vm) {
        Ok(PyIterReturn::Return(item)) => Some(item),
        _ => None,
    }
}
