//! An assignment to, or deletion of, an attribute or item. It is logged once its statement is over.

use rustpython_vm::builtins::{PyDict, PyStr};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Shape};
use super::shadow::Shadow;
use super::touch::{self, Touch};

pub struct Store {
    pub object: PyObjectRef,
    pub key: Option<PyObjectRef>,
    /// For an augmented assignment: the attribute's name or None, and whether the operator is `+`.
    pub update: Option<(PyObjectRef, bool)>,
}

impl Store {
    pub fn log(self, shadow: &mut Shadow, vm: &VirtualMachine) {
        shadow.refresh(&self.object, self.key.clone().map_or(Touch::Whole, Touch::Key), vm);
        if shadow.is_library_instance(&self.object) {
            shadow.refresh_reachable(std::slice::from_ref(&self.object), vm);
        } else if let Some((field, extends)) = &self.update {
            match self.updated(field, shadow, vm) {
                Some(updated) => refresh_updated(shadow, updated, *extends, vm),
                None => shadow.refresh_reachable(std::slice::from_ref(&self.object), vm),
            }
        }
        shadow.drop_safely(self.object, vm);
        self.key.into_iter().for_each(|key| shadow.drop_safely(key, vm));
    }

    /// What an augmented assignment left in its place, if that can be read without the user's code.
    fn updated(&self, field: &PyObject, shadow: &Shadow, vm: &VirtualMachine) -> Option<PyObjectRef> {
        let shape = shadow.shape_of(&self.object)?;
        match (&self.key, shape) {
            (Some(index), Shape::List | Shape::Sequence) => {
                let at = touch::position(index, inspect::length(&self.object, shape, vm)?)?;
                inspect::item(&self.object, shape, at, vm)
            }
            (Some(key), _) if inspect::is_plain_key(key, vm) => {
                self.object.downcast_ref::<PyDict>()?.inner_getitem_opt(&**key, vm).ok()?
            }
            (None, Shape::Instance | Shape::Class) if field.downcastable::<PyStr>() => {
                let fields = inspect::items(&self.object, shape, usize::MAX, vm)?;
                fields
                    .chunks(2)
                    .find(|entry| inspect::is_same(&entry[0], field, vm))
                    .map(|entry| entry[1].clone())
            }
            _ => None,
        }
    }
}

pub fn refresh_updated(shadow: &mut Shadow, object: PyObjectRef, extends: bool, vm: &VirtualMachine) {
    if shadow.is_library_instance(&object) {
        return shadow.refresh_reachable(&[object], vm);
    }
    let only_grew = extends && object.class().is(vm.ctx.types.list_type);
    shadow.refresh(&object, if only_grew { Touch::Tail } else { Touch::Whole }, vm);
}
