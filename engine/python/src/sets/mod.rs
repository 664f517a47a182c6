//! Sets that iterate, print and pop as CPython's do. RustPython's keep insertion order, and
//! students' programs lean on CPython's order for numbers more often than they know.

mod frozen;
mod hash;
mod ordered;
pub mod own_hashes;
mod table;

use std::collections::VecDeque;

use ordered::{OrderedSet, SetIterator, SetRef, collect};
use rustpython_vm::builtins::{PyFrozenSet, PySet};
use rustpython_vm::class::{PyClassImpl, StaticType};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use crate::probe::SetDisplay;

pub fn is_set(object: &PyObject) -> bool {
    object.downcastable::<PySet>() || object.downcastable::<PyFrozenSet>()
}

/// A set's or frozenset's members in order, without running any Python.
pub fn elements(set: &PyObject) -> Vec<PyObjectRef> {
    let ordered =
        set.downcast_ref::<OrderedSet>().and_then(|set| Some(set.table.try_borrow().ok()?.as_ref()?.items()));
    ordered
        .or_else(|| set.downcast_ref::<PySet>().map(|set| set.elements()))
        .or_else(|| set.downcast_ref::<PyFrozenSet>().map(|set| set.elements()))
        .unwrap_or_default()
}

pub fn length(set: &PyObject, vm: &VirtualMachine) -> usize {
    let class = if set.downcastable::<PySet>() { vm.ctx.types.set_type } else { vm.ctx.types.frozenset_type };
    class
        .slots
        .as_sequence
        .length
        .load()
        .and_then(|length| length(set.sequence_unchecked(), vm).ok())
        .unwrap_or(0)
}

pub fn contains(set: &PyObject, item: &PyObject, vm: &VirtualMachine) -> PyResult<bool> {
    match set.downcast_ref::<PySet>() {
        Some(set) => set.contains(item, vm),
        None => set.try_downcast_ref::<PyFrozenSet>(vm)?.contains(item, vm),
    }
}

/// The slots of its first `most` members, from which [`changed_slots`] then counts. None if it keeps insertion order.
pub fn follow_slots(set: &PyObject, most: usize) -> Option<VecDeque<usize>> {
    Some(set.downcast_ref::<OrderedSet>()?.table.try_borrow_mut().ok()?.as_mut()?.follow(most))
}

/// Each with the member that it now holds. None if the members have all moved.
pub fn changed_slots(set: &PyObject) -> Option<Vec<(usize, Option<PyObjectRef>)>> {
    set.downcast_ref::<OrderedSet>()?.table.try_borrow_mut().ok()?.as_mut()?.take_changes()
}

fn table_of(set: &PyObject, vm: &VirtualMachine) -> Option<table::Table> {
    set.downcast_ref::<OrderedSet>()
        .map_or_else(|| frozen::table_of(set, vm), |set| set.table.borrow().clone())
}

pub fn from_display(display: SetDisplay, items: &PyObject, vm: &VirtualMachine) -> PyResult {
    let set = match display {
        SetDisplay::Computed => collect(items, vm),
        SetDisplay::Constant => collect(collect(items, vm)?.as_object(), vm),
        SetDisplay::Comprehension => ordered::with_members_of(items, vm),
    };
    set.map(Into::into)
}

/// `a op b` where either is a dict's keys or items.
fn view_operator(
    a: &PyObject,
    b: &PyObject,
    update: fn(&rustpython_vm::Py<OrderedSet>, &PyObject, &VirtualMachine) -> PyResult<()>,
    vm: &VirtualMachine,
) -> PyResult {
    // CPython builds the set from the dict itself, which sizes the table in one go.
    let result = ordered::empty(vm);
    if a.class().is(vm.ctx.types.dict_keys_type) {
        ordered::reserve(&result, a.length(vm)?);
    }
    ordered::merge(&result, a, vm)?;
    update(&result, b, vm)?;
    Ok(result.into())
}

fn view_intersection(a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> PyResult<SetRef> {
    let is_view = |object: &PyObject| {
        [vm.ctx.types.dict_keys_type, vm.ctx.types.dict_items_type]
            .iter()
            .any(|view| object.fast_isinstance(view))
    };
    let (view, other) = if is_view(a) { (a, b) } else { (b, a) };
    let view_is_smaller = (is_view(other) || is_set(other))
        && view.length(vm)? + usize::from(is_view(other)) <= other.length(vm)?;
    let (searched, walked) = if view_is_smaller { (other, view) } else { (view, other) };
    let mut common = Vec::new();
    for item in vm.extract_elements_with(walked, Ok)? {
        if searched.sequence_unchecked().contains(&item, vm)? {
            common.push(item);
        }
    }
    collect(vm.ctx.new_list(common).as_object(), vm)
}

/// A library's `{a, b}` is the interpreter's own set. `isinstance` also asks for `__class__`.
fn pass_stock_sets_for_ours(vm: &VirtualMachine) {
    let read = |_, class: PyObjectRef, vm: &VirtualMachine| {
        Ok(if class.is(vm.ctx.types.set_type) { OrderedSet::static_type().to_owned().into() } else { class })
    };
    crate::machine::wrap_attribute(vm.ctx.types.set_type, "__class__", read, |_| {}, vm);
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    _ = SetIterator::make_static_type();
    vm.builtins.set_attr("set", OrderedSet::make_static_type(), vm)?;
    pass_stock_sets_for_ours(vm);
    frozen::install(vm);
    for view in [vm.ctx.types.dict_keys_type, vm.ctx.types.dict_items_type] {
        let operators = &view.slots.as_number;
        for slot in [&operators.or, &operators.right_or] {
            slot.store(Some(|a, b, vm| view_operator(a, b, ordered::merge, vm)));
        }
        for slot in [&operators.subtract, &operators.right_subtract] {
            slot.store(Some(|a, b, vm| view_operator(a, b, ordered::subtract, vm)));
        }
        for slot in [&operators.xor, &operators.right_xor] {
            slot.store(Some(|a, b, vm| view_operator(a, b, ordered::toggle, vm)));
        }
        for slot in [&operators.and, &operators.right_and] {
            slot.store(Some(|a, b, vm| view_intersection(a, b, vm).map(Into::into)));
        }
    }
    hash::install(vm)
}
