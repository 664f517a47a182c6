//! The task being edited, and where it is kept: as one of the user's drafts, or apart, as edits to a link.

use blockwise_analysis::notes::Note;
use blockwise_project::task::Task;
use blockwise_project::text::count;
use blockwise_sharing::bundle::{Bundle, Help};
use blockwise_sharing::saved::{Kind, Label, Lineage};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

use super::draft::{self, Draft};
use super::notices::{Notices, Remedy};
use super::shelf::{self, Shelf};
use super::{address, storage};

#[derive(Serialize, Deserialize)]
struct LinkEdits {
    fragment: String,
    #[serde(flatten)]
    draft: Draft,
}

#[derive(Clone, Copy)]
pub struct Workspace {
    pub task: RwSignal<Task>,
    pub notes: RwSignal<Vec<Note>>,
    pub help: RwSignal<Help>,
    pub label: RwSignal<Label>,
    /// The fragment of the link on show, if the task came from one.
    pub link: RwSignal<Option<String>>,
    /// How many tasks have been opened.
    pub opened: RwSignal<u32>,
    lineage: StoredValue<Lineage>,
    is_shelved: StoredValue<bool>,
    /// The id to go on under, should another tab have this draft.
    spare_id: StoredValue<String>,
    /// The draft to go back to from a link.
    set_aside: StoredValue<Draft>,
    shelf: Shelf,
    notices: Notices,
}

impl Workspace {
    pub fn new(draft: Draft, shelf: Shelf, notices: Notices) -> Self {
        let own = Self {
            task: RwSignal::default(),
            notes: RwSignal::default(),
            help: RwSignal::default(),
            label: RwSignal::default(),
            link: RwSignal::new(None),
            opened: RwSignal::new(0),
            lineage: StoredValue::default(),
            is_shelved: StoredValue::default(),
            spare_id: StoredValue::default(),
            set_aside: StoredValue::default(),
            shelf,
            notices,
        };
        own.adopt(draft, None);
        own
    }

    pub fn draft(self) -> Draft {
        Draft {
            task: self.task.get_untracked(),
            notes: self.notes.get_untracked(),
            help: self.help.get_untracked(),
            label: self.label.get_untracked(),
            lineage: self.lineage.get_value(),
            is_shelved: self.is_shelved.get_value(),
        }
    }

    pub fn is_edited(self) -> bool {
        self.label.read_untracked().stamp.time > 0
    }

    /// Every change by the user comes through here, and is saved at once.
    pub fn edit(self, edit: impl FnOnce(&mut Task)) {
        let mut task = self.task.get_untracked();
        edit(&mut task);
        draft::drop_what_is_left_of_the_example(&mut task);
        if task != *self.task.read_untracked() {
            self.task.set(task);
            self.save();
        }
    }

    pub fn edit_notes(self, edit: impl FnOnce(&mut Vec<Note>)) {
        self.notes.update(edit);
        self.save();
    }

    pub fn rename(self, name: String) {
        self.label.write().name = name;
        self.save();
    }

    pub fn open_draft(self, mut draft: Draft) {
        address::go_to("");
        // The link would otherwise come back with this draft as it was, and write that over it.
        if storage::LINK_EDITS
            .load::<LinkEdits>(self.notices)
            .is_some_and(|own| own.draft.label.id == draft.label.id)
        {
            storage::LINK_EDITS.clear();
        }
        draft.label.kind = Kind::Draft;
        self.adopt(draft, None);
    }

    /// With the edits that this tab made to the same link before a reload. Returns whether there were any.
    pub fn open_link(self, fragment: String, bundle: Bundle) -> bool {
        if self.link.read_untracked().is_none() {
            self.set_aside.set_value(self.draft());
        }
        let edits =
            storage::LINK_EDITS.load::<LinkEdits>(self.notices).filter(|own| own.fragment == fragment);
        let is_edited = edits.as_ref().is_some_and(|own| own.draft.task != bundle.task);
        let mut draft = edits.map_or_else(|| Draft::new(bundle), |own| own.draft);
        draft.label.kind = Kind::Link;
        if draft.label.id.is_empty() {
            draft.label.id = shelf::new_id();
        }
        self.adopt(draft, Some(fragment));
        is_edited
    }

    pub fn back_to_draft(self) {
        self.open_draft(self.set_aside.get_value());
    }

    pub fn keep_as_draft(self) {
        self.open_draft(self.draft());
        self.save();
        self.notices.tell("This is now a draft of yours. The one before is under Saved.");
    }

    fn adopt(self, Draft { task, notes, help, label, lineage, is_shelved }: Draft, link: Option<String>) {
        // An undo would put another draft's task in this one.
        self.notices.withdraw(|remedy| matches!(remedy, Remedy::Undo(_) | Remedy::Reopen(_)));
        let (id, is_link) = (label.id.clone(), link.is_some());
        self.task.set(task);
        self.notes.set(notes);
        self.help.set(help);
        self.label.set(label);
        self.link.set(link);
        *self.opened.write() += 1;
        self.lineage.set_value(lineage);
        self.is_shelved.set_value(is_shelved);
        self.spare_id.set_value(shelf::new_id());
        if !is_link {
            self.keep_in_tab();
        }
        match self.is_edited() && !is_shelved {
            // A reload may have come before its last write.
            true => self.keep_on_shelf(),
            false => spawn_local(async move { self.shelf.claim(&id).await }),
        }
    }

    pub fn save(self) {
        let stamp = self.shelf.stamp();
        let (title, lines) = self.task.with_untracked(|task| (task.title(), task.code.lines().count()));
        self.is_shelved.set_value(false);
        self.lineage.write_value().add(stamp.clone());
        self.label
            .update(|label| (label.stamp, label.title, label.detail) = (stamp, title, count(lines, "line")));
        self.keep_in_tab();
        self.keep_on_shelf();
    }

    /// Unlike the shelf, this is done before the key is up, so it is what a reload reads.
    fn keep_in_tab(self) {
        match self.link.get_untracked() {
            Some(fragment) => storage::LINK_EDITS.replace(&LinkEdits { fragment, draft: self.draft() }),
            None => storage::TAB_DRAFT.replace(&self.draft()),
        };
    }

    fn keep_on_shelf(self) {
        let draft = self.draft();
        let name = Some(draft.label.name.trim())
            .filter(|name| !name.is_empty())
            .map(|name| format!("{name} (copy)"));
        let spare =
            Label { id: self.spare_id.get_value(), name: name.unwrap_or_default(), ..draft.label.clone() };
        spawn_local(async move {
            let kept_as = self.shelf.keep_draft(&draft.label, &draft.bundle(), &draft.lineage, &spare).await;
            let Some(id) = kept_as.filter(|_| self.label.read_untracked().id == draft.label.id) else {
                return;
            };
            self.is_shelved.set_value(self.label.read_untracked().stamp == draft.label.stamp);
            if id == spare.id {
                self.label.update(|label| (label.id, label.name) = (spare.id, spare.name));
                self.spare_id.set_value(shelf::new_id());
                self.notices.tell(
                    "Another tab has this draft too, so what you change here is kept as a draft of its own.",
                );
            }
            self.keep_in_tab();
            self.shelf.claim(&id).await;
        });
    }
}
