//! Logs what a statement changed: variables, stores into objects, and what library calls may have touched.

use blockwise_recording::log::{Event, Operand};
use blockwise_recording::program::ScopeKind;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::{Frame, Module, Recorder};
use crate::recorder::inspect::{self, Shape};
use crate::recorder::live_frame::LiveFrame;
use crate::recorder::store::{Store, refresh_updated};
use crate::recorder::touch::Touch;
use crate::recorder::variables::{Ledger, Name};

/// Below this weight, an unknown call is followed by a look at everything.
const LIGHT_HEAP: usize = 1000;

impl Recorder {
    pub fn storing(&mut self, object: &PyObject, vm: &VirtualMachine) {
        self.align(vm);
        if let Some(frame) = self.stack.last_mut() {
            frame.stores.push(Store { object: object.to_owned(), key: None, update: None });
        }
    }

    pub fn storing_key(&mut self, key: &PyObject) {
        self.last_store().into_iter().for_each(|store| store.key = Some(key.to_owned()));
    }

    pub fn updating(&mut self, field: Option<PyObjectRef>, extends: bool) {
        if let Some(store) = self.last_store() {
            store.update = field.map(|field| (field, extends));
        }
    }

    fn last_store(&mut self) -> Option<&mut Store> {
        self.stack.last_mut()?.stores.last_mut()
    }

    pub fn operand(&mut self, operand: Operand, value: &PyObject, vm: &VirtualMachine) {
        self.align(vm);
        let value = self.shadow.glimpse(value, vm);
        self.shadow.writer.write(&Event::Operand(operand, value));
    }

    pub(in crate::recorder) fn touched(&mut self, object: &PyObject, touch: Touch, vm: &VirtualMachine) {
        self.shadow.refresh(object, touch, vm);
        self.shadow.settle(vm);
    }

    pub(in crate::recorder) fn called_unknown(&mut self, given: &[PyObjectRef], vm: &VirtualMachine) {
        if self.shadow.weight() < LIGHT_HEAP {
            self.sweep(vm);
        } else {
            self.shadow.refresh_reachable(given, vm);
        }
    }

    pub(super) fn sweep(&mut self, vm: &VirtualMachine) {
        self.steps_since_sweep = 0;
        (0..self.modules.len()).for_each(|module| self.update_globals(module, vm));
        self.shadow.refresh_all(vm);
        if self.shadow.weight() >= LIGHT_HEAP {
            self.release_unreachable(vm);
        }
    }

    pub fn release_unreachable(&mut self, vm: &VirtualMachine) {
        let frames = self.stack.iter().chain(self.suspended.values());
        let variables = frames.flat_map(Frame::variables);
        let globals = self.modules.iter().flat_map(|module| &module.globals.variables);
        let held = variables.chain(globals).filter_map(|variable| variable.held.as_ref());
        self.shadow.collect(held.map(AsObject::get_id).collect(), vm);
    }

    /// Logs the top frame's changed variables and the objects that its last site stored into.
    pub(super) fn log_changes(&mut self, live: Option<LiveFrame<'_>>, vm: &VirtualMachine) {
        let Some(frame) = self.stack.last_mut() else { return };
        let scope = &self.scopes[frame.scope as usize];
        let mut ledger = Ledger { shadow: &mut self.shadow, declared: &mut self.variables, frame: frame.id };
        if let (Some(live), Some(offset), false) = (live, self.offset, frame.locals.is_empty()) {
            let slots = live.slots(offset);
            for (variable, &(slot, _)) in frame.locals.iter_mut().zip(scope.slots.iter().flatten()) {
                variable.update(slots[slot].as_deref(), &mut ledger, vm);
            }
        }
        let (mut imports_all, module) = (false, frame.module);
        if let Some(site) = frame.site.map(|site| &self.sites[site as usize]) {
            let Module { frame: globals_frame, globals, .. } = &mut self.modules[module];
            imports_all = site.imports_all;
            let local = |name: Name| {
                frame.locals.iter().find(|variable| std::ptr::eq(variable.name, name))?.held.clone()
            };
            let is_cell = |object: &PyObjectRef| object.class().is(vm.ctx.types.cell_type);
            match (scope.kind, &mut frame.class_body) {
                (ScopeKind::Function, _) => {
                    for cell in site.binds.iter().filter_map(|&name| local(name)).filter(is_cell) {
                        ledger.shadow.refresh(&cell, Touch::Whole, vm);
                    }
                }
                (ScopeKind::Class, None) => {}
                (_, class_body) => {
                    ledger.frame = if class_body.is_some() { frame.id } else { *globals_frame };
                    let namespace = class_body.as_mut().unwrap_or(globals);
                    site.binds
                        .iter()
                        .chain(&scope.fleeting)
                        .for_each(|name| namespace.update(name, &mut ledger, vm));
                }
            }
            ledger.frame = *globals_frame;
            site.binds_globals.iter().for_each(|name| globals.update(name, &mut ledger, vm));
            if let Some((name, extends)) = site.updates {
                let updated = match local(name) {
                    Some(cell) if is_cell(&cell) => {
                        inspect::items(&cell, Shape::Cell, 1, vm).and_then(|mut items| items.pop())
                    }
                    Some(object) => Some(object),
                    None => frame.class_body.as_ref().unwrap_or(globals).get(name, vm),
                };
                if let Some(updated) = updated.filter(|updated| inspect::scalar(updated, vm).is_none()) {
                    refresh_updated(&mut self.shadow, updated, extends, vm);
                }
            }
        }
        if !frame.stores.is_empty() {
            self.log_stores(vm);
        }
        if imports_all {
            self.adopt_variables(module, vm);
        }
        self.shadow.settle(vm);
    }

    fn log_stores(&mut self, vm: &VirtualMachine) {
        let Some(top) = self.stack.len().checked_sub(1) else { return };
        let mut stores = std::mem::take(&mut self.stack[top].stores);
        for store in stores.drain(..) {
            self.update_if_globals(&store.object, vm);
            store.log(&mut self.shadow, vm);
        }
        // The frame's next store needs no new room.
        self.stack[top].stores = stores;
    }
}
