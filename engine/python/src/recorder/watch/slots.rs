//! The operators that change an object: assignment to an attribute or item, and `+=` with its like. A class's
//! slots for them are taken over when the recorder first meets one of its instances.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{PyDict, PyMemoryView, PyStr, PyType, PyTypeRef};
use rustpython_vm::function::{FuncArgs, PySetterValue};
use rustpython_vm::protocol::{BufferFlags, PyBuffer, PyMapping, PyNumberBinaryFunc, PySequence};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::methods::{is_full_deque, members, updated_keys};
use super::touched;
use crate::recorder::inspect::{Shape, builtin_text};
use crate::recorder::{self, touch::Touch};

type SetAttribute = fn(&PyObject, &Py<PyStr>, PySetterValue, &VirtualMachine) -> PyResult<()>;
type TakeBuffer = fn(&PyObject, BufferFlags, &VirtualMachine) -> PyResult<PyBuffer>;
type Call = fn(&PyObject, FuncArgs, &VirtualMachine) -> PyResult;
type SetKey = fn(PyMapping<'_>, &PyObject, Option<PyObjectRef>, &VirtualMachine) -> PyResult<()>;
type SetIndex = fn(PySequence<'_>, isize, Option<PyObjectRef>, &VirtualMachine) -> PyResult<()>;
type Concat = fn(PySequence<'_>, &PyObject, &VirtualMachine) -> PyResult;
type Repeat = fn(PySequence<'_>, isize, &VirtualMachine) -> PyResult;

/// What a class's slots held before.
#[derive(Default)]
struct Stock {
    /// Held so that its address is not reused.
    _class: Option<PyTypeRef>,
    set_attribute: Option<SetAttribute>,
    set_key: Option<SetKey>,
    set_index: Option<SetIndex>,
    concat: Option<Concat>,
    repeat: Option<Repeat>,
    /// `|=`, `-=`, `^=` and `&=`.
    combine: [Option<PyNumberBinaryFunc>; 4],
    buffer: Option<TakeBuffer>,
}

thread_local! {
    static STOCKS: RefCell<FxHashMap<usize, Stock>> = RefCell::default();
    /// The calls of `list.__setitem__`, and of `super().__setitem__`.
    static SPECIAL_METHOD_CALLS: Cell<[Option<Call>; 2]> = const { Cell::new([None; 2]) };
}

/// A subclass may have copied the slot from a base.
fn stock<F>(object: &PyObject, slot: impl Fn(&Stock) -> Option<F>) -> F {
    STOCKS.with_borrow(|stocks| {
        let of = |class: &Py<PyType>| slot(stocks.get(&class.get_id())?);
        let inherited = || object.class().mro.read().iter().find_map(|base| of(base));
        of(object.class()).or_else(inherited).expect("only a watched class has this slot")
    })
}

/// Evaluates to what the slot held, unless that was nothing or the twin.
macro_rules! take_over {
    ($slot:expr, $twin:expr, $kind:ty) => {{
        let twin: $kind = $twin;
        $slot.load().filter(|&stock| stock as usize != twin as usize).inspect(|_| $slot.store(Some(twin)))
    }};
}

pub fn watch_class(class: &Py<PyType>, shape: Shape) {
    let (slots, mut stock) = (&class.slots, Stock { _class: Some(class.to_owned()), ..Stock::default() });
    if STOCKS.with_borrow(|stocks| stocks.contains_key(&class.get_id())) {
        return;
    }
    if matches!(shape, Shape::Instance | Shape::Class) {
        stock.set_attribute = take_over!(slots.setattro, set_attribute, SetAttribute);
        // Code that has been made faster for this class would go past the slot.
        class.modified();
    } else {
        stock.set_key = take_over!(slots.as_mapping.ass_subscript, set_key, SetKey);
        stock.set_index = take_over!(slots.as_sequence.ass_item, set_index, SetIndex);
        stock.concat = take_over!(slots.as_sequence.inplace_concat, concat, Concat);
        stock.repeat = take_over!(slots.as_sequence.inplace_repeat, repeat, Repeat);
        stock.combine = [
            take_over!(slots.as_number.inplace_or, combine::<0>, PyNumberBinaryFunc),
            take_over!(slots.as_number.inplace_subtract, combine::<1>, PyNumberBinaryFunc),
            take_over!(slots.as_number.inplace_xor, combine::<2>, PyNumberBinaryFunc),
            take_over!(slots.as_number.inplace_and, combine::<3>, PyNumberBinaryFunc),
        ];
        // Whoever takes its buffer may write to it, as `readinto` does.
        stock.buffer = take_over!(
            slots.as_buffer,
            |object, flags, vm| {
                touched(object, Touch::Whole, vm);
                self::stock(object, |stock| stock.buffer)(object, flags, vm)
            },
            TakeBuffer
        );
    }
    STOCKS.with_borrow_mut(|stocks| stocks.insert(class.get_id(), stock));
}

/// A class's own `__setitem__` may do anything, and what it does is seen there.
fn is_native(object: &PyObject, method: &'static str, vm: &VirtualMachine) -> bool {
    let class = object.class();
    let is_wrapper = |method: PyObjectRef| method.class().is(vm.ctx.types.wrapper_descriptor_type);
    class.heaptype_ext.is_none() || class.get_attr(vm.ctx.intern_str(method)).is_some_and(is_wrapper)
}

fn set_attribute(
    object: &PyObject,
    name: &Py<PyStr>,
    value: PySetterValue,
    vm: &VirtualMachine,
) -> PyResult<()> {
    let result = stock(object, |stock| stock.set_attribute)(object, name, value, vm);
    recorder::with(|recorder| recorder.attribute_touched(object, vm));
    result
}

fn set_key(
    mapping: PyMapping<'_>,
    key: &PyObject,
    value: Option<PyObjectRef>,
    vm: &VirtualMachine,
) -> PyResult<()> {
    let (object, method) = (mapping.obj, if value.is_some() { "__setitem__" } else { "__delitem__" });
    stock(object, |stock| stock.set_key)(mapping, key, value.clone(), vm)?;
    if is_native(object, method, vm) {
        entry_touched(object, key.to_owned(), value, vm);
    }
    Ok(())
}

fn entry_touched(object: &PyObject, key: PyObjectRef, value: Option<PyObjectRef>, vm: &VirtualMachine) {
    if !object.downcastable::<PyMemoryView>() {
        touched(object, Touch::Entry(key, value), vm);
    } else if let Ok(viewed) = object.get_attr("obj", vm) {
        touched(&viewed, Touch::Whole, vm);
    }
}

fn set_index(
    sequence: PySequence<'_>,
    index: isize,
    value: Option<PyObjectRef>,
    vm: &VirtualMachine,
) -> PyResult<()> {
    stock(sequence.obj, |stock| stock.set_index)(sequence, index, value, vm)?;
    if is_native(sequence.obj, "__setitem__", vm) {
        touched(sequence.obj, Touch::Entry(vm.ctx.new_int(index).into(), None), vm);
    }
    Ok(())
}

fn concat(sequence: PySequence<'_>, other: &PyObject, vm: &VirtualMachine) -> PyResult {
    let result = stock(sequence.obj, |stock| stock.concat)(sequence, other, vm);
    touched(sequence.obj, if is_full_deque(sequence.obj, vm) { Touch::Whole } else { Touch::Tail }, vm);
    result
}

fn repeat(sequence: PySequence<'_>, times: isize, vm: &VirtualMachine) -> PyResult {
    let result = stock(sequence.obj, |stock| stock.repeat)(sequence, times, vm);
    touched(sequence.obj, Touch::Whole, vm);
    result
}

fn combine<const OPERATOR: usize>(object: &PyObject, other: &PyObject, vm: &VirtualMachine) -> PyResult {
    let result = stock(object, |stock| stock.combine[OPERATOR])(object, other, vm);
    let name = ["__ior__", "__isub__", "__ixor__", "__iand__"][OPERATOR];
    if recorder::follows(object) && is_native(object, name, vm) {
        let touch = match object.downcastable::<PyDict>() {
            _ if name == "__iand__" || object.is(other) => None,
            true => updated_keys(other, vm),
            false => members(other, vm).map(Touch::Keys),
        };
        touched(object, touch.unwrap_or(Touch::Whole), vm);
    }
    result
}

/// The operators can also be called by their names, which goes past the slots.
fn call_special_method<const IS_BOUND: bool>(
    method: &PyObject,
    arguments: FuncArgs,
    vm: &VirtualMachine,
) -> PyResult {
    let stock = SPECIAL_METHOD_CALLS.get()[usize::from(IS_BOUND)].expect("it was taken over");
    let name = builtin_text(method, "__name__", vm);
    let sets_attribute = matches!(&*name, "__setattr__" | "__delattr__" | "__set__" | "__delete__");
    let is_in_place = matches!(
        &*name,
        "__init__" | "__iadd__" | "__imul__" | "__ior__" | "__iand__" | "__isub__" | "__ixor__"
    );
    if !(sets_attribute || is_in_place || matches!(&*name, "__setitem__" | "__delitem__")) {
        return stock(method, arguments, vm);
    }
    let receiver = IS_BOUND.then(|| method.get_attr("__self__", vm)).transpose()?;
    let is_descriptors = matches!(&*name, "__set__" | "__delete__");
    let mut given = receiver.into_iter().chain(arguments.args.clone()).skip(usize::from(is_descriptors));
    let Some(object) = given.next() else { return stock(method, arguments, vm) };
    let result = with_stock_metaclasses(&object, || stock(method, arguments, vm));
    match given.next() {
        _ if sets_attribute => _ = recorder::with(|recorder| recorder.attribute_touched(&object, vm)),
        Some(key) if !is_in_place && result.is_ok() => entry_touched(&object, key, given.next(), vm),
        _ => touched(&object, Touch::Whole, vm),
    }
    result
}

/// `type.__setattr__` refuses a class whose metaclass has another native function in that slot.
fn with_stock_metaclasses(object: &PyObject, act: impl FnOnce() -> PyResult) -> PyResult {
    if !object.downcastable::<PyType>() {
        return act();
    }
    let is_watched = |class: &PyTypeRef| {
        class
            .slots
            .setattro
            .load()
            .is_some_and(|slot| slot as usize == set_attribute as SetAttribute as usize)
    };
    let watched = Vec::from_iter(object.class().mro.read().iter().filter(|class| is_watched(class)).cloned());
    let own = STOCKS.with_borrow(|stocks| {
        let of_metaclass = |class: &PyTypeRef| stocks.get(&class.get_id())?.set_attribute;
        watched.iter().rev().find_map(of_metaclass)
    });
    watched.iter().for_each(|class| class.slots.setattro.store(own));
    let result = act();
    watched.iter().for_each(|class| class.slots.setattro.store(Some(set_attribute)));
    result
}

pub(super) fn install(vm: &VirtualMachine) {
    let types = &vm.ctx.types;
    watch_class(types.memoryview_type, Shape::Sequence);
    // For a module's variables, which are in a dict that no variable need hold.
    watch_class(types.dict_type, Shape::Dict);
    types.wrapper_descriptor_type.slots.vectorcall.store(None);
    SPECIAL_METHOD_CALLS.set([
        take_over!(types.wrapper_descriptor_type.slots.call, call_special_method::<false>, Call),
        take_over!(types.method_wrapper_type.slots.call, call_special_method::<true>, Call),
    ]);
}
