//! Looks at Python objects without running any of the user's code.

use blockwise_recording::log::{ObjectKind, Value};
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::descriptor::PyMemberDescriptor;
use rustpython_vm::builtins::{
    PyBaseException, PyByteArray, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyStr, PyTuple, PyType,
    PyTypeRef,
};
use rustpython_vm::protocol::PyIterReturn;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};

use super::turtles::{self, is_turtle};
use super::{keys, watch};
use crate::sets;

/// Strings up to this long are compared by content; longer ones are followed by identity.
const SHORT_STRING: usize = 64;
/// Library modules whose instances are worth opening.
const SHOWN_BY_FIELDS: [&str; 4] = ["collections", "queue", "types", "argparse"];

/// How to read an object's parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    List,
    Tuple,
    NamedTuple,
    /// A deque, bytearray or array, read through its built-in class.
    Sequence,
    Set,
    Dict,
    OrderedDict,
    /// A dict's keys or values.
    View,
    /// A dict's items.
    PairView,
    Instance,
    Class,
    Cell,
}

impl Shape {
    pub fn kind(self) -> ObjectKind {
        match self {
            Self::List | Self::Sequence | Self::View => ObjectKind::List,
            Self::Tuple => ObjectKind::Tuple,
            Self::Set => ObjectKind::Set,
            Self::Dict | Self::OrderedDict | Self::PairView => ObjectKind::Dict,
            Self::NamedTuple | Self::Instance => ObjectKind::Fields,
            Self::Class => ObjectKind::Class,
            Self::Cell => ObjectKind::Cell,
        }
    }
}

pub enum Scalar<'a> {
    Value(Value),
    ShortString(&'a Py<PyStr>),
}

/// Values too small to need an identity.
#[inline(always)]
pub fn scalar<'a>(object: &'a PyObject, vm: &VirtualMachine) -> Option<Scalar<'a>> {
    let (class, types) = (object.class(), &vm.ctx.types);
    let value = if class.is(types.int_type) {
        Value::Int(i64::try_from(object.downcast_ref::<PyInt>()?.as_bigint()).ok()?)
    } else if class.is(types.str_type) {
        return object
            .downcast_ref::<PyStr>()
            .filter(|text| text.byte_len() <= SHORT_STRING)
            .map(Scalar::ShortString);
    } else if class.is(types.float_type) {
        Value::Float(object.downcast_ref::<PyFloat>()?.to_f64())
    } else if class.is(types.bool_type) {
        Value::Bool(object.is(&vm.ctx.true_value))
    } else if vm.is_none(object) {
        Value::None
    } else {
        return None;
    };
    Some(Scalar::Value(value))
}

