//! The tests of a task, and what running one of them showed.

mod hiding;
mod order;
mod result;
mod veiling;

use std::collections::BTreeSet;

use blockwise_project::project::File;
use blockwise_recording::program::{FileId, Span};
pub use hiding::{HIDDEN_MARK, is_marked_hidden, without_hidden_mark};
pub use result::{LONGEST_VALUE, Status, TestResult};
use serde::{Deserialize, Serialize};
pub use veiling::{
    VEILED_NAME, has_veiled_code, unveiled, veiled_assertion, veiled_set_up, with_veiled_idle, without_veiled,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    /// Those that pytest collects are known only once it has run.
    pub tests: Vec<TestCase>,
    pub sessions: Vec<Session>,
    /// Whether a session of statements has a use for pytest too, as for `pytest.approx`.
    pub imports_pytest: bool,
    /// A file that is meant to hold tests. It fails if the task turns out to have none.
    pub test_file: Option<TestCase>,
    /// The tests that ended their interpreter, as an endless loop does. The others run without them.
    pub stoppers: BTreeSet<TestId>,
    /// The examples that follow a failed one in their docstring. They have a run of their own, so that no other
    /// test sees what they leave behind.
    pub late_examples: BTreeSet<TestId>,
    /// The top-level statements of the entry point that are tests and not program.
    pub test_code: Vec<Span>,
    /// Those of its statements that only make ready for its tests, or help them.
    pub set_up: Vec<Span>,
    /// Where hidden tests are written. This is known even if pytest fails to collect them.
    pub hidden_tests: Vec<Span>,
    /// The statements of any file that are no tests, and are kept from a model with the hidden ones.
    pub hidden_set_up: Vec<Span>,
    /// Hidden statements, each with another that it cannot run as written without.
    pub hidden_needs: Vec<(Span, Span)>,
    /// The same, if the program changes the arguments that it is given.
    pub wider_hidden_needs: Vec<(Span, Span)>,
    /// A hash of the code's syntax trees without their docstrings, if the entry point parses.
    pub syntax_tree: Option<u64>,
}

impl Suite {
    /// What in the entry point is not a repair's to change.
    pub fn fixed_code(&self) -> impl Iterator<Item = Span> {
        self.test_code.iter().chain(&self.set_up).chain(&self.hidden_set_up).copied()
    }
}

/// Tests that run in order, in one interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Session {
    /// The bare assertions of this file, which runs as a script.
    Statements(FileId),
    /// pytest, on the functions and classes in the entry point and the appended tests.
    Pasted,
    /// `python -m pytest --doctest-modules`.
    Files,
}

impl Session {
    pub fn is_script(self) -> bool {
        matches!(self, Self::Statements(_))
    }
}

/// It holds from run to run, and through edits of the code under test.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestId {
    /// pytest's node id, or one in its likeness.
    pub node: String,
    /// pytest takes a docstring for one test. This is the place of an example in it, from 1, and else 0.
    pub example: u32,
}

impl TestId {
    pub fn new(node: impl Into<String>) -> Self {
        Self { node: node.into(), example: 0 }
    }

    pub fn path(&self) -> &str {
        self.node.split("::").next().unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestCase {
    pub id: TestId,
    /// None for one that has an interpreter to itself.
    pub session: Option<Session>,
    pub name: String,
    pub kind: TestKind,
    /// The test with its set-up lines, as a model is shown it.
    pub text: String,
    pub hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestKind {
    /// An assertion, test function or doctest example, written here.
    Written(Span),
    /// This one of the task's input and output pairs.
    Output(usize),
    /// What this file does outside its tests. It is listed only if something goes amiss there.
    File(FileId),
}

impl TestCase {
    /// Whether the failure came in this test's own code, and not in what ran around it.
    pub fn fails_by_itself(&self, result: &TestResult) -> bool {
        result.status() == Status::Failed && !matches!(self.kind, TestKind::File(_))
    }

    pub fn of_file(file: File<'_>, session: Session, text: String) -> Self {
        let name = match session {
            Session::Statements(_) => format!("The rest of {}", file.path),
            Session::Pasted | Session::Files => file.path.to_owned(),
        };
        let (id, kind) = (TestId::new(file.path), TestKind::File(file.id));
        Self { id, session: Some(session), name, kind, text, hidden: false }
    }
}
