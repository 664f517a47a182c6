//! What is being edited. Every change is saved at once: in the tab's storage, and among the saved work.

use blockwise_analysis::notes::Note;
use blockwise_models::draft::{Draft, LinkEdits};
use blockwise_models::line_marks::Breakpoints;
use blockwise_models::notices::Remedy;
use blockwise_models::undo::Undo;
use blockwise_models::workspace::{self as plain, Applied, KEY_BYTES, Proposal, Written};
use blockwise_project::paths::PathError;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_recording::program::Line;
use blockwise_sharing::bundle::{Bundle, Help};
use blockwise_sharing::label::Label;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::notices::Notices;
use super::observed::Observed;
use super::saved::SavedWork;
use super::{address, fresh, storage};

#[derive(Clone, Copy)]
pub struct Workspace {
    plain: Observed<plain::Workspace>,
    pub task: ReadSignal<Task>,
    pub notes: ReadSignal<Vec<Note>>,
    pub help: ReadSignal<Help>,
    pub label: ReadSignal<Label>,
    pub link: ReadSignal<Option<String>>,
    pub opened: ReadSignal<u32>,
    pub applied: ReadSignal<Option<Applied>>,
    /// The path of the file in the editor.
    pub open_file: ReadSignal<String>,
    pub breakpoints: ReadSignal<Breakpoints>,
    /// Whether there is a change to undo, and one to redo.
    pub history_reach: ReadSignal<[bool; 2]>,
    saved: SavedWork,
    notices: Notices,
}

impl Workspace {
    pub fn new(draft: Draft, saved: SavedWork, notices: Notices) -> Self {
        let plain = Observed::new(plain::Workspace::new(draft, fresh::id));
        let workspace = Self {
            plain,
            task: plain.field(|workspace| &workspace.draft().task),
            notes: plain.field(|workspace| &workspace.draft().notes),
            help: plain.part(|workspace| workspace.draft().help),
            label: plain.field(|workspace| &workspace.draft().label),
            link: plain.field(plain::Workspace::link),
            opened: plain.part(plain::Workspace::opened),
            applied: plain.field(plain::Workspace::applied),
            open_file: plain.part(plain::Workspace::open_file),
            breakpoints: plain.field(|workspace| &workspace.breakpoints),
            history_reach: plain.part(plain::Workspace::history_reach),
            saved,
            notices,
        };
        workspace.finish_opening();
        workspace
    }

    pub fn draft(self) -> Draft {
        self.plain.peek(|workspace| workspace.draft().clone())
    }

    pub fn edit(self, edit: impl FnOnce(&mut Task)) {
        let length = || self.plain.peek(|workspace| workspace.draft().task.code().len());
        let before = length();
        self.save_if(|workspace| workspace.edit(edit));
        // A program that is typed key by key is judged only when it is run.
        if length().min(length().abs_diff(before)) > KEY_BYTES {
            self.leave_example();
        }
    }

    /// `news` tells of the edit, beside a button that takes it back.
    pub fn edit_undoably(self, news: String, edit: impl FnOnce(&mut Project)) {
        let before = self.task.get_untracked().project;
        self.edit(|task| edit(&mut task.project));
        let undo = Undo { before, after: self.task.get_untracked().project };
        self.notices.offer(news, false, Remedy::Undo(Box::new(undo)));
    }

    pub fn step_through_history(self, is_forward: bool) {
        self.notices.withdraw(|remedy| matches!(remedy, Remedy::Undo(_)));
        self.save_if(|workspace| workspace.step_through_history(is_forward));
    }

    pub fn take_date(self) {
        self.save_if(|workspace| workspace.take_date(super::fresh::today()));
    }

    pub fn leave_example(self) {
        if self.plain.update(plain::Workspace::leave_example) {
            self.save();
        }
    }

    /// Local storage is written at once, which the saved work is not. The next page to load moves it there.
    pub fn leave_unsaved(self) {
        if self.plain.peek(plain::Workspace::is_unsaved) {
            let mut left: Vec<Draft> = storage::UNSAVED.load(self.notices).unwrap_or_default();
            let draft = self.draft();
            // This comes at every switch of tabs, and a write that fails must leave the other tabs' drafts there.
            left.retain(|older| {
                (&older.label.id, &older.label.stamp.writer) != (&draft.label.id, &draft.label.stamp.writer)
            });
            left.push(draft);
            storage::UNSAVED.save(&left, self.notices);
        }
    }

