//! One conversation with the model, and the job that carries it on.

use std::sync::Arc;

use blockwise_models::conversation::{self as plain, Partner, Replies};
use blockwise_project::task::Task;
use blockwise_repair::transcript::{Journal, Transcript};
use blockwise_sharing::replay::{StoredReply, Turn};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::fresh;
use super::job::Job;
use super::observed::Observed;

#[derive(Clone, Copy)]
pub struct Conversation {
    plain: Observed<plain::Conversation>,
    pub partner: Partner,
    pub task: ReadSignal<Option<Arc<Task>>>,
    pub turns_ever_begun: ReadSignal<u32>,
    pub replayed_rounds: ReadSignal<usize>,
    job: Job,
}

impl Journal for Conversation {
    fn edit(&self, edit: impl FnOnce(&mut Transcript)) {
        self.plain.update(|conversation| edit(&mut conversation.transcript));
    }
}

impl Conversation {
    pub fn new(partner: Partner) -> Self {
        let plain = Observed::new(plain::Conversation::new(partner));
        Self {
            plain,
            partner,
            task: plain.field(|conversation| &conversation.task),
            turns_ever_begun: plain.part(plain::Conversation::turns_ever_begun),
            replayed_rounds: plain.part(plain::Conversation::replayed_rounds),
            job: Job::default(),
        }
    }

    /// Its caller is woken by every word that streams in.
    pub fn with<R>(self, read: impl FnOnce(&plain::Conversation) -> R) -> R {
        self.plain.with(read)
    }

    pub fn with_transcript<R>(self, read: impl FnOnce(&Transcript) -> R) -> R {
        self.with(|conversation| read(&conversation.transcript))
    }

    pub fn track(self) {
        self.with(|_| ());
    }

    pub fn peek<R>(self, read: impl FnOnce(&plain::Conversation) -> R) -> R {
        self.plain.peek(read)
    }

    pub fn is_running(self) -> bool {
        self.with(plain::Conversation::is_running)
    }

    pub(super) fn begin(self, turn: Turn, replies: Replies, job: impl Future<Output = ()> + 'static) {
        let job = self.job.start(job);
        self.plain.update(|conversation| conversation.begin(turn, replies, fresh::id));
        spawn_local(async move { _ = job.await });
    }

    pub(super) fn keep_reply(self, reply: StoredReply) {
        self.plain.update(|conversation| conversation.keep_reply(reply));
    }

    pub fn stop(self) {
        self.job.stop();
        self.plain.update(plain::Conversation::stop);
    }

    pub(super) fn clear(self) {
        self.stop();
        self.plain.update(plain::Conversation::clear);
    }
}
