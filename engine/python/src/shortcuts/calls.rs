//! The built-in functions that loops call most, on plain values. None means that the interpreter must do it.

use std::cell::Cell;

use rustpython_vm::builtins::{PyList, PyStr, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::operators::integer;

const NAMES: [&str; 6] = ["len", "abs", "ord", "chr", "min", "max"];

thread_local! {
    /// The addresses of those functions, which are never freed.
    static FUNCTIONS: Cell<[usize; NAMES.len()]> = const { Cell::new([0; NAMES.len()]) };
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let mut addresses = [0; NAMES.len()];
    for (address, name) in addresses.iter_mut().zip(NAMES) {
        *address = vm.builtins.get_attr(name, vm)?.into_raw().addr().get();
    }
    FUNCTIONS.set(addresses);
    Ok(())
}

#[inline(always)]
pub fn with_one(function: &PyObject, argument: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let ([len, abs, ord, chr, ..], called) = (FUNCTIONS.get(), function.get_id());
    let number = if called == len {
        length(argument, vm)? as i64
    } else if called == abs {
        integer(argument, vm)?.checked_abs()?
    } else if called == ord {
        let &[ascii] = argument.downcast_ref_if_exact::<PyStr>(vm)?.as_wtf8().as_bytes() else { return None };
        ascii.into()
    } else if called == chr {
        return Some(vm.ctx.latin1_char(u8::try_from(integer(argument, vm)?).ok()?).into());
    } else {
        return None;
    };
    Some(vm.ctx.new_int(number).into())
}

#[inline(always)]
fn length(object: &PyObject, vm: &VirtualMachine) -> Option<usize> {
    if let Some(list) = object.downcast_ref_if_exact::<PyList>(vm) {
        Some(list.borrow_vec().len())
    } else if let Some(text) = object.downcast_ref_if_exact::<PyStr>(vm) {
        Some(text.char_len())
    } else {
        Some(object.downcast_ref_if_exact::<PyTuple>(vm)?.as_slice().len())
    }
}

/// Of two that are equal, both `min` and `max` give the first.
#[inline(always)]
pub fn with_two(
    function: &PyObject,
    first: &PyObject,
    second: &PyObject,
    vm: &VirtualMachine,
) -> Option<PyObjectRef> {
    let ([.., min, max], called) = (FUNCTIONS.get(), function.get_id());
    if called != min && called != max {
        return None;
    }
    let order = integer(second, vm)?.cmp(&integer(first, vm)?);
    let is_second = if called == min { order.is_lt() } else { order.is_gt() };
    Some(if is_second { second } else { first }.to_owned())
}