/// The same object, or scalars that no one could tell apart.
#[inline]
pub fn is_same(a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> bool {
    a.is(b) || (a.class().is(b.class()) && are_equal_scalars(a, b, vm))
}

#[inline(never)]
fn are_equal_scalars(a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> bool {
    match (scalar(a, vm), scalar(b, vm)) {
        (Some(Scalar::Value(Value::Float(a))), Some(Scalar::Value(Value::Float(b)))) => {
            a.to_bits() == b.to_bits()
        }
        (Some(Scalar::Value(a)), Some(Scalar::Value(b))) => a == b,
        (Some(Scalar::ShortString(a)), Some(Scalar::ShortString(b))) => a.as_bytes() == b.as_bytes(),
        _ => false,
    }
}

pub fn module_of(class: &Py<PyType>, vm: &VirtualMachine) -> String {
    class.__module__(vm).ok().map_or_else(String::new, |module| text_of(&module))
}

pub fn text_of(object: &PyObject) -> String {
    object.downcast_ref::<PyStr>().map_or_else(String::new, |text| text.to_string_lossy().into_owned())
}

/// An attribute that the interpreter itself provides, such as a function's `__name__`.
pub fn builtin_text(object: &PyObject, attribute: &'static str, vm: &VirtualMachine) -> String {
    object.get_attr(attribute, vm).map_or_else(|_| String::new(), |value| text_of(&value))
}

fn builtin_base(class: &Py<PyType>) -> &Py<PyType> {
    class
        .iter_base_chain()
        .find(|base| matches!(&*base.name(), "deque" | "bytearray" | "array" | "OrderedDict"))
        .unwrap_or(class)
}

#[derive(Clone)]
pub struct Inspector {
    user_modules: Vec<String>,
    classes: FxHashMap<usize, KnownClass>,
}

#[derive(Clone)]
struct KnownClass {
    /// Held so that its address is not reused.
    _class: PyTypeRef,
    shape: Option<Shape>,
}

impl Inspector {
    pub fn new() -> Self {
        Self { user_modules: vec!["__main__".to_owned()], classes: FxHashMap::default() }
    }

    pub fn note_user_module(&mut self, name: &str) {
        self.user_modules.push(name.to_owned());
    }

    fn is_users(&self, class: &Py<PyType>, vm: &VirtualMachine) -> bool {
        self.user_modules.contains(&module_of(class, vm))
    }

    /// None for objects shown by a [`super::label`].
    pub fn shape(&mut self, object: &PyObject, vm: &VirtualMachine) -> Option<Shape> {
        if let Some(class) = object.downcast_ref::<PyType>() {
            let shape = (self.is_users(class, vm) && !is_enum(class)).then_some(Shape::Class);
            return shape.inspect(|&shape| watch::watch_class(object.class(), shape));
        }
        let class = object.class();
        if let Some(known) = self.classes.get(&class.get_id()) {
            return known.shape;
        }
        let shape = self.shape_of_instance(object, vm).inspect(|&shape| watch::watch_class(class, shape));
        let known = KnownClass { _class: class.to_owned(), shape };
        self.classes.insert(class.get_id(), known);
        shape
    }

    fn shape_of_instance(&self, object: &PyObject, vm: &VirtualMachine) -> Option<Shape> {
        let class = object.class();
        let base = builtin_base(class);
        let is_library_base = !self.is_users(base, vm);
        Some(match &*base.name() {
            "deque" | "bytearray" | "array" if is_library_base => Shape::Sequence,
            "OrderedDict" if is_library_base => Shape::OrderedDict,
            "dict_keys" | "dict_values" if is_library_base => Shape::View,
            "dict_items" if is_library_base => Shape::PairView,
            _ if is_enum(class) => return None,
            _ if class.is(vm.ctx.types.cell_type) => Shape::Cell,
            _ if object.downcastable::<PyList>() => Shape::List,
            _ if object.downcastable::<PyTuple>() && class.has_attr(vm.ctx.intern_str("_fields")) => {
                Shape::NamedTuple
            }
            _ if object.downcastable::<PyTuple>() => Shape::Tuple,
            _ if object.downcastable::<PyDict>() => Shape::Dict,
            _ if object.downcastable::<PySet>() || object.downcastable::<PyFrozenSet>() => Shape::Set,
            _ if object.downcastable::<PyInt>()
                || object.downcastable::<PyFloat>()
                || object.downcastable::<PyStr>() =>
            {
                return None;
            }
            _ if object.downcastable::<PyBaseException>() => return None,
            _ if self.is_users(class, vm) || is_turtle(class) => Shape::Instance,
            _ if object.has_instance_dict() && SHOWN_BY_FIELDS.contains(&module_of(class, vm).as_str()) => {
                Shape::Instance
            }
            _ => return None,
        })
    }
}

pub fn is_enum(class: &Py<PyType>) -> bool {
    class.class().iter_base_chain().any(|metaclass| &*metaclass.name() == "EnumType")
}

/// The address of the dict that the object changes with.
pub fn underlying_dict(object: &PyObject, shape: Shape, vm: &VirtualMachine) -> Option<usize> {
    match shape {
        Shape::Instance => object.dict().map(|dict| dict.get_id()),
        Shape::View | Shape::PairView => {
            let held = object.get_attr("mapping", vm).ok()?.gc_get_referents();
            held.iter().find(|dict| dict.downcastable::<PyDict>()).map(AsObject::get_id)
        }
        _ => None,
    }
}

/// The number of entries, where that takes no reading.
pub fn length(object: &PyObject, shape: Shape, vm: &VirtualMachine) -> Option<usize> {
    match shape {
        Shape::List => Some(object.downcast_ref::<PyList>()?.borrow_vec().len()),
        Shape::Tuple => Some(object.downcast_ref::<PyTuple>()?.as_slice().len()),
        Shape::Dict | Shape::OrderedDict => Some(object.downcast_ref::<PyDict>()?.payload().__len__()),
        Shape::Set => Some(sets::length(object, vm)),
        Shape::View | Shape::PairView => object.length(vm).ok(),
        Shape::Sequence => {
            builtin_base(object.class()).slots.as_sequence.length.load()?(object.sequence_unchecked(), vm)
                .ok()
        }
        _ => None,
    }
}

pub fn item(object: &PyObject, shape: Shape, index: usize, vm: &VirtualMachine) -> Option<PyObjectRef> {
    match shape {
        Shape::List => object.downcast_ref::<PyList>()?.borrow_vec().get(index).cloned(),
        // Its class's own item slot gives bytes, not numbers.
        _ if let Some(bytes) = object.downcast_ref::<PyByteArray>() => {
            bytes.borrow_buf().get(index).map(|&byte| vm.ctx.new_int(byte).into())
        }
        _ => builtin_base(object.class()).slots.as_sequence.item.load()?(
            object.sequence_unchecked(),
            index as isize,
            vm,
        )
        .ok(),
    }
}

/// The items of the first `most` entries, laid out as [`ObjectKind`] says.
pub fn items(object: &PyObject, shape: Shape, most: usize, vm: &VirtualMachine) -> Option<Vec<PyObjectRef>> {
    let flatten = |pairs: Vec<(PyObjectRef, PyObjectRef)>| {
        Vec::from_iter(pairs.into_iter().map(<[_; 2]>::from)).into_flattened()
    };
    Some(match shape {
        Shape::List => object.downcast_ref::<PyList>()?.borrow_vec().iter().take(most).cloned().collect(),
        Shape::Tuple => object.downcast_ref::<PyTuple>()?.as_slice().iter().take(most).cloned().collect(),
        Shape::Sequence => (0..length(object, shape, vm)?.min(most))
            .filter_map(|index| item(object, shape, index, vm))
            .collect(),
        Shape::Set => sets::elements(object).into_iter().take(most).collect(),
        Shape::Dict => {
            let dict = object.downcast_ref::<PyDict>()?;
            let is_short = dict.payload().__len__() <= most;
            flatten(if is_short { dict.items_vec() } else { dict.into_iter().take(most).collect() })
        }
        Shape::View | Shape::PairView => {
            let all = object.get_iter(vm).ok()?.into_iter::<PyObjectRef>(vm).take(most).flatten();
            let parts = |pair: PyObjectRef| items(&pair, Shape::Tuple, 2, vm).unwrap_or_default();
            if shape == Shape::View { all.collect() } else { all.flat_map(parts).collect() }
        }
        Shape::OrderedDict => match ordered_pairs(object, most, vm) {
            Some(pairs) => flatten(pairs),
            None => items(object, Shape::Dict, most, vm)?,
        },
        Shape::NamedTuple => {
            let fields = object.class().get_attr(vm.ctx.intern_str("_fields"))?;
            let [names, values] = [&*fields, object].map(|tuple| items(tuple, Shape::Tuple, most, vm));
            flatten(names?.into_iter().zip(values?).collect())
        }
        Shape::Instance => flatten(fields(object, vm)),
        Shape::Class => {
            let mut entries = object.downcast_ref::<PyType>()?.attributes.entries();
            let is_data = |value: &PyObject| value.class().slots.descr_get.load().is_none();
            entries.retain(|(name, value)| {
                let name = text_of(name);
                is_data(value)
                    && !name.starts_with("__")
                    && !matches!(&*name, "_abc_impl" | "_fields" | "_field_defaults")
            });
            flatten(entries)
        }
        Shape::Cell => {
            object.gc_get_referents().into_iter().filter(|inner| !inner.is(object.class())).collect()
        }
    })
}

/// Walking an OrderedDict hashes its keys, so one with keys of the user's own is shown in insertion order.
fn ordered_pairs(
    object: &PyObject,
    most: usize,
    vm: &VirtualMachine,
) -> Option<Vec<(PyObjectRef, PyObjectRef)>> {
    let dict = object
        .downcast_ref::<PyDict>()
        .filter(|dict| dict.into_iter().all(|(key, _)| keys::is_plain(&key, vm)))?;
    let keys =
        builtin_base(object.class()).slots.iter.load()?(object.to_owned(), vm).ok()?.get_iter(vm).ok()?;
    let mut pairs = Vec::new();
    while let (true, Ok(PyIterReturn::Return(key))) = (pairs.len() < most, keys.next(vm)) {
        let value = dict.inner_getitem_opt(&*key, vm).ok()??;
        pairs.push((key, value));
    }
    Some(pairs)
}

fn fields(object: &PyObject, vm: &VirtualMachine) -> Vec<(PyObjectRef, PyObjectRef)> {
    let mut fields = Vec::new();
    let class = object.class();
    for base in
        class.iter_base_chain().filter(|base| base.heaptype_ext.is_some() && base.slots.member_count > 0)
    {
        for (name, member) in base.attributes.entries() {
            if member.downcastable::<PyMemberDescriptor>()
                && !text_of(&name).starts_with("__")
                && let Some(Ok(value)) = vm.call_get_descriptor(&member, object)
            {
                fields.push((name, value));
            }
        }
    }
    let mut attributes = object.dict().map(|dict| dict.items_vec()).unwrap_or_default();
    if is_turtle(class) {
        attributes = turtles::shown(attributes, vm);
    }
    attributes.retain(|(name, _)| name.downcastable::<PyStr>());
    if fields.is_empty() {
        return attributes;
    }
    fields.extend(attributes);
    fields
}
