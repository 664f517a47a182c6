//! One run, as the engine is asked for it.

use std::collections::BTreeSet;

use blockwise_project::limits::{Limit, Limits};
use blockwise_project::task::Task;
use blockwise_recording::ending::{Ending, PythonError};
use blockwise_recording::question::Question;
use blockwise_recording::{Decoder, Recording};
use serde::{Deserialize, Serialize};

use super::Abort;
use crate::errand::Errand;
use crate::screening::{Rig, Variant};
use crate::suite::{Session, Suite, TestId, TestKind, has_veiled_code, with_veiled_idle, without_veiled};

/// Which run of a task is meant. Links hold it, so a variant is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// The entry point, then the appended tests as one script.
    Script,
    /// As `Script`, but input that runs out ends the run with `Ending::NeedsInput`, not `EOFError`.
    Interactive,
    /// This one of the suite's tests, with the state that the earlier ones left. Veiled ones run only before each other.
    Test(usize),
    /// As `Test`, in the suite that a model sees, from which the hidden tests are gone.
    TestWithoutHidden(usize),
}

impl Entry {
    pub fn test(self) -> Option<usize> {
        match self {
            Self::Test(index) | Self::TestWithoutHidden(index) => Some(index),
            Self::Script | Self::Interactive => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub work: Work,
    /// In a session they are for each test.
    pub limits: Limits,
    /// With one, the run stops once it is answered, and logs nothing else.
    pub question: Option<Question>,
    /// Whether comprehensions, generator expressions and lambdas have steps.
    #[serde(default)]
    pub steps_inside: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Script,
    Interactive,
    /// The program, on the input of this one of the task's pairs.
    Case(usize),
    Tests(SessionRun),
    /// Only compiles the entry point.
    Compile,
    Errand(Errand),
    Screening(Rig, Vec<Variant>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionRun {
    pub session: Session,
    pub uses_pytest: bool,
    pub left_out: BTreeSet<TestId>,
    pub without_hidden: bool,
    /// The others are left out.
    pub only: Option<TestId>,
    /// The run ends with this test, and those before it have no steps.
    pub traced: Option<TestId>,
    pub stops_at_failure: bool,
    /// A docstring goes on after a failed example, which pytest by itself does not do.
    pub goes_past_examples: bool,
}

impl SessionRun {
    pub fn new(suite: &Suite, session: Session) -> Self {
        Self {
            session,
            uses_pytest: suite.imports_pytest || !session.is_script(),
            left_out: suite.stoppers.clone(),
            without_hidden: false,
            only: None,
            traced: None,
            stops_at_failure: false,
            goes_past_examples: false,
        }
    }
}

impl Job {
    pub fn new(task: &Task, work: Work, limits: Limits) -> Self {
        Self { task: task.clone(), work, limits, question: None, steps_inside: false }
    }

    /// `suite` is from the task's report. A test that it does not have stands for the script.
    pub fn of_entry(task: &Task, suite: &Suite, entry: Entry, limits: Limits) -> Self {
        let test = entry.test().and_then(|index| suite.tests.get(index));
        let work = match test.map(|test| (test.kind, test.session, &test.id)) {
            Some((TestKind::Output(case), ..)) => Work::Case(case),
            Some((_, Some(session), id)) => {
                let mut run = SessionRun::new(suite, session);
                run.left_out.remove(id);
                run.goes_past_examples = suite.late_examples.contains(id);
                let is_open = has_veiled_code(task) && test.is_some_and(|test| !test.is_veiled(task));
                let without_hidden = matches!(entry, Entry::TestWithoutHidden(_))
                    || (is_open && test.is_some_and(|test| !test.hidden));
                let work = Work::Tests(SessionRun { traced: Some(id.clone()), without_hidden, ..run });
                if is_open {
                    return Self::new(&with_veiled_idle(task), work, limits);
                }
                work
            }
            _ if entry == Entry::Interactive => {
                return Self::new(&without_veiled(task), Work::Interactive, limits);
            }
            _ => Work::Script,
        };
        Self::new(task, work, limits)
    }

    /// Such a job starts from an interpreter that has pytest loaded.
    pub fn uses_pytest(&self) -> bool {
        match &self.work {
            Work::Tests(run) => run.uses_pytest,
            Work::Screening(rig, _) => rig.uses_pytest(),
            _ => false,
        }
    }

    /// The run must get as far as the one that is asked about did, whatever the limits are now.
    pub fn asking(self, question: Question, about: &Recording) -> Self {
        let limits = Limits { steps: self.limits.steps.max(about.steps().len() as u32), ..self.limits };
        Self { question: Some(question), limits, ..self }
    }

    /// The recording of this job's log. `abort` is why the log stops short, if it does.
    pub fn recording(&self, log: Decoder, abort: Option<(Abort, String)>) -> Recording {
        let cut_short = match abort.unwrap_or((Abort::Crash, "the run had no ending".to_owned())) {
            (Abort::Stop, _) => Ending::Stopped,
            (Abort::Time, _) => Ending::Limit(Limit::Seconds(self.limits.seconds)),
            (Abort::Memory, _) => Ending::Limit(Limit::Memory),
            (Abort::Stack, _) if log.is_compiling() => Ending::Limit(Limit::Nesting),
            (Abort::Stack, _) => Ending::Raised(PythonError::stack_overflow()),
            (Abort::Crash, reason) => Ending::Crashed(reason),
        };
        log.finish(cut_short)
    }
}
