//! What is being edited: one of the user's drafts or, kept apart from those, a link.

mod applying;
mod history;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod two_tabs;

pub use applying::{Applied, Fit, Proposal};
use blockwise_analysis::notes::Note;
use blockwise_project::paths::PathError;
use blockwise_project::task::Task;
use blockwise_project::text::count;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::label::{Kind, Stamp};
use history::History;
pub use history::KEY_BYTES;

use crate::draft::{self, Draft, LinkEdits};
use crate::line_marks::Breakpoints;
use crate::saving::DraftWrite;

pub struct Workspace {
    draft: Draft,
    link: Option<String>,
    opened: u32,
    applied: Option<Applied>,
    chosen_file: String,
    history: History,
    /// Once only, so that whoever takes the first example's tests back can keep them.
    has_left_example: bool,
    pub breakpoints: Breakpoints,
    /// The id to go on under, should another tab have this draft.
    spare_id: String,
    /// The draft to go back to from a link.
    set_aside: Draft,
    new_id: fn() -> String,
}

/// What a write that has ended means for the draft that is open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    OtherDraft,
    InPlace,
    /// Another tab has the draft, so this one goes on as a copy.
    AsCopy,
}

impl Workspace {
    pub fn new(draft: Draft, new_id: fn() -> String) -> Self {
        Self {
            history: History::starting_at(&draft.task),
            has_left_example: false,
            draft,
            link: None,
            opened: 1,
            applied: None,
            chosen_file: String::new(),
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
        let example = draft::first_example();
        let is_back = draft::has_examples_code(&task)
            && task.project.has_code()
            && !draft::has_examples_code(&self.draft.task);
        // As when a paste is undone in the editor.
        if self.has_left_example && is_back && task.tests().is_empty() {
            task.project.set_tests(example.tests());
            task.description =
                Some(task.description).filter(|own| !own.is_empty()).unwrap_or(example.description);
            self.has_left_example = false;
        }
        self.breakpoints.follow_edit(&self.draft.task.project, &task.project);
        std::mem::replace(&mut self.draft.task, task) != self.draft.task
    }

    /// A link keeps its date, so that it shows what its maker saw. Returns whether anything changed.
    pub fn take_date(&mut self, today: u16) -> bool {
        let is_kept = self.link.is_some() && self.draft.task.project.today.is_some();
        !is_kept && self.edit(|task| task.project.take_date(today))
    }

    /// Someone who puts their own program in the first example's place does not want it judged by that one's
    /// tests. Returns whether those were taken away.
    pub fn leave_example(&mut self) -> bool {
        let (task, example) = (&mut self.draft.task, draft::first_example());
        if self.has_left_example
            || task.tests() != example.tests()
            || task.kind != example.kind
            || draft::has_examples_code(task)
        {
            return false;
        }
        task.project.set_tests("");
        if task.description == example.description {
            task.description.clear();
        }
        self.has_left_example = true;
        true
    }

    /// Whether there is a change to undo, and one to redo.
    pub fn history_reach(&self) -> [bool; 2] {
        self.history.reach()
    }

    /// Returns whether anything changed.
    pub fn step_through_history(&mut self, is_forward: bool) -> bool {
        let Some(task) = self.history.step(is_forward) else { return false };
        self.breakpoints.follow_edit(&self.draft.task.project, &task.project);
        self.draft.task = task;
        true
    }

    pub fn notes_mut(&mut self) -> &mut Vec<Note> {
        &mut self.draft.notes
    }

    pub fn rename(&mut self, name: String) {
        self.draft.label.name = name;
    }

    /// Returns whether anything changed.
    pub fn apply(&mut self, proposal: &Proposal) -> bool {
        let applied = Applied::of(&self.draft.task, self.applied.as_ref(), proposal);
        let is_changed = self.edit(|task| applied.make(task));
        self.applied = Some(applied);
        is_changed
    }

    /// Returns whether anything changed.
    pub fn undo_apply(&mut self) -> bool {
        self.applied.take().is_some_and(|applied| self.edit(|task| applied.undo(task)))
    }

    /// The file in the editor. It is the entry point if the one that was chosen is gone.
    pub fn open_file(&self) -> String {
        let project = &self.draft.task.project;
        let is_there = |path: &&str| project.text(path).is_some() && Some(*path) != project.tests_path();
        Some(self.chosen_file.as_str()).filter(is_there).unwrap_or(project.main_path()).to_owned()
    }

    pub fn choose_file(&mut self, path: &str) {
        path.clone_into(&mut self.chosen_file);
    }

    pub fn add_file(&mut self, typed_path: &str) -> Result<(), PathError> {
        self.chosen_file = self.draft.task.project.add(typed_path, "")?;
        Ok(())
    }

    /// Breakpoints, notes and the editor go with it.
    pub fn rename_file(&mut self, old: &str, typed_path: &str) -> Result<(), PathError> {
        let was_open = self.open_file() == old;
        let new = self.draft.task.project.rename(old, typed_path)?;
        self.breakpoints.follow_renaming(old, &new);
        self.draft.notes.iter_mut().for_each(|note| note.follow_renaming(old, &new));
        self.applied.iter_mut().for_each(|applied| applied.follow_renaming(old, &new));
        if was_open {
            self.chosen_file = new;
        }
        Ok(())
    }

    /// Drops what was about the task before this one.
    pub fn forget_task(&mut self) {
        (self.applied, self.breakpoints, self.chosen_file) = Default::default();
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
        (self.history, self.has_left_example) = (History::starting_at(&draft.task), false);
        (self.draft, self.link, self.spare_id) = (draft, link, (self.new_id)());
        self.opened += 1;
    }

    /// Makes the draft as it stands a new version, which is still to be saved.
    pub fn stamp(&mut self, stamp: Stamp) {
        let Draft { task, label, lineage, is_saved, .. } = &mut self.draft;
        *is_saved = false;
        self.history.note(task, stamp.time);
        lineage.add(stamp.clone());
        let size = match task.project.other_files().count() {
            0 => count(task.code().lines().count(), "line"),
            _ => count(task.project.files().count(), "file"),
        };
        (label.stamp, label.title, label.detail) = (stamp, task.title(), size);
    }

    /// Whether there is a version to save, as there is when a reload came before the last write.
    pub fn is_unsaved(&self) -> bool {
        self.draft.is_edited() && !self.draft.is_saved
    }

    pub fn to_write(&self) -> DraftWrite {
        DraftWrite::of(&self.draft, self.spare_id.clone())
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
