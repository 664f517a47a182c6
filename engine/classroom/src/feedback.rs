//! A student's program with the test that it fails first, and no other hidden test in sight.

use blockwise_project::task::Task;
use blockwise_running::runner::{EngineError, Entry, Grading, Report, Runner};
use blockwise_running::suite::{TestKind, TestResult, with_veiled_idle};
use blockwise_sharing::bundle::Bookmark;

use crate::hidden_code::HiddenCode;
use crate::one_row::{self, Narrowing};
use crate::sheet::{Cell, Mark};

const SOME_LEFT_OUT: &str = "This link leaves out some hidden tests.";
const ALL_PASS: &str = "In marking, every test passed.";
const NOT_SHOWN: &str = "In marking, a test failed that cannot be shown, as it would give hidden ones away.";
const ONLY_AFTER_OTHERS: &str =
    "In marking, a test failed, but only after hidden ones. Does your program keep something between calls?";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Feedback {
    pub task: Task,
    pub place: Bookmark,
    /// It goes before the description.
    pub remark: Option<&'static str>,
}

impl Feedback {
    /// `hidden` is that of the task. The failure is shown only if it is the same without the other hidden tests.
    pub async fn of(
        runner: &impl Runner,
        mark: &Mark,
        task: &Task,
        hidden: &HiddenCode,
    ) -> Result<Self, EngineError> {
        let closed = Self::sparing(task, hidden, None);
        let Some(failure) = mark.failure() else {
            let is_full = mark.is_full(mark.cells.len());
            return Ok(Self {
                remark: closed.remark.map(|lacks| if is_full { ALL_PASS } else { lacks }),
                ..closed
            });
        };
        if hidden.is_empty() {
            return Ok(Self::sparing(task, hidden, Some(failure.test.kind)).opening_at(failure));
        }
        let (task, hidden, spared, remark) = match one_row::narrowing(runner, task, failure).await? {
            Narrowing::NoTable => (task.clone(), hidden.clone(), Some(failure.test.kind), None),
            Narrowing::Edit(edit) => {
                let narrowed = Task { project: hidden.with_marks(edit).apply(&task.project), ..task.clone() };
                let hidden = HiddenCode::of(&narrowed, &runner.discover(&narrowed).await?);
                let spared = hidden.on_line_of(&failure.test);
                (narrowed, hidden, spared, Some(SOME_LEFT_OUT))
            }
            Narrowing::Impossible => return Ok(Self { remark: Some(NOT_SHOWN), ..closed }),
        };
        let (mut why_not, is_own_failure) = (NOT_SHOWN, failure.test.fails_by_itself(&failure.result));
        for hidden in [hidden.clone()].into_iter().chain(hidden.widened()) {
            let open = Self::sparing(&task, &hidden, spared);
            let grading = Grading { limits: runner.limits(), ..Grading::new(runner.limits()) };
            let cells =
                Cell::all_in(&task, &Report::graded(runner, &with_veiled_idle(&open.task), grading).await?);
            // A fixture with parameters makes several tests of one.
            let is_one = |again: &Cell| {
                !failure.test.hidden
                    || cells.iter().filter(|cell| cell.test.kind == again.test.kind).count() == 1
            };
            match cells.iter().find(|cell| !cell.result.is_ok()) {
                Some(again) if is_alike(&again.result, &failure.result) && is_one(again) => {
                    return Ok(Self { remark: remark.or(open.remark), ..open.opening_at(again) });
                }
                None if is_own_failure => why_not = ONLY_AFTER_OTHERS,
                _ => {}
            }
        }
        Ok(Self { remark: Some(why_not), ..closed })
    }

    fn sparing(task: &Task, hidden: &HiddenCode, spared: Option<TestKind>) -> Self {
        let remark = hidden.loses_tests(spared).then_some(SOME_LEFT_OUT);
        Self { task: hidden.veiled_in(task, spared), place: Bookmark::default(), remark }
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
