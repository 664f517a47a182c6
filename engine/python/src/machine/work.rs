//! What a program's work costs on the clock: roughly what it takes CPython on a laptop, in nanoseconds.

use std::cell::RefCell;

use rustpython_vm::builtins::{PyBoundMethod, PyFunction, PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::{clock, threads};
use crate::recorder::inspect::{self, builtin_text};

/// One pass through a loop's or a function's body.
const TURN: u64 = 60;
/// For each item that a built-in goes through, or compares.
const ITEM: f64 = 10.0;
/// For each item of a list that is copied or moved, and each character of a text.
const COPIED: f64 = 1.0;
const CHARACTER: f64 = 0.2;

/// Those that go through their arguments, and the methods that go through their own collection.
const OF_ARGUMENTS: &str = "Counter accumulate all any bytearray bytes copy deepcopy deque dict difference dumps extend \
    filter findall fromkeys frozenset fsum heapify intersection join list loads map max mean min nlargest nsmallest \
    print prod reduce repr set shuffle str sub sum tuple union update";
const OF_RECEIVER: &str =
    "copy count difference encode find lower replace reverse split splitlines union upper";

#[derive(Clone, Copy, Debug)]
pub enum Cost {
    Turn,
    /// Gives the callable, or one that also charges for the call.
    Call,
    /// Of making this value.
    Result,
    /// The left side of one of the operators that follow, each of which is charged for at its right side.
    Left,
    /// `in`.
    Searched,
    /// A comparison or `&`, which ends with the shorter side.
    Matched,
    /// `|`, `^` and `-`.
    Merged,
}

thread_local! {
    static LEFT: RefCell<Option<PyObjectRef>> = const { RefCell::new(None) };
}

pub fn charge(cost: Cost, value: PyObjectRef, vm: &VirtualMachine) -> PyResult {
    let time = match cost {
        Cost::Turn => return threads::share_time(clock::work(TURN), vm).map(|()| value),
        Cost::Call => return charging(value, vm),
        Cost::Result => size(&value, vm) * if value.downcastable::<PyStr>() { CHARACTER } else { COPIED },
        Cost::Left => {
            LEFT.replace(Some(value.clone()));
            0.0
        }
        Cost::Searched => search(&value, LEFT.take().as_deref(), vm),
        Cost::Matched => LEFT.take().map_or(0.0, |left| matching(&left, &value, vm)),
        Cost::Merged => going_through(&value, vm) + LEFT.take().map_or(0.0, |left| going_through(&left, vm)),
    };
    clock::work(time as u64);
    Ok(value)
}

/// In items, or a number's words. The user's own collections are charged for as their methods run.
fn size(object: &PyObject, vm: &VirtualMachine) -> f64 {
    if let Some(number) = object.downcast_ref::<PyInt>() {
        return (number.as_bigint().bits() / 64) as f64;
    }
    let native = object
        .class()
        .iter_base_chain()
        .find(|class| class.heaptype_ext.is_none() || &*class.name() == "deque");
    let length = native.and_then(|class| class.slots.as_sequence.length.load());
    let of_mapping = || native?.slots.as_mapping.length.load()?(object.mapping_unchecked(), vm).ok();
    length.and_then(|length| length(object.sequence_unchecked(), vm).ok()).or_else(of_mapping).unwrap_or(0)
        as f64
}

fn going_through(object: &PyObject, vm: &VirtualMachine) -> f64 {
    size(object, vm) * if object.downcastable::<PyStr>() { COPIED } else { ITEM }
}

/// Two lists are gone through up to their first difference.
fn matching(left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> f64 {
    let Some((left, right)) = left.downcast_ref::<PyList>().zip(right.downcast_ref::<PyList>()) else {
        return going_through(left, vm).min(going_through(right, vm));
    };
    let (left, right) = (left.borrow_vec(), right.borrow_vec());
    ITEM * left.iter().zip(right.iter()).take_while(|(a, b)| inspect::is_same(a, b, vm)).count() as f64
}

/// A list is gone through up to the item. A set, a dict and a range go straight to it.
fn search(collection: &PyObject, sought: Option<&PyObject>, vm: &VirtualMachine) -> f64 {
    let through = |items: &[PyObjectRef]| {
        let place =
            sought.and_then(|sought| items.iter().position(|item| inspect::is_same(item, sought, vm)));
        ITEM * place.unwrap_or(items.len()) as f64
    };
    match (collection.downcast_ref::<PyList>(), collection.downcast_ref::<PyTuple>()) {
        (Some(list), _) => through(&list.borrow_vec()),
        (_, Some(tuple)) => through(tuple.as_slice()),
        _ if collection.downcastable::<PyStr>() => CHARACTER * size(collection, vm),
        _ if matches!(&*collection.class().name(), "deque" | "dict_values") => going_through(collection, vm),
        _ => 2.0 * ITEM,
    }
}

fn cost_of_call(
    name: &str,
    receiver: Option<&PyObject>,
    arguments: &[PyObjectRef],
    vm: &VirtualMachine,
) -> f64 {
    let (first, is_among) =
        (arguments.first().map(|first| &**first), |names: &str| names.split(' ').any(|own| own == name));
    let sorting = |items: Option<&PyObject>| {
        items.map(|items| size(items, vm)).map_or(0.0, |n| ITEM * n * n.max(2.0).log2())
    };
    let own = match (name, receiver) {
        ("sorted" | "median", _) => sorting(first),
        ("sort", _) => sorting(receiver.or(first)),
        ("factorial", _) => {
            let n = first.and_then(|n| u32::try_from(n.downcast_ref::<PyInt>()?.as_bigint()).ok());
            n.map_or(0.0, |n| ITEM * f64::from(n) * f64::from(n).sqrt() / 4.0)
        }
        ("index" | "remove", Some(collection)) => search(collection, first, vm),
        ("pop" | "insert", Some(list)) if list.downcastable::<PyList>() => {
            let index =
                first.and_then(|index| isize::try_from(index.downcast_ref::<PyInt>()?.as_bigint()).ok());
            let moved = index
                .map_or(0.0, |index| if index < 0 { -index as f64 } else { size(list, vm) - index as f64 });
            CHARACTER * moved.max(0.0)
        }
        (_, Some(collection)) if is_among(OF_RECEIVER) => going_through(collection, vm),
        _ => 0.0,
    };
    // `max(a, b)` does not go through either.
    let goes_through = is_among(OF_ARGUMENTS) && !(matches!(name, "max" | "min") && arguments.len() > 1);
    own + arguments.iter().filter(|_| goes_through).map(|argument| going_through(argument, vm)).sum::<f64>()
}

fn charging(callee: PyObjectRef, vm: &VirtualMachine) -> PyResult {
    let is_method = callee.downcastable::<PyBoundMethod>();
    let function = if is_method { callee.get_attr("__func__", vm)? } else { callee.clone() };
    let is_native = callee.class().is(vm.ctx.types.builtin_function_or_method_type);
    let is_library = || vm.state.frozen.contains_key(builtin_text(&function, "__module__", vm).as_str());
    let is_class = callee.class().is(vm.ctx.types.type_type);
    let is_built_in =
        is_class && matches!(&*builtin_text(&callee, "__module__", vm), "builtins" | "itertools");
    if !(is_native || is_built_in || ((is_class || function.downcastable::<PyFunction>()) && is_library())) {
        return Ok(callee);
    }
    let name = builtin_text(&function, "__name__", vm);
    let is_special =
        matches!(&*name, "sorted" | "median" | "sort" | "factorial" | "index" | "remove" | "pop" | "insert");
    if !is_special && !OF_ARGUMENTS.split(' ').chain(OF_RECEIVER.split(' ')).any(|costly| costly == name) {
        return Ok(callee);
    }
    let receiver = is_native.then(|| callee.get_attr("__self__", vm)).transpose()?;
    let charged = vm.new_function("charged", move |arguments: FuncArgs, vm: &VirtualMachine| {
        clock::work(cost_of_call(&name, receiver.as_deref(), &arguments.args, vm) as u64);
        callee.call(arguments, vm)
    });
    Ok(charged.into())
}
