//! Correctly rounded elementary functions. Desktop CPython uses the system's, which are correctly
//! rounded all but always; wasm's are not, and tests that compare floats with `==` see the last digit.

use std::cell::Cell;

use rustpython_vm::builtins::{PyFloat, PyInt};
use rustpython_vm::protocol::PyNumberTernaryFunc;
use rustpython_vm::{AsObject, PyObject, PyResult, VirtualMachine};

type Exact = fn(&[f64]) -> Option<f64>;

fn unary(arguments: &[f64], function: fn(f64) -> f64) -> Option<f64> {
    if let [x] = *arguments { Some(function(x)) } else { None }
}

fn binary(arguments: &[f64], function: fn(f64, f64) -> f64) -> Option<f64> {
    if let [x, y] = *arguments { Some(function(x, y)) } else { None }
}

const FUNCTIONS: [(&str, Exact); 11] = [
    ("sin", |x| unary(x, pxfm::f_sin)),
    ("cos", |x| unary(x, pxfm::f_cos)),
    ("tan", |x| unary(x, pxfm::f_tan)),
    ("asin", |x| unary(x, pxfm::f_asin)),
    ("acos", |x| unary(x, pxfm::f_acos)),
    ("atan", |x| unary(x, pxfm::f_atan)),
    ("exp", |x| unary(x, pxfm::f_exp)),
    ("log2", |x| unary(x, pxfm::f_log2)),
    ("log", |x| unary(x, pxfm::f_log).or_else(|| binary(x, |x, base| pxfm::f_log(x) / pxfm::f_log(base)))),
    ("atan2", |x| binary(x, pxfm::f_atan2)),
    ("pow", |x| binary(x, pxfm::f_pow)),
];

fn plain_number(object: &PyObject) -> Option<f64> {
    match object.downcast_ref::<PyFloat>() {
        Some(number) => Some(number.to_f64()),
        None => i64::try_from(object.downcast_ref::<PyInt>()?.as_bigint()).ok().map(|number| number as f64),
    }
}

thread_local! {
    static POWER: Cell<Option<PyNumberTernaryFunc>> = const { Cell::new(None) };
}

/// The interpreter goes by sign bits, so it makes `(-0.0) ** 0.5` complex, and likewise for infinities.
fn power(a: &PyObject, b: &PyObject, modulus: &PyObject, vm: &VirtualMachine) -> PyResult {
    match (plain_number(a), plain_number(b)) {
        (Some(x), Some(y))
            if vm.is_none(modulus) && (x == 0.0 && y >= 0.0 || !x.is_finite() || !y.is_finite()) =>
        {
            Ok(vm.ctx.new_float(x.powf(y)).into())
        }
        (Some(_), Some(_)) => POWER.get().expect("it was taken over")(a, b, modulus, vm).map_err(|error| {
            let overflow = vm.ctx.exceptions.overflow_error;
            let as_c_has_it = vec![vm.new_pyobj(34), vm.new_pyobj("Numerical result out of range")];
            if error.class().is(overflow) {
                vm.new_exception(overflow.to_owned(), as_c_has_it)
            } else {
                error
            }
        }),
        _ => POWER.get().expect("it was taken over")(a, b, modulus, vm),
    }
}

/// Errors, edge cases and unusual arguments stay with the interpreter's own functions.
pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let operators = &vm.ctx.types.float_type.slots.as_number;
    POWER.set(operators.power.swap(Some(power)));
    operators.right_power.store(Some(power));
    let math = vm.import("math", 0)?;
    for (name, exact) in FUNCTIONS {
        let stock = math.get_attr(name, vm)?;
        let function = super::builtin("math", name, vm, move |args, vm| {
            let numbers: Option<Vec<f64>> = args.args.iter().map(|argument| plain_number(argument)).collect();
            match numbers
                .and_then(|numbers| exact(&numbers))
                .filter(|result| result.is_normal() && args.kwargs.is_empty())
            {
                Some(result) => Ok(vm.ctx.new_float(result).into()),
                None => stock.call(args, vm),
            }
        });
        math.set_attr(name, function?, vm)?;
    }
    Ok(())
}
