//! The built-in functions and methods that loops call most, on plain values. None means that the interpreter must do it.

use std::cell::Cell;

use rustpython_vm::builtins::{PyDict, PyList, PyStr, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::operators::integer;

/// Their addresses. They are never freed.
#[derive(Clone, Copy)]
struct Known {
    /// `len`, `abs`, `ord`, `chr`, `min` and `max`.
    functions: [usize; 6],
    /// `isalpha`, `isdigit`, `lower` and `upper`.
    of_text: [usize; 4],
    dict_get: usize,
}

thread_local! {
    static KNOWN: Cell<Known> = const { Cell::new(Known { functions: [0; 6], of_text: [0; 4], dict_get: 0 }) };
}

/// Must come before any program runs.
pub fn install(vm: &VirtualMachine) {
    let address = |owner: &PyObject, name: &'static str| {
        owner.get_attr(name, vm).map_or(0, |callee| callee.into_raw().addr().get())
    };
    let (builtins, types) = (vm.builtins.as_object(), &vm.ctx.types);
    KNOWN.set(Known {
        functions: ["len", "abs", "ord", "chr", "min", "max"].map(|name| address(builtins, name)),
        of_text: ["isalpha", "isdigit", "lower", "upper"]
            .map(|name| address(types.str_type.as_object(), name)),
        dict_get: address(types.dict_type.as_object(), "get"),
    });
}

#[inline(always)]
pub fn with_one(function: &PyObject, argument: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let ([len, abs, ord, chr, ..], called) = (KNOWN.get().functions, function.get_id());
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
    let ([.., min, max], called) = (KNOWN.get().functions, function.get_id());
    if called != min && called != max {
        return None;
    }
    let order = integer(second, vm)?.cmp(&integer(first, vm)?);
    let is_second = if called == min { order.is_lt() } else { order.is_gt() };
    Some(if is_second { second } else { first }.to_owned())
}

#[inline(always)]
pub fn of_text(method: &PyObject, text: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let ([isalpha, isdigit, lower, upper], called) = (KNOWN.get().of_text, method.get_id());
    let text = text.downcast_ref_if_exact::<PyStr>(vm).filter(|text| text.kind().is_ascii())?.to_str()?;
    let is_all =
        |test: fn(&u8) -> bool| vm.ctx.new_bool(!text.is_empty() && text.as_bytes().iter().all(test)).into();
    Some(match called {
        _ if called == isalpha => is_all(u8::is_ascii_alphabetic),
        _ if called == isdigit => is_all(u8::is_ascii_digit),
        _ if called == lower => vm.ctx.new_str(text.to_ascii_lowercase()).into(),
        _ if called == upper => vm.ctx.new_str(text.to_ascii_uppercase()).into(),
        _ => return None,
    })
}

/// `dict.get` for a text. It could fail only by a key of the program's own that hashes as the text does.
#[inline(always)]
pub fn get(
    method: &PyObject,
    dict: &PyObject,
    key: &PyObject,
    default: &PyObject,
    vm: &VirtualMachine,
) -> Option<PyObjectRef> {
    let dict =
        dict.downcast_ref_if_exact::<PyDict>(vm).filter(|_| method.get_id() == KNOWN.get().dict_get)?;
    let found = dict.get_item_opt(key.downcast_ref_if_exact::<PyStr>(vm)?, vm).ok()?;
    Some(found.unwrap_or_else(|| default.to_owned()))
}
