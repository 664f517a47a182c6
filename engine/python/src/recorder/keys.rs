//! Finds a key's place in the copy of a large dict or set, without running the user's code.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{PyCode, PyDictRef, PyFunction, PyInt, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Shape};
use super::shadow::Copy;
use crate::sets;

/// How far into a key's parts is looked.
const DEEPEST: usize = 6;

/// Places shift as entries go, so each key has a ticket that does not.
pub struct KeyIndex {
    by_value: PyDictRef,
    /// For the keys that only the user's code can compare.
    by_address: FxHashMap<usize, usize>,
    tickets: VecDeque<usize>,
    next_ticket: usize,
}

impl KeyIndex {
    pub fn new(copy: &Copy, vm: &VirtualMachine) -> Option<Self> {
        let (by_address, tickets, next_ticket) = Default::default();
        let mut index = Self { by_value: vm.ctx.new_dict(), by_address, tickets, next_ticket };
        copy.items.iter().step_by(copy.shape.kind().stride()).try_for_each(|key| index.push(key, vm))?;
        Some(index)
    }

    pub fn has_only_plain_keys(&self) -> bool {
        self.by_address.is_empty()
    }

    pub fn push(&mut self, key: &PyObject, vm: &VirtualMachine) -> Option<()> {
        if is_plain(key, vm) {
            self.by_value.inner_setitem(key, vm.ctx.new_int(self.next_ticket).into(), vm).ok()?;
        } else {
            self.by_address.insert(key.get_id(), self.next_ticket);
        }
        self.tickets.push_back(self.next_ticket);
        self.next_ticket += 1;
        Some(())
    }

    pub fn place(&self, key: &PyObject, vm: &VirtualMachine) -> Option<usize> {
        let by_value = || {
            let ticket =
                self.by_value.inner_getitem_opt(Some(key).filter(|key| is_plain(key, vm))?, vm).ok()??;
            usize::try_from(ticket.downcast_ref::<PyInt>()?.as_bigint()).ok()
        };
        self.tickets.binary_search(&self.by_address.get(&key.get_id()).copied().or_else(by_value)?).ok()
    }

    pub fn remove(&mut self, key: &PyObject, place: usize, vm: &VirtualMachine) -> Option<()> {
        self.tickets.remove(place);
        self.by_address.remove(&key.get_id()).map(drop).or_else(|| self.by_value.del_item(key, vm).ok())
    }
}

/// Whether hashing and comparing it runs none of the user's code.
pub fn is_plain(key: &PyObject, vm: &VirtualMachine) -> bool {
    is_plain_within(key, DEEPEST, vm)
}

fn is_plain_within(key: &PyObject, depth: usize, vm: &VirtualMachine) -> bool {
    let (class, types) = (key.class(), &vm.ctx.types);
    let are_plain =
        |parts: &[PyObjectRef]| depth > 0 && parts.iter().all(|part| is_plain_within(part, depth - 1, vm));
    let simple = [types.int_type, types.str_type, types.float_type, types.bool_type, types.bytes_type];
    if simple.iter().any(|simple| class.is(*simple)) || vm.is_none(key) {
        return true;
    }
    if let Some(tuple) = key.downcast_ref_if_exact::<PyTuple>(vm) {
        return are_plain(tuple.as_slice());
    }
    let names = &vm.ctx.names;
    let methods =
        [names.__hash__, names.__eq__].map(|name| (class.get_attr(name), types.object_type.get_attr(name)));
    if methods
        .iter()
        .all(|(own, base)| own.as_ref().zip(base.as_ref()).is_some_and(|(own, base)| own.is(base)))
    {
        return true;
    }
    let is_users = |method: &PyObjectRef| {
        let code =
            method.downcastable::<PyFunction>().then(|| method.get_attr("__code__", vm).ok()).flatten();
        code.is_some_and(|code| code.downcast_ref::<PyCode>().is_some_and(super::is_recorded))
    };
    // Those of a data class or a named tuple go by its parts.
    let parts = match key.downcast_ref::<PyTuple>() {
        _ if methods.iter().any(|(own, _)| own.as_ref().is_none_or(is_users)) => return false,
        _ if class.get_attr(names.__getattribute__).as_ref().is_some_and(is_users) => return false,
        _ if inspect::is_enum(class) => return true,
        Some(tuple) => tuple.as_slice().to_vec(),
        None if sets::is_set(key) => sets::elements(key),
        None => inspect::items(key, Shape::Instance, usize::MAX, vm).unwrap_or_default(),
    };
    are_plain(&parts)
}
