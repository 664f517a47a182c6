//! A frame's variables as last logged.

use std::mem::ManuallyDrop;

use blockwise_recording::log::{Event, FrameId, Value, VariableId};
use rustpython_vm::builtins::{PyDictRef, PyStrInterned};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::shadow::Shadow;

pub type Name = &'static PyStrInterned;

pub struct Variable {
    pub name: Name,
    /// Given at its first binding, so that variables are listed in that order.
    id: Option<VariableId>,
    pub held: Option<PyObjectRef>,
}

/// Where bindings go.
pub struct Ledger<'a> {
    pub shadow: &'a mut Shadow,
    pub declared: &'a mut VariableId,
    pub frame: FrameId,
}

impl Variable {
    pub fn new(name: Name) -> Self {
        Self { name, id: None, held: None }
    }

    #[inline]
    pub fn update(&mut self, now: Option<&PyObject>, ledger: &mut Ledger<'_>, vm: &VirtualMachine) {
        if self.held.as_ref().map(AsObject::get_id) != now.map(AsObject::get_id) {
            self.rebind(now, ledger, vm);
        }
    }

    #[inline(never)]
    fn rebind(&mut self, now: Option<&PyObject>, ledger: &mut Ledger<'_>, vm: &VirtualMachine) {
        let value = now.map_or(Value::Unbound, |object| ledger.shadow.retain(object, vm));
        let variable = *self.id.get_or_insert_with(|| {
            let name = ledger.shadow.name(self.name);
            ledger.shadow.writer.write(&ManuallyDrop::new(Event::Variable { frame: ledger.frame, name }));
            *ledger.declared += 1;
            *ledger.declared - 1
        });
        // It owns nothing, and dropping an event is a call.
        ledger.shadow.writer.write(&ManuallyDrop::new(Event::Bind { variable, value }));
        if let Some(old) = std::mem::replace(&mut self.held, now.map(ToOwned::to_owned)) {
            ledger.shadow.release(old, vm);
        }
    }
}

/// The variables of a module or class body, which live in a dict and are looked at by name.
pub struct Namespace {
    pub dict: PyDictRef,
    pub variables: Vec<Variable>,
    places: rustc_hash::FxHashMap<usize, usize>,
}

impl Namespace {
    pub fn new(dict: PyDictRef) -> Self {
        Self { dict, variables: Vec::new(), places: Default::default() }
    }

    pub fn get(&self, name: Name, vm: &VirtualMachine) -> Option<PyObjectRef> {
        self.dict.inner_getitem_opt(name, vm).ok().flatten()
    }

    pub fn update(&mut self, name: Name, ledger: &mut Ledger<'_>, vm: &VirtualMachine) {
        let place = *self.places.entry(name.as_object().get_id()).or_insert_with(|| {
            self.variables.push(Variable::new(name));
            self.variables.len() - 1
        });
        let now = self.get(name, vm);
        self.variables[place].update(now.as_deref(), ledger, vm);
    }

    pub fn update_all(&mut self, ledger: &mut Ledger<'_>, vm: &VirtualMachine) {
        for place in 0..self.variables.len() {
            self.update(self.variables[place].name, ledger, vm);
        }
    }
}
