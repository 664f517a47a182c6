//! A repair: starting and stopping it, its transcript, and applying what it proposes.

use blockwise_core::methods::{Session, ldb};
use blockwise_core::model::{Model, ModelError, ModelErrorKind, Progress, Prompt, Reply};
use blockwise_core::task::Task;
use blockwise_core::transcript::{Journal, Outcome, Transcript};
use futures::channel::oneshot;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::{Dialog, State};

#[derive(Clone, PartialEq)]
pub struct Applied {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Default)]
pub struct Repair {
    /// The task that the transcript is about; None before the first repair.
    pub task: RwSignal<Option<Task>>,
    pub transcript: RwSignal<Transcript>,
    /// A failed call, which waits to be tried again.
    pub failed_call: RwSignal<Option<ModelError>>,
    pub applied: RwSignal<Option<Applied>>,
    retry: StoredValue<Option<oneshot::Sender<()>>>,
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
        self.failed_call.set(None);
        self.edit(|transcript| _ = transcript.outcome.get_or_insert(Outcome::Stopped));
    }

    pub fn clear(self) {
        self.stop();
        self.task.set(None);
        self.transcript.set(Transcript::default());
    }

    pub fn try_again(self) {
        self.failed_call.set(None);
        self.retry.write_value().take().map(|retry| retry.send(()));
    }
}

/// The user's endpoint, as set at the moment of each call. A call that fails waits for the user to
/// put things right and try again, so that no finished round is lost to it.
struct PatientModel(State);

impl Model for PatientModel {
    async fn complete(&self, prompt: &Prompt, progress: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        let repair = self.0.repair;
        loop {
            let endpoint = self.0.settings.endpoint();
            let error = match endpoint.complete(prompt, progress).await {
                Err(error) if error.kind != ModelErrorKind::PromptTooLong => error,
                result => return result,
            };
            let error = match endpoint.origin() {
                Some(origin)
                    if error.kind == ModelErrorKind::Unreachable && answers_at_all(&origin).await =>
                {
                    blockwise_llm::cors(&origin)
                }
                _ => error,
            };
            repair.edit_exchange(|exchange| exchange.problem = Some(error.message.clone()));
            let (retry, retried) = oneshot::channel();
            repair.retry.set_value(Some(retry));
            repair.failed_call.set(Some(error.clone()));
            retried.await.map_err(|_| error)?;
        }
    }
}

/// A request whose answer we give up the right to read tells a CORS refusal from a dead server. It carries no key.
async fn answers_at_all(origin: &str) -> bool {
    let options = web_sys::RequestInit::new();
    options.set_mode(web_sys::RequestMode::NoCors);
    JsFuture::from(window().fetch_with_str_and_init(origin, &options)).await.is_ok()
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
        let (task, rounds) =
            (self.workspace.task.get_untracked(), self.settings.saved.read_untracked().rounds);
        repair.task.set(Some(task.clone()));
        let (job, handle) = abortable(async move {
            ldb::repair(
                &Session { runner: &self.python, model: &PatientModel(self), journal: &repair },
                &task,
                rounds,
            )
            .await;
        });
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
            .rposition(|earlier| earlier.candidate.is_some())
            .filter(|_| own.code != task.code);
        self.inspect(task.with_code(own.code.clone()), own.entry, made_by, step);
    }

    pub fn apply(self, code: String) {
        self.repair.applied.set(Some(Applied {
            before: self.workspace.task.read_untracked().code.clone(),
            after: code.clone(),
        }));
        self.workspace.edit(|task| task.code = code);
        self.run();
    }

    pub fn undo_apply(self) {
        let applied = self.repair.applied.write().take();
        if let Some(applied) = applied {
            self.workspace.edit(|task| task.code = applied.before);
            self.run();
        }
    }
}
