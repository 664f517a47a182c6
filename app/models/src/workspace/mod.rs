//! What is being edited: one of the user's drafts or, kept apart from those, a link.

#[cfg(test)]
mod tests;

use blockwise_analysis::notes::Note;
use blockwise_project::task::{Task, TaskKind};
use blockwise_project::text::count;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::label::{Kind, Label, Stamp};

use crate::draft::{self, Draft, LinkEdits};
use crate::saving::DraftWrite;
use crate::sources::Breakpoints;

pub struct Workspace {
    draft: Draft,
    link: Option<String>,
    opened: u32,
    applied: Option<Applied>,
    pub breakpoints: Breakpoints,
    /// The id to go on under, should another tab have this draft.
    spare_id: String,
    /// The draft to go back to from a link.
    set_aside: Draft,
    new_id: fn() -> String,
}

/// The latest Apply, with what it takes to undo it.
#[derive(Clone, Debug, PartialEq)]
pub struct Applied {
    before: String,
    kind_before: TaskKind,
    after: String,
}

/// How the task in the editor stands to a candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    IsApplied,
    Applies,
    WouldReplaceEdits,
}

/// What a write that has ended means for the draft that is open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    OtherDraft,
    InPlace,
    /// Another tab has the draft, so this one goes on as a copy.
    AsCopy,
}

impl Fit {
    /// `original` is the program that the candidate was made from.
    pub fn of(task: &Task, applied: Option<&Applied>, original: &str, candidate: &str) -> Self {
        if task.code == candidate {
            Self::IsApplied
        } else if task.code == original || applied.is_some_and(|applied| applied.after == task.code) {
            Self::Applies
        } else {
            Self::WouldReplaceEdits
        }
    }
}

impl Workspace {
    pub fn new(draft: Draft, new_id: fn() -> String) -> Self {
        Self {
            draft,
            link: None,
            opened: 1,
            applied: None,
            breakpoints: Breakpoints::default(),
            spare_id: new_id(),
            set_aside: Draft::default(),
            new_id,
        }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// The fragment of the link that is open, if the task came from one.
    pub fn link(&self) -> &Option<String> {
        &self.link
    }

    /// How many tasks have been opened.
    pub fn opened(&self) -> u32 {
        self.opened
    }

    pub fn applied(&self) -> &Option<Applied> {
        &self.applied
    }

    pub fn set_aside(&self) -> &Draft {
        &self.set_aside
    }

    /// Returns whether anything changed.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Task)) -> bool {
        let mut task = self.draft.task.clone();
        edit(&mut task);
        draft::drop_what_is_left_of_the_example(&mut task);
        self.breakpoints.follow_edit(&self.draft.task, &task);
        std::mem::replace(&mut self.draft.task, task) != self.draft.task
    }

    pub fn notes_mut(&mut self) -> &mut Vec<Note> {
        &mut self.draft.notes
    }

    pub fn rename(&mut self, name: String) {
        self.draft.label.name = name;
    }

    /// Returns whether anything changed.
    pub fn apply(&mut self, code: String) -> bool {
        let task = &self.draft.task;
        self.applied =
            Some(Applied { before: task.code.clone(), kind_before: task.kind, after: code.clone() });
        // From here on there is a program, which is to be repaired and not written again.
        self.edit(|task| (task.code, task.kind) = (code, TaskKind::Repair))
    }

    /// Returns whether anything changed.
    pub fn undo_apply(&mut self) -> bool {
        let Some(applied) = self.applied.take() else { return false };
        self.edit(|task| (task.code, task.kind) = (applied.before, applied.kind_before))
    }

    /// Drops what was about the task before this one.
    pub fn forget_task(&mut self) {
        (self.applied, self.breakpoints) = Default::default();
    }

    pub fn open_draft(&mut self, mut draft: Draft) {
        draft.label.kind = Kind::Draft;
        self.open(draft, None);
    }

    /// Goes on from `edits` if they are to this link. Returns whether they changed its task.
    pub fn open_link(&mut self, fragment: String, bundle: Bundle, edits: Option<LinkEdits>) -> bool {
        if self.link.is_none() {
            self.set_aside = self.draft.clone();
        }
        let edited = edits.filter(|edits| edits.fragment == fragment).map(|edits| edits.draft);
        let is_changed = edited.as_ref().is_some_and(|draft| draft.task != bundle.task);
        let mut draft = edited.unwrap_or_else(|| Draft::new(String::new(), bundle));
        draft.label.kind = Kind::Link;
        if draft.label.id.is_empty() {
            draft.label.id = (self.new_id)();
        }
        self.open(draft, Some(fragment));
        is_changed
    }

    fn open(&mut self, draft: Draft, link: Option<String>) {
        (self.draft, self.link, self.spare_id) = (draft, link, (self.new_id)());
        self.opened += 1;
    }

    /// Makes the draft as it stands a new version, which is still to be saved.
    pub fn stamp(&mut self, stamp: Stamp) {
        let Draft { task, label, lineage, is_saved, .. } = &mut self.draft;
        *is_saved = false;
        lineage.add(stamp.clone());
        (label.stamp, label.title, label.detail) =
            (stamp, task.title(), count(task.code.lines().count(), "line"));
    }

    /// Whether there is a version to save, as there is when a reload came before the last write.
    pub fn is_unsaved(&self) -> bool {
        self.draft.is_edited() && !self.draft.is_saved
    }

    pub fn to_write(&self) -> DraftWrite {
        let label = self.draft.label.clone();
        let name = match label.name.trim() {
            "" => String::new(),
            name => format!("{name} (copy)"),
        };
        let spare = Label { id: self.spare_id.clone(), name, ..label.clone() };
        DraftWrite { label, spare, bundle: self.draft.bundle(), lineage: self.draft.lineage.clone() }
    }

    /// `id` is the one that it was saved under.
    pub fn finish_write(&mut self, write: &DraftWrite, id: &str) -> Written {
        let Draft { label, is_saved, .. } = &mut self.draft;
        if label.id != write.label.id {
            return Written::OtherDraft;
        }
        *is_saved = label.stamp == write.label.stamp;
        if id != write.spare.id {
            return Written::InPlace;
        }
        (label.id, label.name) = (write.spare.id.clone(), write.spare.name.clone());
        self.spare_id = (self.new_id)();
        Written::AsCopy
    }
}
