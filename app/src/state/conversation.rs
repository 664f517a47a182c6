//! Having a turn with the model, and keeping it; or having recorded turns again.

use blockwise_project::text::count;
use blockwise_repair::transcript::Stage;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::replay::{self, ReplyKeeper, StoredReply, Turn};
use blockwise_sharing::saved::{Kind, Label};
use leptos::prelude::*;

use super::State;
use super::runs::runs_alike;
use super::thread::Thread;

impl State {
    /// The one that was started last comes last.
    pub fn threads_in_order(self) -> [Thread; 2] {
        if self.is_talk_latest.get_untracked() { [self.repair, self.talk] } else { [self.talk, self.repair] }
    }

    pub(super) fn take_turn(self, turn: Turn) {
        let thread = self.thread_for(&turn);
        let rounds = thread.transcript.read_untracked().rounds.len();
        thread.replayed_rounds.update(|replayed| *replayed = rounds.min(*replayed));
        let keep = move |said: StoredReply| {
            let said = StoredReply { author: self.settings.author(), ..said };
            thread.turns.update(|turns| _ = turns.last_mut().map(|turn| turn.replies.push(said)));
            self.keep_conversation(thread);
        };
        thread.start(turn.clone(), async move {
            turn.take(&self.python, &ReplyKeeper { model: &self.model, keep }, &thread).await;
        });
    }

    /// One turn after another, until the user stops one or asks something of their own.
    pub fn replay(self, mut turns: Vec<Turn>, keeps_place: bool) {
        if turns.is_empty() {
            return;
        }
        let turn = turns.remove(0);
        let thread = self.thread_for(&turn);
        thread.replayed_rounds.set(usize::MAX);
        thread.replayed.write().push(turn.clone());
        thread.keeps_place.set_value(keeps_place);
        thread.start(turn.clone(), async move {
            let unused = turn.replay(&self.python, &thread).await;
            if unused > 0 {
                self.notices.problem(format!(
                    "The replay ended sooner than the conversation did, with {} unused. Your limits, or this version of Blockwise, may differ from its maker's.",
                    count(unused, "recorded answer")
                ));
            }
            self.replay(turns, keeps_place);
        });
    }

    /// Makes way for the turn in its thread.
    fn thread_for(self, turn: &Turn) -> Thread {
        self.is_talk_latest.set(turn.talk.is_some());
        if turn.talk.is_none() {
            self.talk.stop();
            self.repair.clear();
            return self.repair;
        }
        // What was said of another program would mislead the model, and its steps lead nowhere.
        if self
            .talk
            .task
            .get_untracked()
            .zip(turn.task.as_ref())
            .is_some_and(|(old, new)| !runs_alike(&old, new))
        {
            self.talk.clear();
        }
        self.talk
    }

    fn keep_conversation(self, thread: Thread) {
        let (conversation, task) =
            (thread.turns.get_untracked(), thread.task.get_untracked().unwrap_or_default());
        let method = thread.transcript.read_untracked().method.title();
        let what =
            if thread.is_talk { "Questions and hints".to_owned() } else { format!("Repair by {method}") };
        let calls = count(conversation.iter().map(|turn| turn.replies.len()).sum(), "call");
        let detail = format!("{what}, {calls} to {}", replay::authors(&conversation).unwrap_or_default());
        let name = self.workspace.label.read_untracked().name.clone();
        let label =
            Label { id: thread.id.get_value(), kind: Kind::Conversation, name, detail, ..Label::default() };
        self.shelf.keep_run(label, Bundle { task, conversation, ..self.workspace.draft().bundle() });
    }

    /// The views go to the run that the model is judging, so that its verdicts land in sight.
    pub(super) fn follow_repair(self) {
        let repair = self.repair;
        let first = Memo::new(move |_| {
            repair.transcript.read().rounds.iter().position(|round| !matches!(round.stage, Stage::Draft(_)))
        });
        Effect::new(move || {
            if let Some(round) = first.get().filter(|_| !repair.keeps_place.get_value()) {
                self.inspect_round(repair, round, None, None);
            }
        });
    }
}
