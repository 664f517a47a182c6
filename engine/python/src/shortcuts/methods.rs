//! The methods that loops call most, on plain values. None means that the interpreter must do it.

use std::cell::Cell;

use rustpython_vm::builtins::{PyDict, PyStr};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

const NAMES: [&str; 5] = ["isalpha", "isdigit", "lower", "upper", "get"];

thread_local! {
    /// The addresses of those methods. A built-in class cannot be changed, so it keeps them alive.
    static METHODS: Cell<[usize; NAMES.len()]> = const { Cell::new([0; NAMES.len()]) };
}

pub fn install(vm: &VirtualMachine) {
    METHODS.set(NAMES.map(|name| {
        let class = if name == "get" { vm.ctx.types.dict_type } else { vm.ctx.types.str_type };
        class.get_attr(vm.ctx.intern_str(name)).map_or(0, |method| method.get_id())
    }));
}

#[inline(always)]
pub fn of_text(method: &PyObject, text: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let ([isalpha, isdigit, lower, upper, _], called) = (METHODS.get(), method.get_id());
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
    let [.., get] = METHODS.get();
    let dict = dict.downcast_ref_if_exact::<PyDict>(vm).filter(|_| method.get_id() == get)?;
    let found = dict.get_item_opt(key.downcast_ref_if_exact::<PyStr>(vm)?, vm).ok()?;
    Some(found.unwrap_or_else(|| default.to_owned()))
}
