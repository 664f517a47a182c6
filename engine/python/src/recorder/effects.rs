//! What a call into code that is not recorded may have changed, judged from the callee.

use std::cell::OnceCell;

use rustpython_vm::builtins::{PyBoundMethod, PyCode, PyDict, PyFunction, PyModule, PyTuple, PyType};
use rustpython_vm::class::PyClassImpl;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::Callable;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::inspect::{self, Shape, builtin_text};
use super::touch::Touch;
use super::variables::Name;
use crate::recorder;

const HARMLESS_MODULES: [&str; 14] = [
    "math",
    "cmath",
    "itertools",
    "re",
    "string",
    "copy",
    "json",
    "statistics",
    "time",
    "textwrap",
    "fractions",
    "decimal",
    "posixpath",
    "pprint",
];

/// Unless it is one of the few that can reach into their arguments, or into a namespace.
pub fn is_harmless_builtin(name: &str) -> bool {
    !matches!(name, "setattr" | "delattr" | "exec" | "eval") && crate::machine::is_builtin(name)
}

/// Methods that change nothing in any built-in class. A user's method of the same name records itself.
pub fn is_harmless_method(name: &str) -> bool {
    const OF_COLLECTIONS: &str = "count index copy keys values items most_common union intersection difference issubset issuperset isdisjoint";
    const OF_TEXT: &str = "join split rsplit splitlines strip lstrip rstrip lower upper title capitalize swapcase format \
        zfill find rfind startswith endswith isdigit isalpha isalnum isupper islower isspace";
    OF_COLLECTIONS.split(' ').chain(OF_TEXT.split(' ')).any(|harmless| harmless == name)
}

/// Interned once, since every watched call reads them.
struct Attributes {
    code: Name,
    function: Name,
    receiver: Name,
}

thread_local! {
    static ATTRIBUTES: OnceCell<Attributes> = const { OnceCell::new() };
}

fn attribute(object: &PyObject, which: fn(&Attributes) -> Name, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let intern = |name: &str| vm.ctx.intern_str(name);
    let all = || Attributes {
        code: intern("__code__"),
        function: intern("__func__"),
        receiver: intern("__self__"),
    };
    object.get_attr(ATTRIBUTES.with(|names| which(names.get_or_init(all))), vm).ok()
}

#[derive(Debug)]
enum Effect {
    /// A method of a collection, by name.
    OnReceiver(PyObjectRef, String),
    /// A function of `heapq`, `bisect` or `random`, by name.
    OnFirstArgument(String),
    /// Anything that the arguments or this receiver lead to.
    Unknown(Option<PyObjectRef>),
}

/// The callee itself if it records itself or changes nothing, so that recursion stays off the native stack.
pub fn watch(callee: PyObjectRef, vm: &VirtualMachine) -> PyObjectRef {
    match effect_of(&callee, vm) {
        Some(effect) => Watched { callee, effect }.into_pyobject(vm),
        None => callee,
    }
}

fn is_recorded(function: &PyObject, vm: &VirtualMachine) -> bool {
    let code =
        function.downcastable::<PyFunction>().then(|| attribute(function, |names| names.code, vm)).flatten();
    code.as_ref().and_then(|code| code.downcast_ref::<PyCode>()).is_some_and(recorder::is_recorded)
}

fn effect_of(callee: &PyObject, vm: &VirtualMachine) -> Option<Effect> {
    let class = callee.class();
    let is_native = class.is(vm.ctx.types.builtin_function_or_method_type);
    let (function, receiver) = if callee.downcastable::<PyBoundMethod>() {
        (attribute(callee, |names| names.function, vm)?, attribute(callee, |names| names.receiver, vm))
    } else if is_native {
        let receiver = attribute(callee, |names| names.receiver, vm);
        (
            callee.to_owned(),
            receiver.filter(|receiver| !vm.is_none(receiver) && !receiver.downcastable::<PyModule>()),
        )
    } else {
        (callee.to_owned(), None)
    };
    if is_recorded(&function, vm) || callee.downcastable::<PyType>() || !callee.is_callable() {
        return None;
    }
    if !is_native && !function.downcastable::<PyFunction>() {
        let calls_user = class.get_attr(vm.ctx.names.__call__).is_some_and(|method| is_recorded(&method, vm));
        return (!calls_user && &*class.name() != "_lru_cache_wrapper").then_some(Effect::Unknown(None));
    }
    let is_immutable =
        |item: &PyObjectRef| inspect::scalar(item, vm).is_some() || item.class().is(vm.ctx.types.str_type);
    if receiver.as_ref().is_some_and(is_immutable) {
        return None;
    }
    let name = function
        .get_attr(vm.ctx.names.__name__, vm)
        .map_or_else(|_| String::new(), |name| inspect::text_of(&name));
    if let Some(receiver) = &receiver {
        let shape = recorder::with(|recorder| recorder.shadow.shape_of(receiver)).flatten();
        if shape.is_some_and(|shape| shape != Shape::Instance) {
            return (name != "get").then(|| Effect::OnReceiver(receiver.clone(), name));
        }
    }
    let module = match &receiver {
        Some(receiver) if is_native => inspect::module_of(receiver.class(), vm),
        _ => builtin_text(&function, "__module__", vm),
    };
    match module.trim_start_matches('_') {
        "heapq" if name.starts_with("heap") => Some(Effect::OnFirstArgument(name)),
        "bisect" if name.starts_with("insort") => Some(Effect::OnFirstArgument(name)),
        "random" if name == "shuffle" => Some(Effect::OnFirstArgument(name)),
        "heapq" | "bisect" | "random" => None,
        // A method of a collection that is not being followed.
        "builtins" | "collections" if is_native && receiver.is_some() => None,
        "builtins" if is_harmless_builtin(&name) => None,
        module if HARMLESS_MODULES.contains(&module) => None,
        _ => Some(Effect::Unknown(receiver)),
    }
}

