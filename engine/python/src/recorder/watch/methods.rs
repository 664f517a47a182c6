//! The methods that change a built-in collection. Each gets a twin that also tells the recorder.

use rustpython_vm::builtins::descriptor::PyMethodDescriptor;
use rustpython_vm::builtins::{PyDict, PyInt, PyList, PyStr, PyTuple, PyType};
use rustpython_vm::function::{Callee, FuncArgs, PyMethodDef};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use crate::recorder::touch::Touch;
use crate::{recorder, sets};

/// Where a call has changed its receiver, from its first two arguments and its result.
type Effect = fn(&Call<'_>) -> Option<Touch>;

struct Call<'a> {
    receiver: &'a PyObject,
    first: Option<PyObjectRef>,
    has_more: bool,
    result: &'a PyObject,
    vm: &'a VirtualMachine,
}

const WHOLE: Effect = |_| None;

const OF_SEQUENCES: [(&str, Effect); 14] = [
    ("append", |call| Some(if is_full(call) { Touch::Shifted(-1) } else { Touch::Tail })),
    ("appendleft", |call| Some(if is_full(call) { Touch::Shifted(1) } else { Touch::Head })),
    ("extend", |call| (!is_full(call)).then_some(Touch::Tail)),
    ("extendleft", |call| (!is_full(call)).then_some(Touch::Head)),
    ("pop", |call| Some(call.first.clone().map_or(Touch::Tail, |index| Touch::Entry(index, None)))),
    ("popleft", |_| Some(Touch::Head)),
    ("insert", |call| Some(Touch::Entry(call.first.clone()?, None))),
    ("rotate", |call| {
        let turns = |turns: &PyObjectRef| isize::try_from(turns.downcast_ref::<PyInt>()?.as_bigint()).ok();
        call.first.as_ref().map_or(Some(1), turns).map(Touch::Shifted)
    }),
    ("remove", WHOLE),
    ("reverse", WHOLE),
    ("sort", WHOLE),
    ("clear", WHOLE),
    ("resize", WHOLE),
    ("byteswap", WHOLE),
];

const OF_ARRAYS: [(&str, Effect); 4] =
    [("frombytes", WHOLE), ("fromfile", WHOLE), ("fromlist", WHOLE), ("fromunicode", WHOLE)];

const OF_DICTS: [(&str, Effect); 7] = [
    ("pop", |call| Some(Touch::Entry(call.first.clone()?, None))),
    ("popitem", |call| {
        Some(Touch::Entry(call.result.downcast_ref::<PyTuple>()?.as_slice().first()?.clone(), None))
    }),
    ("setdefault", |call| Some(Touch::Entry(call.first.clone()?, Some(call.result.to_owned())))),
    ("__missing__", |call| Some(Touch::Entry(call.first.clone()?, Some(call.result.to_owned())))),
    ("update", |call| updated_keys(call.first.as_deref().filter(|_| !call.has_more)?, call.vm)),
    ("move_to_end", |call| Some(Touch::MovedToEnd(call.first.clone().filter(|_| !call.has_more)?))),
    ("clear", WHOLE),
];

const OF_SETS: [(&str, Effect); 9] = [
    ("add", |call| Some(Touch::Entry(call.first.clone()?, None))),
    ("discard", |call| Some(Touch::Entry(call.first.clone()?, None))),
    ("remove", |call| Some(Touch::Entry(call.first.clone()?, None))),
    ("pop", |call| Some(Touch::Entry(call.result.to_owned(), None))),
    ("update", given_members),
    ("difference_update", given_members),
    ("symmetric_difference_update", given_members),
    ("intersection_update", WHOLE),
    ("clear", WHOLE),
];

/// These change one entry, or else fail having changed nothing.
const ALL_OR_NOTHING: [&str; 8] =
    ["add", "append", "discard", "insert", "pop", "popitem", "popleft", "remove"];

fn given_members(call: &Call<'_>) -> Option<Touch> {
    members(call.first.as_deref().filter(|_| !call.has_more)?, call.vm).map(Touch::Keys)
}

