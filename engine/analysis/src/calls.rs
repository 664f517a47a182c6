//! The calls of a run, as a tree in the order in which they were made.

use std::collections::HashSet;

use blockwise_recording::program::ScopeKind;
use blockwise_recording::{Recording, StepKind};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallNode {
    /// Its `Call` or `Resume` step.
    pub step: u32,
    pub depth: u32,
    pub parent: Option<u32>,
    /// The place in the list after the last call that it led to.
    pub end: u32,
    /// Calls of one function with equal arguments are a group.
    pub group: u32,
    /// Its place in that group, from 1.
    pub ordinal: u32,
}

#[derive(Default)]
pub struct CallTree {
    pub calls: Vec<CallNode>,
    pub group_sizes: Vec<u32>,
}

/// Which calls hide those that they made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folding {
    pub rule: FoldRule,
    /// Those that the user has turned the other way.
    pub toggled: HashSet<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FoldRule {
    #[default]
    None,
    Repeats,
    All,
}

impl CallTree {
    pub fn of(recording: &Recording) -> Self {
        let (mut tree, mut groups) = (Self::default(), FxHashMap::default());
        tree.calls.reserve(recording.activations().len());
        // For each activation, the call that it is or lies in. A module or class body is none.
        let mut call_of: Vec<Option<u32>> = Vec::with_capacity(recording.activations().len());
        for activation in recording.activations() {
            let parent = activation.caller.and_then(|caller| call_of[caller as usize]);
            if recording.scope_of(activation.frame).kind != ScopeKind::Function {
                call_of.push(parent);
                continue;
            }
            let (step, index, new_group) =
                (activation.first, tree.calls.len() as u32, tree.group_sizes.len() as u32);
            let group = match recording.step(step as usize).kind {
                StepKind::Call => {
                    *groups.entry(recording.call_fingerprint(step as usize)).or_insert(new_group)
                }
                _ => new_group,
            };
            tree.group_sizes.extend((group == new_group).then_some(0));
            tree.group_sizes[group as usize] += 1;
            let depth = parent.map_or(0, |parent| tree.calls[parent as usize].depth + 1);
            tree.calls.push(CallNode {
                step,
                depth,
                parent,
                end: index + 1,
                group,
                ordinal: tree.group_sizes[group as usize],
            });
            call_of.push(Some(index));
        }
        for index in (0..tree.calls.len()).rev() {
            if let CallNode { parent: Some(parent), end, .. } = tree.calls[index] {
                tree.calls[parent as usize].end = tree.calls[parent as usize].end.max(end);
            }
        }
        tree
    }

    /// How many calls repeat an earlier one.
    pub fn repeats(&self) -> usize {
        self.calls.len() - self.group_sizes.len()
    }

    /// The innermost call under way at a step.
    pub fn at(&self, recording: &Recording, step: usize) -> Option<u32> {
        let found = recording
            .stack(step)
            .find_map(|activation| self.calls.binary_search_by_key(&activation.first, |call| call.step).ok());
        found.map(|index| index as u32)
    }

    pub fn is_folded(&self, index: u32, folding: &Folding) -> bool {
        let call = self.calls[index as usize];
        let by_rule =
            folding.rule == FoldRule::All || (folding.rule == FoldRule::Repeats && call.ordinal > 1);
        call.end > index + 1 && by_rule != (!folding.toggled.is_empty() && folding.toggled.contains(&index))
    }

    /// The calls that no fold hides.
    pub fn unfolded(&self, folding: &Folding) -> Vec<u32> {
        let exists = |&index: &u32| (index as usize) < self.calls.len();
        let next = |&index: &u32| {
            Some(if self.is_folded(index, folding) { self.calls[index as usize].end } else { index + 1 })
                .filter(exists)
        };
        std::iter::successors(Some(0).filter(exists), next).collect()
    }
}
