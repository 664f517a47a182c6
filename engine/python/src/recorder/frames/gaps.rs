//! Stretches of a run that have no steps: earlier tests, and doctest's own work between two examples.

use std::rc::Rc;

use blockwise_recording::log::{Event, Value};
use blockwise_recording::program::{ScopeId, SiteId};
use rustpython_vm::VirtualMachine;

use super::Recorder;
use crate::recorder::live_frame::LiveFrame;

impl Recorder {
    /// Logs all that has changed so far, so that none of it is put down to the gap.
    pub(in crate::recorder) fn settle(&mut self, vm: &VirtualMachine) {
        if let Some(live) = self.align(vm) {
            self.log_changes(Some(live), vm);
        }
        self.sweep(vm);
    }

    /// `site` is in the running frame or, if none is recorded, in a scope that is there for this alone.
    pub(in crate::recorder) fn account_for_gap(&mut self, site: SiteId, vm: &VirtualMachine) {
        let (live, writer) = (self.align(vm), Rc::clone(&self.shadow.writer));
        let Some(globals) = self.modules.first().map(|module| module.frame) else { return };
        let mut steps = vec![Event::Site(site)];
        if live.is_none() {
            let scope = self.sites[site as usize].scope;
            steps.splice(..0, [Event::Frame { scope, globals }, Event::Call(self.frames)]);
        }
        let has_changed = writer.if_changed(steps, || {
            if live.is_some() {
                self.log_changes(live, vm);
            }
            (0..self.modules.len()).for_each(|module| self.update_declared_globals(module, vm));
            self.sweep(vm);
        });
        if has_changed && live.is_none() {
            self.frames += 1;
            self.log_step(&Event::Return(Value::None));
        }
    }

    /// A generator has ended in a gap, and another frame may come to have its address.
    pub(in crate::recorder) fn forget_frame(&mut self, vm: &VirtualMachine) {
        // Its variables stay tracked, since nothing may be logged now.
        LiveFrame::current(vm).and_then(|live| self.suspended.remove(&live.address()));
    }

    /// Takes the interpreter's running frame for the recorded one of this scope, or else starts that.
    pub fn rejoin(&mut self, scope: ScopeId, vm: &VirtualMachine) {
        let (Some(live), Some(frame)) =
            (LiveFrame::current(vm), self.stack.last_mut().filter(|frame| frame.scope == scope))
        else {
            return self.enter(scope, vm);
        };
        frame.address = live.address();
        self.log_changes(Some(live), vm);
    }
}
