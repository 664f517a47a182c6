//! The class that programs get as `set`: the interpreter's own set, with CPython's order beside it.
//!
//! It is a subclass because the interpreter reads an exact `set` directly, in insertion order.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{PyDict, PyFrozenSet, PySet};
use rustpython_vm::common::wtf8::Wtf8Buf;
use rustpython_vm::function::{OptionalArg, PosArgs};
use rustpython_vm::protocol::{PyIterReturn, PyNumberMethods};
use rustpython_vm::recursion::ReprGuard;
use rustpython_vm::types::{
    AsNumber, Constructor, DefaultConstructor, Initializer, IterNext, Iterable, Representable, SelfIter,
};
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, pyclass,
};

use super::table::Table;
use super::{contains, elements, hash, is_set, length, own_hashes};

#[pyclass(module = false, name = "set", base = PySet, unhashable = true, traverse = "manual")]
#[derive(Debug)]
pub struct OrderedSet {
    members: PySet,
    /// None once it has held something whose order CPython does not fix.
    pub(super) table: RefCell<Option<Table>>,
}

// SAFETY: each reference that it owns is visited once at most.
unsafe impl rustpython_vm::object::Traverse for OrderedSet {
    fn traverse(&self, tracer: &mut rustpython_vm::object::TraverseFn<'_>) {
        self.members.traverse(tracer);
        if let Ok(Some(table)) = self.table.try_borrow().as_deref() {
            table.members().for_each(|(_, member)| tracer(member));
        }
    }
}

impl Default for OrderedSet {
    fn default() -> Self {
        Self { members: PySet::default(), table: RefCell::new(Some(Table::default())) }
    }
}

pub type SetRef = PyRef<OrderedSet>;

pub fn empty(vm: &VirtualMachine) -> SetRef {
    OrderedSet::default().into_ref(&vm.ctx)
}

pub fn collect(items: &PyObject, vm: &VirtualMachine) -> PyResult<SetRef> {
    let set = empty(vm);
    merge(&set, items, vm)?;
    Ok(set)
}

/// From one of the interpreter's own sets, with no further call of a member's `__hash__` or `__eq__`.
pub fn with_members_of(stock: &PyObject, vm: &VirtualMachine) -> PyResult<SetRef> {
    let copy: PyRef<PySet> = vm.call_method(stock, "copy", ())?.try_downcast(vm)?;
    let payload = std::ptr::from_ref::<PySet>(copy.payload()).addr();
    let object = PyObjectRef::from(copy).into_raw();
    // SAFETY: nothing else refers to the copy, which is left an empty set and then freed.
    let members = unsafe {
        let members = object.as_ptr().with_addr(payload).cast::<PySet>().replace(PySet::default());
        drop(PyObjectRef::from_raw(object));
        members
    };
    let table = elements(stock).into_iter().try_fold(Table::default(), |mut table, item| {
        table.insert(hash::fixed(&item, vm)?, item);
        Some(table)
    });
    Ok(OrderedSet { members, table: RefCell::new(table) }.into_ref(&vm.ctx))
}

fn members(set: &Py<OrderedSet>) -> &Py<PySet> {
    set.as_object().downcast_ref().expect("it is a subclass")
}

fn with_table(set: &Py<OrderedSet>, act: impl FnOnce(&mut Table)) {
    set.table.borrow_mut().as_mut().map(act);
}

fn for_each(
    items: &PyObject,
    vm: &VirtualMachine,
    mut act: impl FnMut(PyObjectRef) -> PyResult<()>,
) -> PyResult<()> {
    if is_set(items) {
        let all = elements(items);
        let hashes =
            items.downcast_ref::<OrderedSet>().and_then(|set| set.table.borrow().as_ref().map(Table::hashes));
        let mut hashes = hashes.into_iter().flatten();
        let act_on = |member: &PyObjectRef| {
            hashes.next().inspect(|&hash| own_hashes::restore(member, hash));
            act(member.clone())
        };
        return own_hashes::reusing(&all, vm, || all.iter().try_for_each(act_on));
    }
    let iterator = items.get_iter(vm)?;
    while let PyIterReturn::Return(item) = iterator.next(vm)? {
        act(item)?;
    }
    Ok(())
}

fn insert(set: &Py<OrderedSet>, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
    let before = length(set.as_object(), vm);
    own_hashes::watch(&item, vm);
    members(set).add(item.clone(), vm)?;
    if length(set.as_object(), vm) > before && set.table.borrow().is_some() {
        match hash::fixed(&item, vm) {
            Some(hash) => with_table(set, |table| table.insert(hash, item)),
            None => drop(set.table.take()),
        }
    }
    Ok(())
}

