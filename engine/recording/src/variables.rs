//! Each frame's variables, and their values at any time.

use super::{Binding, Recording};
use crate::log::{FrameId, Value, VariableId};
use crate::program::ScopeKind;

impl Recording {
    pub(super) fn variable(&self, frame: FrameId, name: &str) -> Option<VariableId> {
        self.variable_ids(frame).find(|&variable| self.variable_name(variable) == name)
    }

    pub fn value_of(&self, frame: FrameId, name: &str, time: usize) -> Value {
        self.variable(frame, name).map_or(Value::Unbound, |variable| self.value_at(variable, time))
    }

    /// A frame's bound variables at a time, in order of first binding.
    pub fn variables(&self, frame: FrameId, time: usize) -> impl Iterator<Item = (&str, Value)> {
        self.variable_ids(frame)
            .map(move |variable| (self.variable_name(variable), self.value_at(variable, time)))
            .filter(|(_, value)| *value != Value::Unbound)
    }

    /// Every variable that a frame ever binds, but for those that only name a definition.
    pub fn variable_names(&self, frame: FrameId) -> Vec<&str> {
        let is_data = |&variable: &VariableId| {
            let mut history =
                self.bindings_by_variable.get(variable).iter().map(|&index| self.bindings[index as usize]);
            history.any(|binding| {
                !self.names_definition(
                    self.variable_name(variable),
                    self.bound_value(binding),
                    self.steps.len(),
                )
            })
        };
        self.variable_ids(frame).filter(is_data).map(|variable| self.variable_name(variable)).collect()
    }

    pub(super) fn variable_ids(&self, frame: FrameId) -> impl Iterator<Item = VariableId> {
        // Appended tests may run in the entry point's globals.
        let owner =
            if self.scope_of(frame).kind == ScopeKind::Module { self.globals_of(frame) } else { frame };
        self.variables_by_frame.get(owner).iter().copied()
    }

    pub(super) fn variable_name(&self, variable: VariableId) -> &str {
        self.text(self.variables[variable as usize].name)
    }

    pub(super) fn value_at(&self, variable: VariableId, time: usize) -> Value {
        let bound =
            self.binding_at(variable, time).map_or(Value::Unbound, |binding| self.bound_value(binding));
        self.heap.through_cell(bound, time)
    }

    pub(super) fn bound_value(&self, binding: Binding) -> Value {
        self.heap.unpack(binding.value)
    }

    /// How often a variable has been bound by a time.
    pub(super) fn binding_count(&self, variable: VariableId, time: usize) -> usize {
        let history = self.bindings_by_variable.get(variable);
        history.partition_point(|&index| self.bindings[index as usize].time as usize <= time)
    }

    pub(super) fn binding_at(&self, variable: VariableId, time: usize) -> Option<Binding> {
        let latest = self.binding_count(variable, time).checked_sub(1)?;
        Some(self.bindings[self.bindings_by_variable.get(variable)[latest] as usize])
    }
}
