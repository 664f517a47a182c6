//! Opening another task: from a link, an example, a file, the shelf, or nothing. None of these changes a
//! draft or the settings, or calls a model.

use blockwise_sharing::bundle::{Bundle, Mode, Place};
use blockwise_sharing::examples::Example;
use blockwise_sharing::link;
use blockwise_sharing::saved::Kind;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::draft::Draft;
use super::notices::Remedy;
use super::{Pane, State, TaskTab, address, storage};

const EXAMPLE_PREFIX: &str = "#example=";

pub fn example_in(fragment: &str) -> Option<&'static Example> {
    Example::named(
        fragment.strip_prefix(EXAMPLE_PREFIX)?.trim_end_matches(|own: char| !own.is_alphanumeric()),
    )
}

impl State {
    /// Opens what the address names. Returns whether that is another task.
    pub fn follow_address(self) -> bool {
        let fragment = address::fragment();
        if let Some(example) = example_in(&fragment) {
            let bundle = example.bundle();
            self.workspace.open_link(fragment, bundle.clone());
            self.start_afresh();
            // Shown at once, it would give the answer away.
            self.offered.set(bundle.turns());
            return true;
        }
        let problem = match link::open(&fragment) {
            Some(Ok(link::Opened { mut bundle, was_wrapped })) => {
                if self.workspace.open_link(fragment, bundle.clone()) {
                    bundle.place = Place { entry: None, step: None, ..bundle.place };
                }
                if was_wrapped {
                    self.notices.tell("This link had been wrapped over several lines, as mail clients do. It is whole again.");
                }
                self.start_from(&bundle);
                return true;
            }
            Some(Err(error)) => error.to_string(),
            None if fragment.starts_with(EXAMPLE_PREFIX) => {
                "This link names an example that is not here. It may be cut off, or from a newer version."
                    .to_owned()
            }
            None if self.workspace.link.read_untracked().is_some() => {
                self.back_to_draft();
                return true;
            }
            None => return false,
        };
        self.notices.problem(format!("{problem} Your draft is unchanged."));
        false
    }

    pub fn open_example(self, example: &Example) {
        storage::LINK_EDITS.clear();
        self.notices.clear_told();
        address::go_to(&format!("{EXAMPLE_PREFIX}{}", example.id));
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
        self.workspace.open_draft(Draft::new(bundle.clone()));
        self.notices.offer(news, false, Remedy::Reopen(Box::new(before)));
        self.start_from(bundle);
    }

    pub fn open_saved(self, id: String) {
        spawn_local(async move {
            match self.shelf.get(&id).await {
                Ok((label, bundle)) if matches!(label.kind, Kind::Draft | Kind::Link) => {
                    self.open_draft(Draft::stored(label, bundle));
                }
                Ok((_, bundle)) => self.open_bundle(&bundle, "Opened a past run as a new draft."),
                Err(error) => self.notices.problem(format!("That could not be opened: {error}.")),
            }
        });
    }

    /// For when the task has been replaced by another.
    pub fn start_afresh(self) {
        self.forget_task();
        self.run();
    }

    fn start_from(self, bundle: &Bundle) {
        self.forget_task();
        let Place { entry, step, view, panel } = bundle.place;
        let is_placed = step.is_some() || view != Default::default();
        // One that names no place leaves the reader in the view that they chose.
        let view = if is_placed { view } else { self.exploring.view.get_untracked() };
        self.exploring.view.set(view);
        self.presenting.show(view, panel);
        if bundle.mode != Mode::Page {
            self.presenting.is_on.set(!address::is_embedded());
            self.exploring.predicting.is_on.set(bundle.mode == Mode::Predict);
        }
        self.pane.set(if is_placed { Pane::Trace } else { Pane::Task });
        self.run_to(entry, step);
        self.replay(bundle.turns(), true);
    }

    fn forget_task(self) {
        self.lab.is_open.set(false);
        self.repair.clear();
        self.talk.clear();
        self.offered.set(Vec::new());
        self.applied.set(None);
        self.exploring.breakpoints.set(Default::default());
        self.exploring.rival.set(None);
        self.runs.shown.set(None);
        self.task_tab.set(TaskTab::Tests);
    }
}
