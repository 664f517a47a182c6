//! Everything that a repair did, in the order in which it happened.

use std::cell::RefCell;

use crate::model::{Message, ModelError};
use crate::reply::verdicts::Verdict;
use crate::runner::{EngineError, Entry, Report};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    pub rounds: Vec<Round>,
    /// None while the repair goes on.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    /// The program under study and how it was run, which is enough to record that run again.
    pub code: String,
    pub entry: Entry,
    pub failure: String,
    pub blocks: Vec<ShownBlock>,
    pub exchanges: Vec<Exchange>,
    pub candidate: Option<Candidate>,
}

/// A block that the model was shown, numbered by its place in [`Round::blocks`].
#[derive(Clone, Debug, PartialEq)]
pub struct ShownBlock {
    /// The first step of its last row.
    pub step: usize,
    pub line: u32,
    pub code: String,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Diagnosis,
    Fix,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub purpose: Purpose,
    pub messages: Vec<Message>,
    pub sent: String,
    pub reasoning: String,
    pub reply: String,
    /// Set once the reply is whole.
    pub tokens: Option<Tokens>,
    /// Why the reply was of no use, or never came.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub count: usize,
    pub is_estimate: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub code: String,
    /// None while its tests run.
    pub report: Option<Report>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Outcome {
    #[error("The last change passes every visible test.")]
    Repaired,
    #[error(
        "The change runs without an error. There is no test to check it by, so read it before you apply it."
    )]
    Unchecked,
    #[error("The rounds are used up, and no change passed every test.")]
    OutOfRounds,
    /// The model was not called, for this reason.
    #[error("{0}")]
    NothingToRepair(String),
    #[error("Stopped. Everything up to here is kept.")]
    Stopped,
    #[error(transparent)]
    ModelFailed(#[from] ModelError),
    #[error(transparent)]
    EngineFailed(#[from] EngineError),
}

impl Round {
    pub fn tokens(&self) -> Tokens {
        self.exchanges.iter().filter_map(|exchange| exchange.tokens).fold(Tokens::default(), |sum, own| {
            Tokens { count: sum.count + own.count, is_estimate: sum.is_estimate || own.is_estimate }
        })
    }
}

/// Where a method writes, so that a page can show the transcript as it grows.
pub trait Journal {
    fn edit(&self, edit: impl FnOnce(&mut Transcript));

    fn edit_round(&self, edit: impl FnOnce(&mut Round)) {
        self.edit(|transcript| _ = transcript.rounds.last_mut().map(edit));
    }

    fn edit_exchange(&self, edit: impl FnOnce(&mut Exchange)) {
        self.edit_round(|round| _ = round.exchanges.last_mut().map(edit));
    }
}

impl Journal for RefCell<Transcript> {
    fn edit(&self, edit: impl FnOnce(&mut Transcript)) {
        edit(&mut self.borrow_mut());
    }
}
