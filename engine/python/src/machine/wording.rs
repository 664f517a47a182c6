//! CPython's words for the common errors that RustPython words otherwise.

use rustpython_vm::builtins::{PyBaseException, PyStr};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{AsObject, Py, PyResult, VirtualMachine};

fn in_cpythons_words(message: &str) -> Option<String> {
    let between = |before, after| message.strip_prefix(before)?.strip_suffix(after);
    Some(if let Some(name) = between("local variable ", " referenced before assignment") {
        format!("cannot access local variable {name} where it is not associated with a value")
    } else if let Some(other) = between("Cannot add list and ", "") {
        format!("can only concatenate list (not \"{other}\") to list")
    } else if message == "maximum recursion depth exceeded " {
        message.trim_end().to_owned()
    } else if message.starts_with("exceptions must be classes or instances") {
        "exceptions must derive from BaseException".to_owned()
    } else {
        return None;
    })
}

/// Changes the exception itself, so that a program that prints it agrees with the traceback.
pub fn reword(error: &Py<PyBaseException>, vm: &VirtualMachine) {
    let is_builtin = error.class().heaptype_ext.is_none();
    let message = error.get_arg(0).filter(|_| is_builtin);
    if let Some(words) =
        message.and_then(|message| in_cpythons_words(message.downcast_ref::<PyStr>()?.to_str()?))
    {
        _ = error.as_object().set_attr("args", vm.new_tuple((words,)), vm);
    }
}

/// RustPython gives these two one message, which quotes a number as if it were a string.
pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let list = vm.ctx.types.list_type;
    for name in ["remove", "index"] {
        let stock = list.as_object().get_attr(name, vm)?;
        let method = vm.new_method(name, list, move |args: FuncArgs, vm: &VirtualMachine| {
            stock.call(args, vm).map_err(|error| {
                let is_absent =
                    error.class().is(vm.ctx.exceptions.value_error) && error.traceback().is_none();
                if is_absent { vm.new_value_error(format!("list.{name}(x): x not in list")) } else { error }
            })
        });
        list.set_attr(vm.ctx.intern_str(name), method.into());
    }
    Ok(())
}
