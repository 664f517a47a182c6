//! Many variants of a program in one run, each against quick checks that stand for its tests. This only sifts: a
//! verdict is always the real runner's.

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use serde::{Deserialize, Serialize};

use crate::runner::{EngineError, Job, Runner, Tracing, Work};

/// For one variant. Only one that is stuck inside a built-in comes near it.
const SECONDS: u32 = 1;
/// So many passes through a loop take about as long as compiling a variant, which is the unit of work.
const TURNS_A_UNIT: usize = 250;
const UNITS_TO_START: usize = 30;
const UNITS_WHEN_STUCK: usize = 1500;

/// A program and its checks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// The Python files without their bare assertions, cut between top-level statements. Each is compiled once.
    pub pieces: Vec<Piece>,
    pub checks: Vec<Check>,
    /// A variant that does no better than this on one of the first checks is not tried on the others.
    pub to_beat: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub path: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// The file among whose names it runs. None for the entry point with its appended tests.
    pub home: Option<String>,
    /// Statements to run first.
    pub set_up: String,
    pub kind: CheckKind,
    /// The most passes through loops and functions that it may make.
    pub turns: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckKind {
    Statement(String),
    /// Two expressions.
    Equal(String, String),
    /// An expression, whose value is the outcome's text.
    Value(String),
    /// A doctest's examples, of which the last counts.
    Examples(String),
    /// The names in a test's node id, and which of its sets of parameters is meant.
    Function(Vec<String>, usize),
    /// The program's input, and what it should print.
    Output(String, String),
}

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mark {
    Endless,
    Raised,
    WrongType,
    Wrong,
    Passed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcome {
    pub mark: Mark,
    /// The wrong value, or the error.
    pub text: String,
}

/// The pieces that it replaces, by their numbers.
pub type Variant = Vec<(usize, String)>;

/// What the engine notes of each variant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screened {
    /// As far as it was tried. Empty if it does not compile.
    pub outcomes: Vec<Outcome>,
    pub turns: u32,
}

impl Screened {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("outcomes are plain data")
    }

    pub fn passed(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.mark == Mark::Passed).count()
    }
}

impl Rig {
    pub fn uses_pytest(&self) -> bool {
        self.checks.iter().any(|check| matches!(check.kind, CheckKind::Examples(_) | CheckKind::Function(..)))
            || self.pieces.iter().any(|piece| piece.text.contains("pytest"))
    }

    /// What came of each variant, and the work that it all took.
    pub async fn screen(
        &self,
        runner: &impl Runner,
        task: &Task,
        variants: &[Variant],
    ) -> Result<(Vec<Screened>, usize), EngineError> {
        let (mut all, mut work) = (Vec::<Screened>::new(), 0);
        let limits = Limits { seconds: SECONDS, ..runner.limits() };
        while all.len() < variants.len() {
            let job = Job::new(task, Work::Screening(self.clone(), variants[all.len()..].to_vec()), limits);
            let recording = runner.execute(job, Tracing::Off).await?;
            all.extend(recording.notes().iter().filter_map(|note| postcard::from_bytes(note).ok()));
            work += UNITS_TO_START;
            if all.len() < variants.len() {
                // That one took the interpreter down.
                all.push(Screened::default());
                work += UNITS_WHEN_STUCK;
            }
            if work > 3 * UNITS_WHEN_STUCK {
                all.resize(variants.len(), Screened::default());
            }
        }
        let turns: usize = all.iter().map(|screened| screened.turns as usize).sum();
        Ok((all, work + variants.len() + turns / TURNS_A_UNIT))
    }
}