/// Returns whether it was there.
fn take_out(set: &Py<OrderedSet>, item: &PyObject, vm: &VirtualMachine) -> PyResult<bool> {
    let before = length(set.as_object(), vm);
    members(set).discard(item.to_owned(), vm)?;
    let removed = length(set.as_object(), vm) < before;
    if removed && let Some((slot, _member)) = slot_of_removed(set, item, vm) {
        with_table(set, |table| table.delete(slot));
    }
    Ok(removed)
}

/// Finds the member that was equal to `item`, with no further call of `__eq__`.
fn slot_of_removed(
    set: &Py<OrderedSet>,
    item: &PyObject,
    vm: &VirtualMachine,
) -> Option<(usize, PyObjectRef)> {
    let table = set.table.borrow();
    let table = table.as_ref()?;
    let mut alike = hash::fixed(item, vm).map(|hash| table.with_hash(hash)).unwrap_or_default();
    if let Some(at) = alike.iter().position(|(_, member)| alike.len() == 1 || member.is(item)) {
        return Some(alike.swap_remove(at));
    }
    let kept = FxHashSet::from_iter(members(set).elements().iter().map(AsObject::get_id));
    let gone = table.members().find(|(_, member)| !kept.contains(&member.get_id()));
    gone.map(|(slot, member)| (slot, member.clone()))
}

pub fn reserve(set: &Py<OrderedSet>, more: usize) {
    if more > 0 {
        with_table(set, |table| table.reserve(more));
    }
}

pub fn merge(set: &Py<OrderedSet>, items: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    if set.is(items) {
        return Ok(());
    }
    let size = if is_set(items) {
        length(items, vm)
    } else {
        items.downcast_ref_if_exact::<PyDict>(vm).map_or(0, |dict| dict.payload().__len__())
    };
    reserve(set, size);
    let mut adopted = false;
    if let Some(other) = super::table_of(items, vm).filter(|_| size > 0) {
        with_table(set, |table| adopted = table.adopt(&other));
    }
    for_each(items, vm, |item| if adopted { members(set).add(item, vm) } else { insert(set, item, vm) })?;
    // Members that have changed since they were added may now be equal.
    if adopted && length(set.as_object(), vm) != size {
        drop(set.table.take());
    }
    Ok(())
}

pub fn intersection(set: &PyObject, other: &PyObject, vm: &VirtualMachine) -> PyResult<SetRef> {
    if set.is(other) {
        return collect(set, vm);
    }
    let swaps = is_set(other) && length(other, vm) > length(set, vm);
    let (searched, walked) = if swaps { (other, set) } else { (set, other) };
    let result = empty(vm);
    for_each(walked, vm, |item| {
        own_hashes::watch(&item, vm);
        if !contains(searched, &item, vm)? {
            return Ok(());
        }
        own_hashes::reusing(std::slice::from_ref(&item), vm, || insert(&result, item.clone(), vm))
    })?;
    Ok(result)
}

pub fn difference(set: &PyObject, other: &PyObject, vm: &VirtualMachine) -> PyResult<SetRef> {
    let is_searchable = is_set(other) || other.class().is(vm.ctx.types.dict_type);
    if !is_searchable || length(set, vm) / 4 > other.length(vm)? {
        let result = collect(set, vm)?;
        subtract(&result, other, vm)?;
        return Ok(result);
    }
    let result = empty(vm);
    for_each(set, vm, |item| {
        if other.sequence_unchecked().contains(&item, vm)? { Ok(()) } else { insert(&result, item, vm) }
    })?;
    Ok(result)
}

pub fn subtract(set: &Py<OrderedSet>, other: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    if set.is(other) {
        OrderedSet::clear(set);
    }
    for_each(other, vm, |item| take_out(set, &item, vm).map(drop))?;
    with_table(set, Table::drop_deleted);
    Ok(())
}

pub fn toggle(set: &Py<OrderedSet>, other: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    if set.is(other) {
        OrderedSet::clear(set);
    }
    let is_distinct = is_set(other) || other.class().is(vm.ctx.types.dict_type);
    let distinct = if is_distinct { other.to_owned() } else { collect(other, vm)?.into() };
    for_each(&distinct, vm, |item| if take_out(set, &item, vm)? { Ok(()) } else { insert(set, item, vm) })
}

pub fn union(set: &PyObject, other: &PyObject, vm: &VirtualMachine) -> PyResult<SetRef> {
    let result = collect(set, vm)?;
    if !set.is(other) {
        merge(&result, other, vm)?;
    }
    Ok(result)
}

pub fn symmetric_difference(set: &PyObject, other: &PyObject, vm: &VirtualMachine) -> PyResult<SetRef> {
    let result = collect(other, vm)?;
    toggle(&result, set, vm)?;
    Ok(result)
}

