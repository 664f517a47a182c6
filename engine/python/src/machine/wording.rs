//! CPython's words for the common errors that RustPython words otherwise. An exception is changed when it is first
//! read, so a run that is not recorded has the same words.

use std::cell::{Cell, RefCell};

use rustpython_vm::builtins::{PyBaseException, PyBaseExceptionRef, PyStr, PyStrRef, PyType};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use crate::recorder::inspect::builtin_text;

type Vectorcall = fn(&PyObject, Vec<PyObjectRef>, usize, Option<&[PyObjectRef]>, &VirtualMachine) -> PyResult;
type Init = fn(&PyObject, FuncArgs, &VirtualMachine) -> PyResult<()>;

thread_local! {
    /// The `__init__` of each class whose messages are reworded.
    static INITS: Cell<[Option<Init>; 3]> = const { Cell::new([None; 3]) };
    /// Messages that the program gave to an error itself, and that happen to be in RustPython's words.
    static PROGRAMS_OWN: RefCell<Vec<PyObjectRef>> = const { RefCell::new(Vec::new()) };
    /// The calls of a built-in function, and of a built-in method.
    static CALLS: Cell<[Option<Vectorcall>; 2]> = const { Cell::new([None; 2]) };
}

const EXACT: [(&str, &str); 6] = [
    ("maximum recursion depth exceeded ", "maximum recursion depth exceeded"),
    ("sort expected 0 arguments, got 1", "sort() takes no positional arguments"),
    (
        "replace expected at least 2 arguments, got 1",
        "replace() takes at least 2 positional arguments (1 given)",
    ),
    ("sum expected at least 1 argument, got 0", "sum() takes at least 1 positional argument (0 given)"),
    ("get() got an unexpected keyword argument 'default'", "dict.get() takes no keyword arguments"),
    (
        "open() missing 1 required positional argument: 'file'",
        "open() missing required argument 'file' (pos 1)",
    ),
];

fn in_cpythons_words(message: &str) -> Option<String> {
    let between = |before, after| message.strip_prefix(before)?.strip_suffix(after);
    Some(if let Some(name) = between("local variable ", " referenced before assignment") {
        format!("cannot access local variable {name} where it is not associated with a value")
    } else if let Some(other) = between("Cannot add list and ", "") {
        format!("can only concatenate list (not \"{other}\") to list")
    } else if let Some(other) = between("can only concatenate tuple (not '", "') to tuple") {
        format!("can only concatenate tuple (not \"{other}\") to tuple")
    } else if let Some(other) = between(
        "sequence indices be integers or slices or classes that override __index__ operator, not '",
        "'",
    ) {
        format!("range indices must be integers or slices, not {other}")
    } else if let Some((wanted, found)) = wrong_type(message) {
        format!("must be {wanted}, not {found}")
    } else if message.starts_with("class ")
        && message.contains(" without an implementation for abstract method")
    {
        format!("Can't instantiate abstract {message}")
    } else if message.starts_with("exceptions must be classes or instances") {
        "exceptions must derive from BaseException".to_owned()
    } else {
        EXACT.iter().find(|(stock, _)| *stock == message)?.1.to_owned()
    })
}

fn wrong_type(message: &str) -> Option<(&str, &str)> {
    message.strip_prefix("Expected type '")?.strip_suffix("' found.")?.split_once("' but '")
}

/// Where the words depend on which built-in was called. `classes` are those of its first few arguments.
fn for_call(
    message: &str,
    callee: &PyObject,
    classes: &[PyObjectRef],
    vm: &VirtualMachine,
) -> Option<String> {
    let name = builtin_text(callee, "__name__", vm);
    if let Some((wanted, found)) = wrong_type(message) {
        let mut places = (0..classes.len()).filter(|&at| builtin_text(&classes[at], "__name__", vm) == found);
        // Of two arguments of that class, either may be the wrong one, unless both must be of the other.
        let at = places.next().filter(|_| name == "replace" || places.next().is_none() && name != "print");
        return Some(match (&*name, at) {
            ("split" | "rsplit", _) => format!("must be str or None, not {found}"),
            ("strip" | "lstrip" | "rstrip", _) => format!("{name} arg must be None or str"),
            (_, Some(at)) => format!("{name}() argument {} must be {wanted}, not {found}", at + 1),
            (_, None) => return None,
        });
    }
    if message == "argument to reversed() must be a sequence" {
        return Some(format!(
            "'{}' object is not reversible",
            builtin_text(classes.first()?, "__name__", vm)
        ));
    }
    let (expected, given) = message.strip_prefix(&name)?.strip_prefix(" expected ")?.split_once(", got ")?;
    let takes = match expected {
        _ if matches!(&*name, "sort" | "sorted") => return None,
        "0 arguments" if given != "0" => "no arguments",
        "1 argument" => "exactly one argument",
        _ => return None,
    };
    let module =
        Some(builtin_text(callee, "__module__", vm)).filter(|module| !matches!(&**module, "" | "builtins"));
    let prefix = module.map(|module| module + ".").unwrap_or_default();
    Some(format!("{prefix}{}() takes {takes} ({given} given)", builtin_text(callee, "__qualname__", vm)))
}

