//! Starting a repair, and taking what it proposes: a program, or a test.

use blockwise_project::task::{Task, TaskKind};
use blockwise_repair::distrust;
use blockwise_repair::methods;
use blockwise_sharing::replay::Turn;
use leptos::prelude::*;

use super::{Dialog, State, TaskTab};

#[derive(Clone, PartialEq)]
pub struct Applied {
    pub before: String,
    pub kind_before: TaskKind,
    pub after: String,
}

impl State {
    pub fn start_repair(self) {
        self.repair_by(self.settings.saved.read_untracked().repair);
    }

    /// Takes the search's change back first, if that has been applied.
    pub fn start_repair_without_search(self) {
        let code = Some(self.workspace.task.read_untracked().code.clone());
        if code == self.repair.transcript.read_untracked().program && untrack(|| self.settings.has_model()) {
            self.undo_apply();
        }
        self.repair_by(methods::Settings {
            skips_search: true,
            ..self.settings.saved.read_untracked().repair
        });
    }

    fn repair_by(self, settings: methods::Settings) {
        if !self.workspace.help.get_untracked().allows(None) {
            return;
        }
        let task = self.workspace.task.get_untracked();
        let can_search = settings.resolved().searches && task.first_job() == TaskKind::Repair;
        if !can_search && !untrack(|| self.settings.has_model()) {
            return self.dialog.set(Some(Dialog::Model));
        }
        if !self.runs.is_current.get_untracked() {
            self.run();
        }
        self.take_turn(Turn { task: Some(task.into()), settings, ..Turn::default() });
    }

    pub fn apply(self, code: String) {
        let Task { code: before, kind: kind_before, .. } = self.workspace.task.get_untracked();
        self.applied.set(Some(Applied { before, kind_before, after: code.clone() }));
        // From here on there is a program, which is to be repaired and not written again.
        self.workspace.edit(|task| (task.code, task.kind) = (code, TaskKind::Repair));
        self.run();
    }

    pub fn undo_apply(self) {
        let applied = self.applied.write().take();
        if let Some(applied) = applied {
            self.workspace.edit(|task| (task.code, task.kind) = (applied.before, applied.kind_before));
            self.run();
        }
    }

    pub fn has_test(self, test: &str) -> bool {
        distrust::has_test(&self.workspace.task.read().tests, test)
    }

    pub fn add_test(self, test: &str) {
        self.workspace.edit(|task| task.tests = distrust::with_test(&task.tests, test));
        self.task_tab.set(TaskTab::Tests);
        self.run();
    }
}
