//! Text for values that have no parts to show, made without running any of the user's code.

use blockwise_project::text::clip_middle;
use rustpython_vm::builtins::{
    PyBaseException, PyBoundMethod, PyFloat, PyFunction, PyInt, PyModule, PyStr, PyType,
};
use rustpython_vm::common::wtf8::CodePoint;
use rustpython_vm::literal::escape::UnicodeEscape;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{builtin_text, is_enum, module_of, scalar, text_of};

/// Writing out a longer integer would cost more than computing it did.
const LONGEST_INT_BITS: u64 = 14_000;

/// Library classes whose `repr` is the best picture of them, and calls nothing of the user's.
const SHOWN_BY_REPR: [&str; 9] =
    ["datetime", "_pydatetime", "decimal", "_pydecimal", "fractions", "pathlib", "re", "uuid", "pytest"];
const BUILTINS_SHOWN_BY_REPR: [&str; 5] = ["bytes", "complex", "range", "ellipsis", "NotImplementedType"];

pub fn string_repr(text: &Py<PyStr>, longest: usize) -> String {
    let quoted = |text| UnicodeEscape::new_repr(text).str_repr().to_string().unwrap_or_default();
    let (whole, length) = (text.as_wtf8(), text.char_len());
    if length <= longest {
        return quoted(whole);
    }
    // From the ends, since indexing a text goes through all of it.
    let width = |point: CodePoint| point.len_wtf8();
    let head_end: usize = whole.code_points().take(longest / 2).map(width).sum();
    let tail_start = whole.len() - whole.code_points().rev().take(longest / 2).map(width).sum::<usize>();
    format!("{}...{}", quoted(&whole[..head_end]), quoted(&whole[tail_start..]))
}

/// The text for an object that has no parts to show.
pub fn label(object: &PyObject, longest: usize, vm: &VirtualMachine) -> String {
    let class = object.class();
    let class_name = class.name().to_string();
    let entry = |name: &str| object.dict()?.inner_getitem_opt(name, vm).ok()?.map(|value| text_of(&value));
    if is_enum(class) {
        return format!("{class_name}.{}", entry("_name_").unwrap_or_default());
    }
    if let Some(text) = object.downcast_ref::<PyStr>() {
        return string_repr(text, longest);
    }
    if let Some(number) = object.downcast_ref::<PyInt>().map(Py::as_bigint) {
        return match number.bits() {
            bits if bits > LONGEST_INT_BITS => {
                format!("<int of about {} digits>", (bits as f64 * 2f64.log10()).ceil())
            }
            _ => clip_middle(&number.to_string(), longest),
        };
    }
    if let Some(number) = object.downcast_ref::<PyFloat>() {
        return rustpython_vm::literal::float::to_string(number.to_f64());
    }
    if let Some(class) = object.downcast_ref::<PyType>() {
        return format!("<class '{}'>", class.name());
    }
    if let Some(error) = object.downcast_ref::<PyBaseException>() {
        let arguments: Vec<_> =
            error.args().as_slice().iter().map(|argument| part_label(argument, longest, vm)).collect();
        return format!("{class_name}({})", arguments.join(", "));
    }
    if object.downcastable::<PyModule>() {
        return format!("<module '{}'>", entry("__name__").unwrap_or_default());
    }
    if object.downcastable::<PyFunction>() {
        return format!("<function {}>", builtin_text(object, "__name__", vm));
    }
    if object.downcastable::<PyBoundMethod>() {
        return object
            .get_attr("__func__", vm)
            .map_or(class_name, |function| label(&function, longest, vm).replace("function", "method"));
    }
    let module = module_of(class, vm);
    let package = module.split('.').next().unwrap_or_default();
    let by_repr = SHOWN_BY_REPR.contains(&package)
        || (module == "builtins" && BUILTINS_SHOWN_BY_REPR.contains(&&*class_name));
    match (package, &*class_name) {
        ("builtins", "generator" | "coroutine" | "async_generator") => {
            format!("<{class_name} {}>", builtin_text(object, "__name__", vm))
        }
        ("builtins", "builtin_function_or_method") => {
            format!("<built-in function {}>", builtin_text(object, "__name__", vm))
        }
        ("functools", "_lru_cache_wrapper") => {
            format!("<function {}>", entry("__name__").unwrap_or_default())
        }
        ("typing", _) => format!("typing.{}", entry("_name").unwrap_or(class_name)),
        _ if by_repr && let Ok(repr) = object.repr(vm) => clip_middle(&repr.to_string_lossy(), longest),
        _ => format!("<{class_name} object>"),
    }
}

/// Never recurses, since an exception can be its own argument.
fn part_label(object: &PyObject, longest: usize, vm: &VirtualMachine) -> String {
    match scalar(object, vm) {
        Some(_) => object.repr(vm).map_or_else(|_| String::new(), |repr| repr.to_string_lossy().into_owned()),
        None => {
            object.downcast_ref::<PyStr>().map_or_else(|| "...".to_owned(), |text| string_repr(text, longest))
        }
    }
}

/// `Class: message`, as far as the message can be had without the user's `__str__` or `__repr__`.
pub fn exception_summary(error: &Py<PyBaseException>, vm: &VirtualMachine) -> String {
    let class = error.class();
    let is_native =
        class.get_attr(vm.ctx.names.__str__).is_some_and(|method| !method.downcastable::<PyFunction>());
    let is_text =
        |argument: &PyObjectRef| scalar(argument, vm).is_some() || argument.class().is(vm.ctx.types.str_type);
    let message = (is_native && error.args().as_slice().iter().all(is_text))
        .then(|| error.as_object().str(vm).ok())
        .flatten();
    match message.filter(|message| !message.is_empty()) {
        Some(message) => format!("{}: {}", class.name(), clip_middle(&message.to_string_lossy(), 200)),
        None => class.name().to_string(),
    }
}
