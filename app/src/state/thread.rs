//! One piece of work with the model, as a transcript that grows: the repair, or the talk about a run.

use blockwise_project::task::Task;
use blockwise_repair::transcript::{Journal, Outcome, Transcript};
use blockwise_running::runner::Entry;
use blockwise_sharing::replay::Turn;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{State, shelf};

#[derive(Clone, Copy, Default)]
pub struct Thread {
    pub is_talk: bool,
    /// The task that the transcript is about; None before anything is asked.
    pub task: RwSignal<Option<Task>>,
    pub transcript: RwSignal<Transcript>,
    /// What it takes to have all of it again.
    pub turns: RwSignal<Vec<Turn>>,
    /// Those of them that were replayed, and so many rounds, from the first, as they made.
    pub replayed: RwSignal<Vec<Turn>>,
    pub replayed_rounds: RwSignal<usize>,
    /// It came with a link, whose own step stays on show.
    pub keeps_place: StoredValue<bool>,
    /// Its id among the past runs.
    pub id: StoredValue<String>,
    job: StoredValue<Option<AbortHandle>>,
}

impl Journal for Thread {
    fn edit(&self, edit: impl FnOnce(&mut Transcript)) {
        self.transcript.update(edit);
    }
}

impl Thread {
    pub fn new(is_talk: bool) -> Self {
        Self { is_talk, id: StoredValue::new(shelf::new_id()), ..Self::default() }
    }

    pub fn is_running(self) -> bool {
        self.task.read().is_some() && self.transcript.read().outcome.is_none()
    }

    pub fn start(self, turn: Turn, job: impl Future<Output = ()> + 'static) {
        let (job, handle) = abortable(job);
        self.job.write_value().replace(handle).inspect(AbortHandle::abort);
        self.edit(|transcript| transcript.outcome = None);
        self.task.set(turn.task.as_deref().cloned());
        self.turns.write().push(turn);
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
        [self.turns, self.replayed].iter().for_each(|turns| turns.set(Vec::new()));
        self.replayed_rounds.set(0);
        self.keeps_place.set_value(false);
        self.id.set_value(shelf::new_id());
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
