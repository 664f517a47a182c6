//! Where the interpreter's integers fall short of CPython's: a quotient's sign, and lengths past 32 bits.

use std::cell::{Cell, OnceCell};

use rustpython_vm::builtins::{PyFloat, PyInt, PyRange, PyTypeRef};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::protocol::PyNumberBinaryFunc;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::New;

thread_local! {
    static DIVIDE: Cell<Option<PyNumberBinaryFunc>> = const { Cell::new(None) };
    /// Those of `range` and of `islice`.
    static NEW: Cell<[Option<New>; 2]> = const { Cell::new([None; 2]) };
    /// The stock `len`, and one that can measure any range.
    static LEN: OnceCell<[PyObjectRef; 2]> = const { OnceCell::new() };
}

/// `0 / -1` is `-0.0`.
fn divide(a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> PyResult {
    let quotient = DIVIDE.get().expect("it was taken over")(a, b, vm)?;
    let is_zero = quotient.downcast_ref::<PyFloat>().is_some_and(|quotient| quotient.to_f64() == 0.0);
    let is_negative = |number: &PyObject| {
        number.downcast_ref::<PyInt>().is_some_and(|number| *number.as_bigint() < 0.into())
    };
    Ok(if is_zero && is_negative(a) != is_negative(b) { vm.ctx.new_float(-0.0).into() } else { quotient })
}

fn is_wide(number: &PyObject) -> bool {
    number.downcast_ref::<PyInt>().is_some_and(|number| number.as_bigint().bits() > 30)
}

fn is_wide_range(object: &PyObject) -> bool {
    object
        .downcast_ref::<PyRange>()
        .is_some_and(|range| is_wide(range.start.as_object()) || is_wide(range.stop.as_object()))
}

/// The interpreter has a shortcut for the stock `len`, so that stays until a range calls for the other.
fn new_range(class: PyTypeRef, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
    let range = NEW.get()[0].expect("it was taken over")(class, arguments, vm)?;
    if is_wide_range(&range) {
        vm.builtins.set_attr("len", widened(vm.builtins.get_attr("len", vm)?), vm)?;
    }
    Ok(range)
}

/// Anything but the stock `len` is given back.
pub fn widened(function: PyObjectRef) -> PyObjectRef {
    LEN.with(|both| both.get().filter(|[stock, _]| stock.is(&function)).map(|[_, wide]| wide.clone()))
        .unwrap_or(function)
}

/// For a bound that no run can reach, such as `sys.maxsize`.
fn narrow<'a>(bounds: impl Iterator<Item = &'a mut PyObjectRef>, vm: &VirtualMachine) {
    let is_too_large = |bound: &PyObjectRef| {
        let bound = bound.downcast_ref::<PyInt>().and_then(|bound| i64::try_from(bound.as_bigint()).ok());
        bound.is_some_and(|bound| bound > isize::MAX as i64)
    };
    bounds.filter(|bound| is_too_large(bound)).for_each(|bound| *bound = vm.ctx.new_int(isize::MAX).into());
}

fn new_islice(class: PyTypeRef, mut arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
    narrow(arguments.args.iter_mut().skip(1), vm);
    NEW.get()[1].expect("it was taken over")(class, arguments, vm)
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let types = &vm.ctx.types;
    DIVIDE.set(types.int_type.slots.as_number.true_divide.load());
    for class in [types.int_type, types.bool_type] {
        class.slots.as_number.true_divide.store(Some(divide));
    }
    let islice: PyTypeRef = vm.import("itertools", 0)?.get_attr("islice", vm)?.try_downcast(vm)?;
    types.range_type.slots.vectorcall.store(None);
    NEW.set([types.range_type.slots.new.swap(Some(new_range)), islice.slots.new.swap(Some(new_islice))]);

    for name in ["split", "rsplit", "replace"] {
        let stock = types.str_type.as_object().get_attr(name, vm)?;
        let method =
            vm.new_method(name, types.str_type, move |mut arguments: FuncArgs, vm: &VirtualMachine| {
                narrow(arguments.args.iter_mut().chain(arguments.kwargs.values_mut()), vm);
                stock.call(arguments, vm)
            });
        types.str_type.set_attr(vm.ctx.intern_str(name), method.into());
    }

    let stock = vm.builtins.get_attr("len", vm)?;
    let wide = for_wide_ranges("builtins", "len", vm)?;
    LEN.with(|both| both.set([stock, wide]).ok());
    for name in ["bisect_left", "bisect_right"] {
        vm.import("_bisect", 0)?.set_attr(name, for_wide_ranges("_bisect", name, vm)?, vm)?;
    }
    Ok(())
}

/// A function's twin, which leaves a wide range to its namesake in `machine/_vm_ranges.py`.
fn for_wide_ranges(module: &'static str, name: &'static str, vm: &VirtualMachine) -> PyResult {
    let stock = vm.import(module, 0)?.get_attr(name, vm)?;
    super::builtin(module, name, vm, move |arguments, vm| match arguments.args.first() {
        Some(first) if is_wide_range(first) => super::function("_vm_ranges", name, vm)?.call(arguments, vm),
        _ => stock.call(arguments, vm),
    })
}
