//! Correctly rounded elementary functions. Desktop CPython uses the system's, which are correctly
//! rounded all but always; wasm's are not, and tests that compare floats with `==` see the last digit.

use rustpython_vm::builtins::{PyFloat, PyInt};
use rustpython_vm::{PyObject, PyResult, VirtualMachine};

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

/// Errors, edge cases and unusual arguments stay with the interpreter's own functions.
pub fn install(vm: &VirtualMachine) -> PyResult<()> {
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
