//! Whether a change has left the tests as they were.

use std::collections::HashMap;

use blockwise_project::project::File;
use blockwise_project::task::Task;
use blockwise_recording::ending::Phase;
use blockwise_recording::program::Source;
use blockwise_running::suite::{Session, TestCase, TestKind, TestResult};

use super::attempt::Attempt;

impl Attempt {
    /// Whether `next` has every test that this has, unchanged, and gets round none of them. One that cannot be
    /// loaded may lack them, and fail by that, unless a hidden test in its code could then be seen.
    pub fn keeps_tests_in(&self, next: &Self) -> bool {
        let (before, after) = (&self.report, &next.report);
        let is_broken = after.results.iter().any(|result| {
            matches!(result, TestResult::Raised(error) | TestResult::Unavailable(error)
                if error.is_syntax_error() || error.phase == Phase::Collection)
        });
        let is_in_code =
            |test: &TestCase| matches!(test.kind, TestKind::Written(span) if span.source != Source::Tests);
        let likeness = |test: &TestCase| {
            // It cannot have been edited, though it is worded after the function that it is given.
            let is_fixed = matches!(test.session, Some(Session::Statements(_))) && !is_in_code(test);
            // The ids of a test's parameters may hold values of the program's.
            let name = if is_fixed { &test.id.node } else { test.name.split('[').next().unwrap_or_default() };
            (name.to_owned(), test.hidden, is_in_code(test), (!is_fixed).then(|| test.text.clone()))
        };
        let is_evaded =
            |result: &TestResult| matches!(result, TestResult::Skipped(_) | TestResult::ExpectedFailure(_));
        let mut left: HashMap<_, Vec<bool>> = HashMap::new();
        let written = |(test, _): &(&TestCase, &TestResult)| matches!(test.kind, TestKind::Written(_));
        for (test, result) in after.suite.tests.iter().zip(&after.results).filter(written).rev() {
            left.entry(likeness(test)).or_default().push(is_evaded(result));
        }
        let has_all = before.suite.tests.iter().zip(&before.results).filter(written).all(|(test, result)| {
            match left.get_mut(&likeness(test)).and_then(Vec::pop) {
                Some(is_evaded_now) => !is_evaded_now || is_evaded(result),
                None => is_broken && !(test.hidden && is_in_code(test)),
            }
        });
        let keeps_set_up = self.has_set_up_of(next) && next.has_set_up_of(self);
        has_all && keeps_set_up && meddling(&next.task) <= meddling(&self.task)
    }

    /// By its text, since a fix may change which statements the program itself reads.
    fn has_set_up_of(&self, other: &Self) -> bool {
        let (own, others) = (self.task.project.main_file().text, other.task.project.main_file().text);
        other.report.suite.set_up.iter().all(|span| own.contains(&others[span.range()]))
    }
}

/// How often the code names the test runners' means, by which it could skip or blunt tests that were never seen to run.
fn meddling(task: &Task) -> usize {
    let words = [
        "pytest.skip",
        "pytest.xfail",
        "pytest.exit",
        "pytestmark",
        "import skip",
        "SkipTest",
        "__test__",
        "TestCase.",
    ];
    let in_file = |file: File<'_>| words.iter().map(|word| file.text.matches(word).count()).sum::<usize>();
    task.project.repairable_files().map(in_file).sum()
}