fn keep_common(set: &Py<OrderedSet>, other: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    let common = intersection(set.as_object(), other, vm)?;
    members(set).clear();
    for_each(common.as_object(), vm, |item| members(set).add(item, vm))?;
    set.table.swap(&common.table);
    Ok(())
}

pub type Operation = fn(&PyObject, &PyObject, &VirtualMachine) -> PyResult<SetRef>;
type Update = fn(&Py<OrderedSet>, &PyObject, &VirtualMachine) -> PyResult<()>;

/// A method that takes any number of others: the first by `operation`, the rest by `update`.
pub fn fold(
    set: &PyObject,
    others: PosArgs,
    operation: Operation,
    update: Update,
    vm: &VirtualMachine,
) -> PyResult<SetRef> {
    let mut others = others.into_iter();
    let result = others.next().map_or_else(|| collect(set, vm), |first| operation(set, &first, vm))?;
    others.try_for_each(|other| update(&result, &other, vm))?;
    Ok(result)
}

pub const UNION: (Operation, Update) = (union, merge);
pub const INTERSECTION: (Operation, Update) = (intersection, keep_common);
pub const DIFFERENCE: (Operation, Update) = (difference, subtract);

/// `a op b`, whose result is frozen if `a` is.
pub fn operator(a: &PyObject, b: &PyObject, operation: Operation, vm: &VirtualMachine) -> PyResult {
    if !is_set(a) || !is_set(b) {
        return Ok(vm.ctx.not_implemented());
    }
    let result = operation(a, b, vm)?;
    if a.downcastable::<PyFrozenSet>() { super::frozen::freeze(&result, vm) } else { Ok(result.into()) }
}

fn in_place(a: &PyObject, b: &PyObject, update: Update, vm: &VirtualMachine) -> PyResult {
    match a.downcast_ref::<OrderedSet>() {
        Some(set) if is_set(b) => update(set, b, vm).map(|()| a.to_owned()),
        _ => Ok(vm.ctx.not_implemented()),
    }
}

#[pyclass(
    with(Constructor, Initializer, Iterable, AsNumber, Representable),
    flags(BASETYPE, _MATCH_SELF, HAS_WEAKREF)
)]
impl OrderedSet {
    #[pymethod]
    fn add(zelf: &Py<Self>, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        insert(zelf, item, vm)
    }

    #[pymethod]
    fn discard(zelf: &Py<Self>, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        take_out(zelf, &item, vm).map(drop)
    }

    #[pymethod]
    fn remove(zelf: &Py<Self>, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        if take_out(zelf, &item, vm)? { Ok(()) } else { Err(vm.new_key_error(item)) }
    }

    #[pymethod]
    fn pop(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        let next = zelf.table.borrow_mut().as_mut().and_then(Table::pop);
        let Some(item) = next else { return members(zelf).pop(vm) };
        let before = length(zelf.as_object(), vm);
        own_hashes::reusing(std::slice::from_ref(&item), vm, || members(zelf).discard(item.clone(), vm))?;
        if length(zelf.as_object(), vm) < before {
            return Ok(item);
        }
        // Its hash has changed since it was added, so it cannot be found.
        zelf.table.take();
        members(zelf).pop(vm)
    }

    #[pymethod]
    fn clear(zelf: &Py<Self>) {
        members(zelf).clear();
        zelf.table.replace(Some(Table::default()));
    }

    #[pymethod]
    fn copy(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<SetRef> {
        collect(zelf.as_object(), vm)
    }

    #[pymethod]
    fn union(zelf: &Py<Self>, others: PosArgs, vm: &VirtualMachine) -> PyResult<SetRef> {
        fold(zelf.as_object(), others, UNION.0, UNION.1, vm)
    }

    #[pymethod]
    fn intersection(zelf: &Py<Self>, others: PosArgs, vm: &VirtualMachine) -> PyResult<SetRef> {
        fold(zelf.as_object(), others, INTERSECTION.0, INTERSECTION.1, vm)
    }

    #[pymethod]
    fn difference(zelf: &Py<Self>, others: PosArgs, vm: &VirtualMachine) -> PyResult<SetRef> {
        fold(zelf.as_object(), others, DIFFERENCE.0, DIFFERENCE.1, vm)
    }

    #[pymethod]
    fn symmetric_difference(zelf: &Py<Self>, other: PyObjectRef, vm: &VirtualMachine) -> PyResult<SetRef> {
        symmetric_difference(zelf.as_object(), &other, vm)
    }

    #[pymethod]
    fn update(zelf: &Py<Self>, others: PosArgs, vm: &VirtualMachine) -> PyResult<()> {
        others.into_iter().try_for_each(|other| merge(zelf, &other, vm))
    }

    #[pymethod]
    fn intersection_update(zelf: &Py<Self>, others: PosArgs, vm: &VirtualMachine) -> PyResult<()> {
        others.into_iter().try_for_each(|other| keep_common(zelf, &other, vm))
    }

    #[pymethod]
    fn difference_update(zelf: &Py<Self>, others: PosArgs, vm: &VirtualMachine) -> PyResult<()> {
        others.into_iter().try_for_each(|other| subtract(zelf, &other, vm))
    }

    #[pymethod]
    fn symmetric_difference_update(zelf: &Py<Self>, other: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        toggle(zelf, &other, vm)
    }

    #[pymethod]
    fn __reduce__(
        zelf: &Py<Self>,
        vm: &VirtualMachine,
    ) -> PyResult<(PyObjectRef, (PyObjectRef,), PyObjectRef)> {
        let items = vm.ctx.new_list(elements(zelf.as_object())).into();
        Ok((zelf.class().to_owned().into(), (items,), vm.call_method(zelf.as_object(), "__getstate__", ())?))
    }
}

impl DefaultConstructor for OrderedSet {}

impl Initializer for OrderedSet {
    type Args = (OptionalArg,);

