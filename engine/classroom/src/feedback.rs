//! A student's program with the test that it fails first, and no other hidden test in sight.

use blockwise_project::task::Task;
use blockwise_running::runner::{EngineError, Entry, Grading, Report, Runner};
use blockwise_running::suite::{TestKind, TestResult, with_veiled_idle};
use blockwise_sharing::bundle::Bookmark;

use crate::hidden_code::HiddenCode;
use crate::one_row::{self, Narrowing};
use crate::sheet::{Cell, Mark};

const SOME_LEFT_OUT: &str = "This link leaves out some of the hidden tests.";
const NOT_SHOWN: &str = "Your program failed a test that cannot be shown without giving hidden ones away.";
const ONLY_AFTER_OTHERS: &str =
    "It fails only after other tests. Does your program keep something between calls?";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Feedback {
    pub task: Task,
    pub place: Bookmark,
}

impl Feedback {
    /// `hidden` is that of the task. The failure is shown only if it is the same without the other hidden tests.
    pub async fn of(
        runner: &impl Runner,
        mark: &Mark,
        task: &Task,
        hidden: &HiddenCode,
    ) -> Result<Self, EngineError> {
        let Some(failure) = mark.failure() else { return Ok(Self::sparing(task, hidden, None)) };
        let spared = Some(failure.test.kind);
        if hidden.is_empty() {
            return Ok(Self::sparing(task, hidden, spared).opening_at(failure));
        }
        let closed = Self::sparing(task, hidden, None).saying(NOT_SHOWN);
        let open = match one_row::narrowing(runner, task, failure).await? {
            Narrowing::NoTable => Self::sparing(task, hidden, spared),
            Narrowing::Edit(edit) => {
                let narrowed = Task { project: hidden.with_marks(edit).apply(&task.project), ..task.clone() };
                let hidden = HiddenCode::of(&narrowed, &runner.discover(&narrowed).await?);
                Self::sparing(&narrowed, &hidden, hidden.on_line_of(&failure.test)).saying(SOME_LEFT_OUT)
            }
            Narrowing::Impossible => return Ok(closed),
        };
        let grading = Grading { limits: runner.limits(), ..Grading::new(runner.limits()) };
        let cells =
            Cell::all_in(task, &Report::graded(runner, &with_veiled_idle(&open.task), grading).await?);
        // A fixture with parameters makes several tests of one.
        let is_one =
            |again: &Cell| cells.iter().filter(|cell| cell.test.kind == again.test.kind).count() == 1;
        Ok(match cells.iter().find(|cell| !cell.result.is_ok()) {
            Some(again)
                if is_alike(&again.result, &failure.result) && (is_one(again) || !failure.test.hidden) =>
            {
                open.opening_at(again)
            }
            None if failure.result.is_evidence() => closed.saying(ONLY_AFTER_OTHERS),
            _ => closed,
        })
    }

    fn sparing(task: &Task, hidden: &HiddenCode, spared: Option<TestKind>) -> Self {
        let feedback = Self { task: hidden.veiled_in(task, spared), place: Bookmark::default() };
        if hidden.loses_tests(spared) { feedback.saying(SOME_LEFT_OUT) } else { feedback }
    }

    fn saying(mut self, remark: &str) -> Self {
        if !self.task.description.ends_with(remark) {
            self.task.description = format!("{}\n\n{remark}", self.task.description).trim_start().to_owned();
        }
        self
    }

    fn opening_at(self, cell: &Cell) -> Self {
        let (entry, test) = (Some(Entry::Test(cell.index)), cell.test.name.clone());
        Self { place: Bookmark { entry, test, ..Bookmark::default() }, ..self }
    }
}

fn is_alike(one: &TestResult, other: &TestResult) -> bool {
    match (one, other) {
        // Which limit it meets depends on how many steps it was given.
        (TestResult::Unfinished(_), TestResult::Unfinished(_)) => true,
        _ => one.summary() == other.summary(),
    }
}
