//! A repair: starting and stopping it, its transcript, and applying what it proposes.

use blockwise_core::methods;
use blockwise_core::task::{Task, TaskKind};
use blockwise_core::transcript::{Journal, Outcome, Transcript};
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Dialog, State};

#[derive(Clone, PartialEq)]
pub struct Applied {
    pub before: String,
    pub kind_before: TaskKind,
    pub after: String,
}

#[derive(Clone, Copy, Default)]
pub struct Repair {
    /// The task that the transcript is about; None before the first repair.
    pub task: RwSignal<Option<Task>>,
    pub transcript: RwSignal<Transcript>,
    pub applied: RwSignal<Option<Applied>>,
    job: StoredValue<Option<AbortHandle>>,
}

impl Journal for Repair {
    fn edit(&self, edit: impl FnOnce(&mut Transcript)) {
        self.transcript.update(edit);
    }
}

impl Repair {
    pub fn is_running(self) -> bool {
        self.task.read().is_some() && self.transcript.read().outcome.is_none()
    }

    pub fn stop(self) {
        self.job.write_value().take().inspect(AbortHandle::abort);
        self.edit(|transcript| _ = transcript.outcome.get_or_insert(Outcome::Stopped));
    }

    pub fn clear(self) {
        self.stop();
        self.task.set(None);
        self.transcript.set(Transcript::default());
    }
}

impl State {
    pub fn start_repair(self) {
        if !untrack(|| self.settings.has_model()) {
            return self.dialog.set(Some(Dialog::Model));
        }
        let repair = self.repair;
        repair.clear();
        if !self.runs.is_current.get_untracked() {
            self.run();
        }
        let (task, settings) =
            (self.workspace.task.get_untracked(), self.settings.saved.read_untracked().repair);
        repair.task.set(Some(task.clone()));
        let (job, handle) =
            abortable(
                async move { methods::repair(&self.python, &self.model, &repair, &task, &settings).await },
            );
        repair.job.set_value(Some(handle));
        spawn_local(async move { _ = job.await });
    }

    /// Shows the run that a round is about.
    pub fn inspect_round(self, round: usize, step: Option<usize>) {
        let transcript = self.repair.transcript.read_untracked();
        let (Some(task), Some(own)) = (self.repair.task.get_untracked(), transcript.rounds.get(round)) else {
            return;
        };
        let made_by = transcript.rounds[..round]
            .iter()
            .rposition(|earlier| {
                earlier.candidate.as_ref().is_some_and(|candidate| candidate.code == own.code)
            })
            .filter(|_| own.code != task.code);
        self.inspect(
            task.with_code(own.code.clone()),
            own.entry,
            made_by.map(|at| transcript.rounds[at].stage),
            step,
        );
    }

    pub fn apply(self, code: String) {
        let Task { code: before, kind: kind_before, .. } = self.workspace.task.get_untracked();
        self.repair.applied.set(Some(Applied { before, kind_before, after: code.clone() }));
        // From here on there is a program, which is to be repaired and not written again.
        self.workspace.edit(|task| (task.code, task.kind) = (code, TaskKind::Repair));
        self.run();
    }

    pub fn undo_apply(self) {
        let applied = self.repair.applied.write().take();
        if let Some(applied) = applied {
            self.workspace.edit(|task| (task.code, task.kind) = (applied.before, applied.kind_before));
            self.run();
        }
    }
}
