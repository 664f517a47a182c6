//! One piece of work with the model, as a transcript that grows: the repair, or the talk about a run.

use blockwise_core::runner::Entry;
use blockwise_core::task::Task;
use blockwise_core::transcript::{Journal, Outcome, Transcript};
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::State;

#[derive(Clone, Copy, Default)]
pub struct Thread {
    /// The task that the transcript is about; None before anything is asked.
    pub task: RwSignal<Option<Task>>,
    pub transcript: RwSignal<Transcript>,
    job: StoredValue<Option<AbortHandle>>,
}

impl Journal for Thread {
    fn edit(&self, edit: impl FnOnce(&mut Transcript)) {
        self.transcript.update(edit);
    }
}

impl Thread {
    pub fn is_running(self) -> bool {
        self.task.read().is_some() && self.transcript.read().outcome.is_none()
    }

    pub fn start(self, task: Task, job: impl Future<Output = ()> + 'static) {
        let (job, handle) = abortable(job);
        self.job.write_value().replace(handle).inspect(AbortHandle::abort);
        self.edit(|transcript| transcript.outcome = None);
        self.task.set(Some(task));
        spawn_local(async move { _ = job.await });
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
    /// Shows the run that a round is about, or that of another `entry` in the same program.
    pub fn inspect_round(self, thread: Thread, round: usize, entry: Option<Entry>, step: Option<usize>) {
        let (transcript, repair) =
            (thread.transcript.read_untracked(), self.repair.transcript.read_untracked());
        let (Some(task), Some(own)) = (thread.task.get_untracked(), transcript.rounds.get(round)) else {
            return;
        };
        let is_users = self.repair.task.read_untracked().as_ref().is_none_or(|task| task.code == own.code);
        let made_by = repair.rounds.iter().find(|earlier| {
            !is_users && earlier.candidate.as_ref().is_some_and(|candidate| candidate.code == own.code)
        });
        let stage = made_by
            .map(|round| round.stage)
            .filter(|_| self.workspace.task.read_untracked().code != own.code);
        self.inspect(task.with_code(own.code.clone()), entry.unwrap_or(own.entry), stage, step);
    }
}
