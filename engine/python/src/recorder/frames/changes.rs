//! Logs what a statement changed: its variables, and the objects that it has touched.

use blockwise_recording::log::{Event, Operand};
use blockwise_recording::program::ScopeKind;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::{Frame, Module, Recorder};
use crate::recorder::live_frame::LiveFrame;
use crate::recorder::touch::Touch;
use crate::recorder::variables::{Ledger, Name};

/// Below this weight, a sweep leaves cycles that no variable reaches.
const LIGHT_HEAP: usize = 1000;

impl Recorder {
    pub fn operand(&mut self, operand: Operand, value: &PyObject, vm: &VirtualMachine) {
        self.align(vm);
        let value = self.shadow.glimpse(value, vm);
        self.shadow.writer.write(&Event::Operand(operand, value));
    }

    pub fn references_to(&self, object: &PyObject) -> usize {
        self.shadow.references_to(object)
    }

    pub(in crate::recorder) fn follows(&self, object: &PyObject) -> bool {
        self.shadow.follows(object) || self.modules.iter().any(|module| module.globals.dict.is(object))
    }

    pub(in crate::recorder) fn touched(&mut self, object: &PyObject, touch: Touch, vm: &VirtualMachine) {
        if self.follows(object) {
            self.align_for_change(vm);
            self.update_if_globals(object, &touch, vm);
            self.shadow.touch(object, touch, vm);
        }
    }

    /// Not from a library's frame: an error may be on its way out of a module, which is for the next probe to log.
    fn align_for_change(&mut self, vm: &VirtualMachine) {
        let live = LiveFrame::current(vm);
        if !self.is_on_top(live) && live.is_some_and(|live| crate::recorder::is_recorded(live.code())) {
            self.align(vm);
        }
    }

    /// What a method such as `clear` lets go of must die before the statement goes on, if that can show.
    pub(in crate::recorder) fn called_on(&mut self, object: &PyObject, touch: Touch, vm: &VirtualMachine) {
        self.touched(object, touch, vm);
        if !self.shadow.keeps_orphans {
            self.shadow.settle(vm);
        }
    }

    pub(in crate::recorder) fn attribute_touched(&mut self, object: &PyObject, vm: &VirtualMachine) {
        self.align_for_change(vm);
        self.shadow.touch_fields(object);
    }

    pub(super) fn sweep(&mut self, vm: &VirtualMachine) {
        (self.steps_since_sweep, self.sweeps) = (0, self.sweeps + 1);
        (0..self.modules.len()).for_each(|module| self.update_globals(module, vm));
        self.shadow.refresh_all(vm);
        if self.shadow.weight() >= LIGHT_HEAP {
            self.release_unreachable(vm);
        }
    }

    pub fn release_unreachable(&mut self, vm: &VirtualMachine) {
        let variables = self.all_frames().flat_map(Frame::variables);
        let globals = self.modules.iter().flat_map(|module| &module.globals.variables);
        let held = variables.chain(globals).filter_map(|variable| variable.held.as_ref());
        self.shadow.collect(held.map(AsObject::get_id).collect(), vm);
    }

    /// Logs the top frame's changed variables, and the objects that wait to be compared.
    #[inline(always)]
    pub(super) fn log_changes(&mut self, live: Option<LiveFrame<'_>>, vm: &VirtualMachine) {
        let Some(frame) = self.stack.last_mut() else { return };
        let scope = &self.scopes[frame.scope as usize];
        if let (Some(live), Some(offset), Some(places)) = (live, self.offset, &scope.slots) {
            let mut ledger =
                Ledger { shadow: &mut self.shadow, declared: &mut self.variables, frame: frame.id };
            let slots = live.slots(offset);
            for (variable, &(slot, _)) in frame.locals.iter_mut().zip(places) {
                variable.update(slots[slot].as_deref(), &mut ledger, vm);
            }
        }
        let has_only_slots = scope.kind == ScopeKind::Function && !scope.has_cells;
        if frame
            .site
            .is_some_and(|site| !(has_only_slots && self.sites[site as usize].binds_globals.is_empty()))
        {
            self.log_names_bound(vm);
        }
        self.shadow.settle(vm);
    }

    /// Those that the top frame's last statement has bound in a cell or in a namespace.
    #[inline(never)]
    fn log_names_bound(&mut self, vm: &VirtualMachine) {
        let Some(frame @ &mut Frame { site: Some(site), module, .. }) = self.stack.last_mut() else { return };
        let (scope, site) = (&self.scopes[frame.scope as usize], &self.sites[site as usize]);
        let mut ledger = Ledger { shadow: &mut self.shadow, declared: &mut self.variables, frame: frame.id };
        let Module { frame: globals_frame, globals, .. } = &mut self.modules[module];
        let local =
            |name: Name| frame.locals.iter().find(|variable| std::ptr::eq(variable.name, name))?.held.clone();
        let is_cell = |object: &PyObjectRef| object.class().is(vm.ctx.types.cell_type);
        match (scope.kind, &mut frame.class_body) {
            (ScopeKind::Function, _) => {
                for cell in site.binds.iter().filter_map(|&name| local(name)).filter(is_cell) {
                    ledger.shadow.touch(&cell, Touch::Whole, vm);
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
        if site.imports_all {
            self.adopt_variables(module, vm);
        }
    }
}
