//! Opening another task: from a link, an example, a file, the saved work, or nothing. None of these changes a
//! draft or the settings, or calls a model.

use blockwise_models::draft::Draft;
use blockwise_models::layout::TaskTab;
use blockwise_models::notices::Remedy;
use blockwise_models::opening::{self, Target};
use blockwise_sharing::bundle::{Bookmark, Bundle};
use blockwise_sharing::examples::{Example, Level};
use blockwise_sharing::label::Kind;
use blockwise_sharing::link::Opened;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::conversations::Conversations;
use super::cursor::Cursor;
use super::lab::Lab;
use super::layout::Layout;
use super::notices::Notices;
use super::runs::Runs;
use super::saved::SavedWork;
use super::view_options::ViewOptions;
use super::workspace::Workspace;
use super::{address, fresh, storage};

/// It holds every part that knows something of the task, since each must forget that.
#[derive(Clone, Copy)]
pub struct Opener {
    pub(super) workspace: Workspace,
    pub(super) cursor: Cursor,
    pub(super) layout: Layout,
    pub(super) runs: Runs,
    pub(super) options: ViewOptions,
    pub(super) conversations: Conversations,
    pub(super) lab: Lab,
    pub(super) saved: SavedWork,
    pub(super) notices: Notices,
}

impl Opener {
    /// Opens what the address names. Returns whether that is another task.
    pub fn follow_address(self) -> bool {
        let fragment = address::fragment();
        match Target::of(&fragment) {
            Target::Example(example) => {
                let bundle = example.bundle();
                self.workspace.open_link(fragment, bundle.clone());
                match example.level {
                    Level::Tour => self.start_from(&bundle),
                    _ => self.start_afresh(),
                }
                // Shown at once, it would give the answer away.
                self.conversations.offered.set(bundle.turns());
            }
            Target::Link(opened) => self.open_link(fragment, *opened),
            Target::Broken(why) => {
                self.notices.problem(format!("{why} Your draft is unchanged."));
                return false;
            }
            Target::Nothing if self.workspace.link.read_untracked().is_none() => return false,
            Target::Nothing => self.back_to_draft(),
        }
        true
    }

    fn open_link(self, fragment: String, Opened { mut bundle, was_wrapped }: Opened) {
        if self.workspace.open_link(fragment, bundle.clone()) {
            bundle.place = bundle.place.without_run();
        }
        if was_wrapped {
            self.notices.tell(
                "This link had been wrapped over several lines, as mail clients do. It is whole again.",
            );
        }
        self.start_from(&bundle);
    }

    pub fn open_example(self, example: &Example) {
        storage::LINK_EDITS.clear();
        self.notices.clear_told();
        address::go_to(&opening::fragment_of(example));
        self.follow_address();
    }

    pub fn back_to_draft(self) {
        self.workspace.back_to_draft();
        self.start_afresh();
    }

    pub fn open_draft(self, draft: Draft) {
        self.notices.clear_told();
        self.workspace.open_draft(draft);
        self.start_afresh();
    }

    /// As a new draft. `news` says so, beside a way back.
    pub fn open_bundle(self, bundle: &Bundle, news: &str) {
        let before = self.workspace.draft();
        self.workspace.open_draft(Draft::new(fresh::id(), bundle.clone()));
        self.notices.offer(news, false, Remedy::Reopen(Box::new(before)));
        self.start_from(bundle);
    }

    pub fn open_saved(self, id: String) {
        spawn_local(async move {
            match self.saved.get(&id).await {
                Ok((label, bundle)) if matches!(label.kind, Kind::Draft | Kind::Link) => {
                    self.open_draft(Draft::saved(label, bundle));
                }
                Ok((_, bundle)) => self.open_bundle(&bundle, "Opened a past run as a new draft."),
                Err(error) => self.notices.problem(format!("That could not be opened: {error}.")),
            }
        });
    }

    /// For when the task has been replaced by another.
    pub fn start_afresh(self) {
        self.forget_task();
        self.runs.run();
    }

    fn start_from(self, bundle: &Bundle) {
        self.forget_task();
        self.layout.open_at(&bundle.place, bundle.mode);
        self.runs.run_to(bundle.place.clone());
        self.conversations.replay(bundle.turns(), true);
    }

    fn forget_task(self) {
        self.lab.is_open.set(false);
        self.conversations.clear();
        self.workspace.forget_task();
        self.options.rival.set(None);
        self.cursor.clear();
        self.layout.take_choices(&Bookmark::default());
        self.layout.task_tab.set(TaskTab::Tests);
    }
}