    pub fn apply(self, proposal: &Proposal) {
        self.save_if(|workspace| workspace.apply(proposal));
    }

    pub fn undo_apply(self) {
        self.save_if(plain::Workspace::undo_apply);
    }

    pub fn choose_file(self, path: &str) {
        self.plain.update(|workspace| workspace.choose_file(path));
    }

    pub fn add_file(self, typed_path: &str) -> Result<(), PathError> {
        self.plain.update(|workspace| workspace.add_file(typed_path)).map(|()| self.save())
    }

    pub fn rename_file(self, old: &str, typed_path: &str) -> Result<(), PathError> {
        self.plain.update(|workspace| workspace.rename_file(old, typed_path)).map(|()| self.save())
    }

    pub fn edit_notes(self, edit: impl FnOnce(&mut Vec<Note>)) {
        self.plain.update(|workspace| edit(workspace.notes_mut()));
        self.save();
    }

    pub fn rename(self, name: String) {
        self.plain.update(|workspace| workspace.rename(name));
        self.save();
    }

    pub fn toggle_breakpoint(self, line: Line) {
        self.plain.update(|workspace| workspace.breakpoints.toggle(line));
    }

    pub fn forget_task(self) {
        self.plain.update(plain::Workspace::forget_task);
    }

    pub fn open_draft(self, draft: Draft) {
        address::go_to("");
        // The link would otherwise come back with this draft as it was, and write that over it.
        if self.link_edits().is_some_and(|edits| edits.draft.label.id == draft.label.id) {
            storage::LINK_EDITS.clear();
        }
        self.plain.update(|workspace| workspace.open_draft(draft));
        self.finish_opening();
    }

    /// With the edits that this tab made to the same link before a reload. Returns whether there were any.
    pub fn open_link(self, fragment: String, bundle: Bundle) -> bool {
        let edits = self.link_edits();
        let is_changed = self.plain.update(|workspace| workspace.open_link(fragment, bundle, edits));
        self.finish_opening();
        is_changed
    }

    pub fn back_to_draft(self) {
        self.open_draft(self.plain.peek(|workspace| workspace.set_aside().clone()));
    }

    pub fn keep_as_draft(self) {
        self.open_draft(self.draft());
        self.save();
        self.notices.tell("This is now a draft of yours. The one before is under Saved.");
    }

    fn link_edits(self) -> Option<LinkEdits> {
        storage::LINK_EDITS.load(self.notices)
    }

    fn finish_opening(self) {
        // An undo would put another draft's task in this one.
        self.notices.withdraw(Remedy::is_undo);
        if self.link.read_untracked().is_none() {
            self.save_in_tab();
        }
        let id = self.label.read_untracked().id.clone();
        match self.plain.peek(plain::Workspace::is_unsaved) {
            true => self.save_for_good(),
            false => spawn_local(async move { self.saved.lock_draft(&id).await }),
        }
    }

    fn save_if(self, changes: impl FnOnce(&mut plain::Workspace) -> bool) {
        if self.plain.update(changes) {
            self.save();
        }
    }

    pub fn save(self) {
        let stamp = self.saved.stamp();
        self.plain.update(|workspace| workspace.stamp(stamp));
        self.save_in_tab();
        self.save_for_good();
    }

    /// This is done before the key is up, so it is what a reload reads.
    fn save_in_tab(self) {
        match self.link.get_untracked() {
            Some(fragment) => storage::LINK_EDITS.replace(&LinkEdits { fragment, draft: self.draft() }),
            None => self.plain.peek(|workspace| storage::TAB_DRAFT.replace(workspace.draft())),
        };
    }

    fn save_for_good(self) {
        let write = self.plain.peek(plain::Workspace::to_write);
        spawn_local(async move {
            let Some(id) = self.saved.save_draft(&write).await else { return };
            match self.plain.update(|workspace| workspace.finish_write(&write, &id)) {
                Written::OtherDraft => return,
                Written::InPlace => {}
                Written::AsCopy => self.notices.tell(
                    "Another tab has this draft too, so what you change here is kept as a draft of its own.",
                ),
            }
            self.save_in_tab();
            self.saved.lock_draft(&id).await;
        });
    }
}
