//! Answers a model's questions from a recording.

use std::cmp::Reverse;
use std::collections::HashMap;

use blockwise_project::text::count;
use blockwise_recording::program::{ScopeKind, Term};
use blockwise_recording::{Activation, Place};
use blockwise_running::runner::Runner;

use super::Witness;
use crate::reply::queries::{self, Query};
use crate::trace::excerpt::{self, Excerpt};

const LONGEST_VALUE: usize = 100;
/// A long history keeps this many values from each end.
const HISTORY_ENDS: usize = 8;
const CALL_TOKENS: usize = 500;
/// How many steps a history is looked for in.
const MOST_STEPS: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Answered {
    pub question: String,
    pub answer: String,
}

impl Witness<'_> {
    pub async fn answer(&self, runner: &impl Runner, reply: &str) -> Vec<Answered> {
        let mut all = Vec::new();
        for (question, query) in queries::find(reply) {
            let answer =
                self.answer_one(runner, query).await.unwrap_or_else(|reason| format!("No answer: {reason}."));
            all.push(Answered { question, answer });
        }
        all
    }

    async fn answer_one(&self, runner: &impl Runner, query: Query) -> Result<String, String> {
        if let Query::Value(_, step) | Query::Call(step) = query {
            self.refusal(step).map_or(Ok(()), Err)?;
        }
        match query {
            Query::History(name) => self.history(&name),
            Query::Value(expression, step) => {
                let value = self.evaluate(runner, &expression, step, self.times(step)[0]).await?;
                Ok(format!("[step {}] {expression} = {value}", step + 1))
            }
            Query::Call(step) => self.call(step),
            Query::Unreadable => {
                Err("write `ASK history NAME`, `ASK value EXPRESSION at step N` or `ASK call at step N`"
                    .to_owned())
            }
        }
    }

    /// Each step among these after which a place holds a new value, with that value, in the order of those changes.
    /// Two calls' variables of one name are two places.
    pub(super) fn values_of(&self, term: &Term, steps: impl Iterator<Item = usize>) -> Vec<(usize, String)> {
        let recording = self.recording;
        // A statement ends after the calls that it makes.
        let mut ends = Vec::from_iter(steps.map(|step| (self.times(step)[0], Reverse(step))));
        ends.sort_unstable();
        let (mut values, mut latest) = (Vec::new(), HashMap::new());
        for (time, Reverse(step)) in ends {
            let found = recording.resolve(term, recording.step(step).frame, time);
            let Some(found) = found.filter(|found| found.is_whole) else { continue };
            let holder = match found.place {
                Place::Variable(frame, _) => (Some(frame), None),
                Place::Entry(object, _) => (None, Some(object)),
            };
            let text = recording.repr(found.value, time, LONGEST_VALUE);
            if latest.insert(holder, text.clone()).as_ref() != Some(&text) {
                values.push((step, text));
            }
        }
        values
    }

    fn history(&self, name: &str) -> Result<String, String> {
        let mut steps = self.steps();
        let values = self.values_of(&Term::Name(name.to_owned()), steps.by_ref().take(MOST_STEPS));
        let mut lines: Vec<String> =
            values.iter().map(|(step, value)| format!("[step {}] {name} = {value}", step + 1)).collect();
        if let Some(left_out) = lines.len().checked_sub(2 * HISTORY_ENDS).filter(|&left_out| left_out > 1) {
            lines.splice(
                HISTORY_ENDS..HISTORY_ENDS + left_out,
                [format!("... {} left out", count(left_out, "value"))],
            );
        }
        lines.extend(steps.next().map(|step| format!("... nothing from step {} on was looked at", step + 1)));
        if values.is_empty() {
            Err(format!("the run has no variable called {name}"))
        } else {
            Ok(lines.join("\n"))
        }
    }

    /// The first call that a step makes, or else the one that it is in.
    pub(super) fn call_at(&self, step: usize) -> Result<&Activation, String> {
        let recording = self.recording;
        let made = recording.site_at(step).and_then(|_| recording.calls_of(step).next());
        let call = recording.activation(made.filter(|&first| self.tells_of(first)).unwrap_or(step));
        match recording.scope_of(call.frame).kind {
            ScopeKind::Function => Ok(call),
            _ => Err(format!("step {} makes no call, and is in none", step + 1)),
        }
    }

    /// Its own, without those of the calls that it makes.
    pub(super) fn steps_of(&self, call: &Activation) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let during = call.first..=call.last.unwrap_or(u32::MAX);
        let all = self.recording.frame_steps(call.frame).iter();
        all.filter(move |step| during.contains(step)).map(|&step| step as usize)
    }

    fn call(&self, step: usize) -> Result<String, String> {
        let (recording, call) = (self.recording, self.call_at(step)?);
        let (first, last) = (call.first as usize, call.last.map(|last| last as usize));
        let steps = self.steps_of(call);
        let mut excerpt = Excerpt::new(recording, self.focus, LONGEST_VALUE);
        excerpt.fill(steps.clone().rev().take(3).chain(steps), CALL_TOKENS, usize::MAX);
        let result = last.and_then(|last| excerpt::exit_words(recording, last, LONGEST_VALUE));
        let called = excerpt::call(recording, first, LONGEST_VALUE);
        Ok(format!("{called} {}\n{}", result.as_deref().unwrap_or("never returns"), excerpt.text()))
    }
}