fn method_touch(
    receiver: &PyObject,
    name: &str,
    args: &FuncArgs,
    result: &PyObject,
    vm: &VirtualMachine,
) -> Option<Touch> {
    let first = || args.args.first().cloned();
    let is_keyed = receiver.downcastable::<PyDict>() || crate::sets::is_set(receiver);
    Some(match (name, is_keyed, args.args.len() + args.kwargs.len()) {
        ("append", false, _) | ("pop", false, 0) => Touch::Tail,
        ("extend", false, _) if receiver.class().is(vm.ctx.types.list_type) => Touch::Tail,
        ("appendleft" | "popleft", false, _) => Touch::Head,
        ("pop", true, 0) => Touch::Key(result.to_owned()),
        ("pop" | "insert", _, _) | ("setdefault" | "add" | "discard" | "remove", true, _) => {
            Touch::Key(first()?)
        }
        ("popitem", true, _) => Touch::Key(result.downcast_ref::<PyTuple>()?.as_slice().first()?.clone()),
        ("move_to_end", true, 1) => Touch::MovedToEnd(first()?),
        _ => return None,
    })
}

#[pyclass(module = false, name = "builtin_function_or_method")]
#[derive(Debug, PyPayload)]
struct Watched {
    callee: PyObjectRef,
    effect: Effect,
}

#[pyclass(with(Callable))]
impl Watched {}

impl Callable for Watched {
    type Args = FuncArgs;

    fn call(zelf: &Py<Self>, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let result = zelf.callee.call(args.clone(), vm);
        recorder::with(|recorder| match &zelf.effect {
            Effect::OnReceiver(receiver, name) => {
                let touch =
                    result.as_ref().ok().and_then(|result| method_touch(receiver, name, &args, result, vm));
                recorder.touched(receiver, touch.unwrap_or(Touch::Whole), vm);
            }
            Effect::OnFirstArgument(name) => {
                let touch = match name.trim_end_matches("_max") {
                    "heappush" if result.is_ok() => Touch::HeapPush,
                    "heappop" | "heapreplace" | "heappushpop" if result.is_ok() => Touch::HeapPop,
                    _ => Touch::Whole,
                };
                if let Some(first) = args.args.first() {
                    recorder.touched(first, touch, vm);
                }
            }
            Effect::Unknown(receiver) => {
                let given = args.args.iter().chain(args.kwargs.values()).chain(receiver);
                recorder.called_unknown(&given.cloned().collect::<Vec<_>>(), vm);
            }
        });
        crate::sets::adopt(result?, vm)
    }
}

/// Reading a missing key changes a defaultdict, and no syntax shows that.
fn watch_defaultdict(vm: &VirtualMachine) -> PyResult<()> {
    let class = vm.import("_collections", 0)?.get_attr("defaultdict", vm)?.try_downcast::<PyType>(vm)?;
    let class = rustpython_vm::PyRef::leak(class);
    class.set_attr(vm.ctx.intern_str("_create"), class.as_object().get_attr("__missing__", vm)?);
    let missing =
        vm.new_method("__missing__", class, |dict: PyObjectRef, key: PyObjectRef, vm: &VirtualMachine| {
            let value = vm.call_method(&dict, "_create", (key.clone(),));
            recorder::with(|recorder| recorder.touched(&dict, Touch::Key(key), vm));
            value
        });
    class.set_attr(vm.ctx.names.__missing__, missing.into());
    Ok(())
}

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    _ = Watched::make_static_type();
    watch_defaultdict(vm)
}
