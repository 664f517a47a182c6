//! Everything that a repair did, in the order in which it happened.

use std::cell::RefCell;

use crate::methods::Method;
use crate::model::{Message, ModelError};
use crate::reply::verdicts::Verdict;
use crate::runner::{EngineError, Entry, Report};
use crate::task::TaskKind;
use crate::text::thousands;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    pub method: Method,
    pub rounds: Vec<Round>,
    /// The program that the method has arrived at, once it has replaced the task's own.
    pub program: Option<String>,
    /// None while the repair goes on.
    pub outcome: Option<Outcome>,
}

/// Rounds and samples count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The first program of a task that has none.
    Draft(TaskKind),
    Repair(u32),
    Sample {
        round: u32,
        number: u32,
    },
}

impl std::fmt::Display for Stage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Draft(TaskKind::Translate) => write!(formatter, "Translation"),
            Self::Draft(_) => write!(formatter, "First draft"),
            Self::Repair(round) => write!(formatter, "Round {round}"),
            Self::Sample { round: 1, number } => write!(formatter, "Sample {number}"),
            Self::Sample { round, number } => write!(formatter, "Round {round}, sample {number}"),
        }
    }
}

/// What the model was shown of a failure, where that is not a list of blocks.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    Feedback(String),
    InlineTraces(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub stage: Stage,
    /// The program under study and how it was run, which is enough to record that run again.
    pub code: String,
    pub entry: Entry,
    pub failure: String,
    pub blocks: Vec<ShownBlock>,
    pub evidence: Option<Evidence>,
    pub exchanges: Vec<Exchange>,
    pub candidate: Option<Candidate>,
}

/// A block that the model was shown, numbered by its place in [`Round::blocks`].
#[derive(Clone, Debug, PartialEq)]
pub struct ShownBlock {
    /// A step in its last row.
    pub step: usize,
    pub line: u32,
    pub code: String,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Draft,
    Diagnosis,
    Fix,
}

impl Purpose {
    pub fn subject(self) -> &'static str {
        match self {
            Self::Draft => "a program",
            Self::Diagnosis => "verdicts",
            Self::Fix => "a fix",
        }
    }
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
    pub notes: Vec<String>,
    /// Set while a call that failed waits to be made again.
    pub waiting: Option<String>,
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

/// Result files hold the variants' names, so one is never renamed.
#[derive(Clone, Debug, PartialEq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    #[error("The last change passes every visible test.")]
    Repaired,
    #[error(
        "The change runs without an error. There is no test to check it by, so read it before you apply it."
    )]
    Unchecked,
    #[error("The rounds are used up, and no change passed every test.")]
    OutOfRounds,
    #[error("Stopped before the next call, which would pass the budget of {} tokens.", thousands(*.0))]
    OutOfTokens(usize),
    #[error("The model wrote no program that could be used.")]
    NoDraft,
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

impl Transcript {
    pub fn exchanges(&self) -> impl Iterator<Item = &Exchange> {
        self.rounds.iter().flat_map(|round| &round.exchanges)
    }

    /// The calls that the model answered.
    pub fn calls(&self) -> usize {
        self.exchanges().filter(|exchange| exchange.tokens.is_some()).count()
    }

    pub fn tokens(&self) -> Tokens {
        Tokens::of(self.exchanges())
    }
}

impl Round {
    pub fn new(stage: Stage, code: &str, entry: Entry, failure: &str) -> Self {
        Self {
            stage,
            code: code.to_owned(),
            entry,
            failure: failure.to_owned(),
            blocks: Vec::new(),
            evidence: None,
            exchanges: Vec::new(),
            candidate: None,
        }
    }

    pub fn tokens(&self) -> Tokens {
        Tokens::of(&self.exchanges)
    }

    /// What the model said beside its code, in the latest reply that was asked for some.
    pub fn rationale(&self) -> String {
        let asked = self.exchanges.last().filter(|exchange| exchange.purpose != Purpose::Diagnosis);
        asked.map(|exchange| crate::reply::prose(&exchange.reply)).unwrap_or_default()
    }
}

impl Exchange {
    pub fn new(purpose: Purpose, messages: Vec<Message>) -> Self {
        Self {
            purpose,
            messages,
            sent: String::new(),
            reasoning: String::new(),
            reply: String::new(),
            tokens: None,
            problem: None,
            notes: Vec::new(),
            waiting: None,
        }
    }

    /// The messages, for reading.
    pub fn request(&self) -> String {
        self.messages.iter().map(|message| format!("[{:?}]\n{}\n\n", message.role, message.content)).collect()
    }

    /// The model's reasoning, whether it came apart or in tags in the reply.
    pub fn all_reasoning(&self) -> String {
        format!("{}{}", self.reasoning, crate::reply::split_reasoning(&self.reply).0).trim().to_owned()
    }
}

impl Tokens {
    fn of<'a>(exchanges: impl IntoIterator<Item = &'a Exchange>) -> Self {
        exchanges.into_iter().filter_map(|exchange| exchange.tokens).fold(Self::default(), |sum, own| Self {
            count: sum.count + own.count,
            is_estimate: sum.is_estimate || own.is_estimate,
        })
    }
}

impl std::fmt::Display for Tokens {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{} tokens", if self.is_estimate { "about " } else { "" }, thousands(self.count))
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