/// What going through a built-in collection gives. None for anything that only the program may go through.
pub(super) fn members(items: &PyObject, vm: &VirtualMachine) -> Option<Vec<PyObjectRef>> {
    if let Some(list) = items.downcast_ref_if_exact::<PyList>(vm) {
        Some(list.borrow_vec().to_vec())
    } else if let Some(tuple) = items.downcast_ref_if_exact::<PyTuple>(vm) {
        Some(tuple.as_slice().to_vec())
    } else if let Some(dict) = items.downcast_ref_if_exact::<PyDict>(vm) {
        Some(dict.keys_vec())
    } else if items.downcast_ref_if_exact::<PyStr>(vm).is_some() || items.class().is(vm.ctx.types.range_type)
    {
        vm.extract_elements_with(items, Ok).ok()
    } else {
        (sets::is_set(items) && items.class().heaptype_ext.is_none()).then(|| sets::elements(items))
    }
}

/// Of `dict.update`, which takes a dict or pairs.
pub(super) fn updated_keys(given: &PyObject, vm: &VirtualMachine) -> Option<Touch> {
    let all = members(given, vm)?;
    let key_of = |pair: &PyObjectRef| members(pair, vm)?.into_iter().next();
    if given.downcastable::<PyDict>() { Some(all) } else { all.iter().map(key_of).collect() }.map(Touch::Keys)
}

fn is_full(call: &Call<'_>) -> bool {
    is_full_deque(call.receiver, call.vm)
}

/// Such a one may have let go of items at its other end.
pub(super) fn is_full_deque(object: &PyObject, vm: &VirtualMachine) -> bool {
    let is_full = || {
        let class = object.class().iter_base_chain().find(|base| &*base.name() == "deque")?;
        let most = vm.call_get_descriptor(&*class.get_attr(vm.ctx.intern_str("maxlen"))?, object)?.ok()?;
        let length = class.slots.as_sequence.length.load()?(object.sequence_unchecked(), vm).ok()?;
        Some(usize::try_from(most.downcast_ref::<PyInt>()?.as_bigint()) == Ok(length))
    };
    !object.downcastable::<PyList>() && is_full() == Some(true)
}

fn watch(class: &'static Py<PyType>, name: &'static str, effect: Effect, vm: &VirtualMachine) {
    let own = class.get_direct_attr(vm.ctx.intern_str(name));
    let Some(stock) = own.and_then(|own| own.downcast::<PyMethodDescriptor>().ok()) else { return };
    // The descriptor may own its function.
    let (stock, is_all_or_nothing) = (PyRef::leak(stock).method, ALL_OR_NOTHING.contains(&name));
    let twin = move |vm: &VirtualMachine, arguments: FuncArgs, callee: Callee| {
        let Some(receiver) = arguments.args.first().filter(|object| recorder::follows(object)).cloned()
        else {
            return (stock.func)(vm, arguments, callee);
        };
        let (first, has_more) =
            (arguments.args.get(1).cloned(), arguments.args.len() > 2 || !arguments.kwargs.is_empty());
        let result = (stock.func)(vm, arguments, callee);
        let touch = match &result {
            Ok(result) => effect(&Call { receiver: &receiver, first, has_more, result, vm }),
            Err(_) if is_all_or_nothing => return result,
            Err(_) => None,
        };
        recorder::with(|recorder| recorder.called_on(&receiver, touch.unwrap_or(Touch::Whole), vm));
        result
    };
    let method = Box::leak(Box::new(PyMethodDef { func: Box::leak(Box::new(twin)), ..*stock }));
    class.set_attr(vm.ctx.intern_str(name), method.build_method(&vm.ctx, class).into());
}

pub(super) fn install(vm: &VirtualMachine) -> PyResult<()> {
    let class = |module: &'static str, name: &'static str| -> PyResult<&'static Py<PyType>> {
        Ok(PyRef::leak(vm.import(module, 0)?.get_attr(name, vm)?.try_downcast(vm)?))
    };
    let (types, array) = (&vm.ctx.types, class("array", "array")?);
    let sequences = [types.list_type, types.bytearray_type, class("_collections", "deque")?, array];
    let dicts =
        [types.dict_type, class("_collections", "defaultdict")?, class("_collections", "OrderedDict")?];
    let sets = [types.set_type, class("builtins", "set")?];
    let all: [(&[_], &[_]); 4] =
        [(&sequences, &OF_SEQUENCES), (&[array], &OF_ARRAYS), (&dicts, &OF_DICTS), (&sets, &OF_SETS)];
    for (classes, methods) in all {
        for &class in classes {
            methods.iter().for_each(|&(name, effect)| watch(class, name, effect, vm));
        }
    }
    Ok(())
}