fn set_arguments(error: PyObjectRef, arguments: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
    let descriptor = vm.ctx.exceptions.base_exception_type.as_object().get_attr("args", vm)?;
    vm.call_method(&descriptor, "__set__", (error, arguments)).map(drop)
}

fn is_programs_own(message: &PyObject) -> bool {
    PROGRAMS_OWN.with_borrow(|own| own.iter().any(|text| text.is(message)))
}

fn spare(message: &PyObjectRef) {
    let words = message.downcast_ref::<PyStr>().and_then(|text| in_cpythons_words(text.to_str()?));
    if words.is_some() && !is_programs_own(message) {
        PROGRAMS_OWN.with_borrow_mut(|own| own.push(message.clone()));
    }
}

/// The interpreter makes its own errors without calling this.
fn init<const CLASS: usize>(error: &PyObject, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult<()> {
    arguments.args.first().inspect(|message| spare(message));
    INITS.get()[CLASS].expect("it was taken over")(error, arguments, vm)
}

fn assign_arguments(error: PyBaseExceptionRef, arguments: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
    set_arguments(error.clone().into(), arguments, vm)?;
    error.get_arg(0).inspect(spare);
    Ok(())
}

fn change(error: &Py<PyBaseException>, words: impl FnOnce(&str) -> Option<String>, vm: &VirtualMachine) {
    let message =
        error.get_arg(0).filter(|message| error.class().heaptype_ext.is_none() && !is_programs_own(message));
    if let Some(words) = message.and_then(|message| words(message.downcast_ref::<PyStr>()?.to_str()?)) {
        _ = set_arguments(error.to_owned().into(), vm.new_tuple((words,)).into(), vm);
    }
}

fn reworded_classes(vm: &VirtualMachine) -> [&'static Py<PyType>; 3] {
    let errors = &vm.ctx.exceptions;
    [errors.type_error, errors.recursion_error, errors.unbound_local_error]
}

pub fn reword(error: &Py<PyBaseException>, vm: &VirtualMachine) {
    if reworded_classes(vm).iter().any(|&class| error.class().is(class)) {
        change(error, in_cpythons_words, vm);
    }
}

fn repr(error: &PyObject, vm: &VirtualMachine) -> PyResult<PyStrRef> {
    error.downcast_ref().inspect(|error| reword(error, vm));
    let stock = vm.ctx.exceptions.base_exception_type.slots.repr.load();
    stock.expect("an exception can be shown")(error, vm)
}

fn call<const IS_METHOD: bool>(
    callee: &PyObject,
    arguments: Vec<PyObjectRef>,
    count: usize,
    names: Option<&[PyObjectRef]>,
    vm: &VirtualMachine,
) -> PyResult {
    let class_of =
        |at: usize| Some(arguments[..count].get(at + usize::from(IS_METHOD))?.class().to_owned().into());
    let (classes, stock): ([Option<PyObjectRef>; 2], _) =
        ([0, 1].map(class_of), CALLS.get()[usize::from(IS_METHOD)]);
    stock.expect("it was taken over")(callee, arguments, count, names, vm).inspect_err(|error| {
        if error.class().is(vm.ctx.exceptions.type_error) && error.traceback().is_none() {
            let classes = Vec::from_iter(classes.into_iter().flatten());
            change(error, |message| for_call(message, callee, &classes, vm), vm);
        }
    })
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    let (classes, types) = (reworded_classes(vm), &vm.ctx.types);
    let inits: [Init; 3] = [init::<0>, init::<1>, init::<2>];
    INITS.set([0, 1, 2].map(|at| classes[at].slots.init.swap(Some(inits[at]))));
    for class in classes {
        class.slots.repr.store(Some(repr));
        let stock = class.as_object().get_attr("__str__", vm)?;
        let show = move |error: PyBaseExceptionRef, vm: &VirtualMachine| {
            reword(&error, vm);
            stock.call((error,), vm)
        };
        class.set_attr(vm.ctx.names.__str__, vm.new_method("__str__", class, show).into());
        let get = |error: PyBaseExceptionRef, vm: &VirtualMachine| {
            reword(&error, vm);
            error.args()
        };
        class.set_attr(
            vm.ctx.intern_str("args"),
            vm.ctx.new_static_getset("args", class, get, assign_arguments).into(),
        );
    }
    CALLS.set([
        types.builtin_function_or_method_type.slots.vectorcall.swap(Some(call::<false>)),
        types.method_descriptor_type.slots.vectorcall.swap(Some(call::<true>)),
    ]);
    // RustPython gives these two one message, which quotes a number as if it were a string.
    let list = types.list_type;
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