    fn init(zelf: &Py<Self>, (items,): Self::Args, vm: &VirtualMachine) -> PyResult<()> {
        Self::clear(zelf);
        items.into_option().map_or(Ok(()), |items| merge(zelf, &items, vm))
    }
}

impl AsNumber for OrderedSet {
    fn as_number() -> &'static PyNumberMethods {
        static METHODS: PyNumberMethods = PyNumberMethods {
            or: Some(|a, b, vm| operator(a, b, union, vm)),
            and: Some(|a, b, vm| operator(a, b, intersection, vm)),
            subtract: Some(|a, b, vm| operator(a, b, difference, vm)),
            xor: Some(|a, b, vm| operator(a, b, symmetric_difference, vm)),
            inplace_or: Some(|a, b, vm| in_place(a, b, merge, vm)),
            inplace_and: Some(|a, b, vm| in_place(a, b, keep_common, vm)),
            inplace_subtract: Some(|a, b, vm| in_place(a, b, subtract, vm)),
            inplace_xor: Some(|a, b, vm| in_place(a, b, toggle, vm)),
            ..PyNumberMethods::NOT_IMPLEMENTED
        };
        &METHODS
    }
}

impl Representable for OrderedSet {
    fn repr_wtf8(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<Wtf8Buf> {
        let name = zelf.class().name().to_string();
        let Some(_guard) = ReprGuard::enter(vm, zelf.as_object()) else {
            return Ok(format!("{name}(...)").into());
        };
        let list =
            vm.ctx.new_list(elements(zelf.as_object())).as_object().repr(vm)?.to_string_lossy().into_owned();
        Ok(Wtf8Buf::from(match &list[1..list.len() - 1] {
            "" => format!("{name}()"),
            items if zelf.class().is(Self::class(&vm.ctx)) => format!("{{{items}}}"),
            items => format!("{name}({{{items}}})"),
        }))
    }
}

impl Iterable for OrderedSet {
    fn iter(zelf: PyRef<Self>, vm: &VirtualMachine) -> PyResult {
        if zelf.table.borrow().is_none() {
            return <PySet as Iterable>::iter(members(&zelf).to_owned(), vm);
        }
        Ok(SetIterator {
            size: length(zelf.as_object(), vm),
            set: zelf,
            next: Cell::new(0),
            given: Cell::new(0),
        }
        .into_pyobject(vm))
    }
}

#[pyclass(module = false, name = "set_iterator")]
#[derive(Debug, PyPayload)]
pub struct SetIterator {
    set: SetRef,
    size: usize,
    next: Cell<usize>,
    given: Cell<usize>,
}

#[pyclass(with(IterNext, Iterable))]
impl SetIterator {
    #[pymethod]
    fn __length_hint__(zelf: &Py<Self>) -> usize {
        zelf.size - zelf.given.get()
    }
}

impl SelfIter for SetIterator {}

impl IterNext for SetIterator {
    fn next(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        if zelf.next.get() != usize::MAX && length(zelf.set.as_object(), vm) != zelf.size {
            return Err(vm.new_runtime_error("Set changed size during iteration"));
        }
        let found = zelf.set.table.borrow().as_ref().and_then(|table| table.next_from(zelf.next.get()));
        zelf.next.set(found.as_ref().map_or(usize::MAX, |(at, _)| at + 1));
        zelf.given.set(zelf.size.min(zelf.given.get() + 1));
        Ok(found.map_or(PyIterReturn::StopIteration(None), |(_, item)| PyIterReturn::Return(item)))
    }
}
