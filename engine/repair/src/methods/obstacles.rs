//! Reasons not to call a model on the user's program.

use blockwise_project::task::TaskKind;
use blockwise_recording::ending::PythonError;
use blockwise_recording::program::Source;
use blockwise_running::suite::{TestResult, is_marked_hidden};

use super::attempt::Attempt;

impl Attempt {
    /// Why the model should not be called on this, the user's own program.
    pub fn nothing_to_repair(&self) -> Option<String> {
        let failures: Vec<_> =
            self.report.visible_failures().into_iter().map(|index| &self.report.results[index]).collect();
        let is_script = self.report.suite.tests.is_empty();
        if let Some(limit) = failures.iter().find(|result| matches!(result, TestResult::Unavailable(_))) {
            return Some(limit.summary());
        }
        let is_unparsed_tests = |error: &PythonError| {
            error.is_syntax_error() && error.span().is_some_and(|span| span.source == Source::Tests)
        };
        let job = self.task.first_job();
        let is_blank = self.task.description.trim().is_empty() && !self.task.project.has_code();
        let reason = match failures[..] {
            _ if failures
                .iter()
                .any(|result| matches!(result, TestResult::Raised(error) if is_unparsed_tests(error))) =>
            {
                "The tests have a syntax error, and the model may not change them. Mend it first."
            }
            _ if self.report.suite.test_file.as_slice() == self.report.suite.tests
                && !is_script
                && matches!(failures[..], [TestResult::NotRun(_)]) =>
            {
                "No test was found in the tests. A test function's name must start with test."
            }
            _ if self.shows_hidden_test() => match self.report.suite.syntax_tree {
                None => {
                    "A hidden test in the code cannot be kept from the model while the code has a syntax error. Move it to the Tests tab, or mend the error."
                }
                Some(_) => {
                    "A line that is marked as hidden cannot be kept from the model, since it is in no listed test. Make it an assertion or a test function of its own."
                }
            },
            _ if job == TaskKind::Translate && self.task.cpp.trim().is_empty() => {
                "Paste the C++ to translate first."
            }
            _ if job == TaskKind::Write && is_blank && self.visible_tests().next().is_none() => {
                "There is nothing to go by. Paste a program, or say what one should do."
            }
            _ if job != TaskKind::Repair => return None,
            [TestResult::Raised(PythonError { class, .. })] if is_script && class == "EOFError" => {
                "The program ran out of input. Give it what it asks for in the Input tab, then repair it."
            }
            [] if !is_script && self.report.results.iter().all(|result| *result == TestResult::Passed) => {
                "Every test passes. Add one that shows the bug."
            }
            [] if !is_script && self.report.failure().is_none() => {
                "No test fails. Add one that shows the bug."
            }
            [] if !is_script => {
                "Only hidden tests fail, and a repair may not use those. Add a visible test that fails."
            }
            _ => return None,
        };
        Some(reason.to_owned())
    }

    /// In code that does not parse, or a script with no test to list, a marked line cannot be cut out.
    pub fn shows_hidden_test(&self) -> bool {
        let is_hidden_test = |line: &str| {
            is_marked_hidden(line)
                && ["assert", ">>>", "def test", "@"].iter().any(|start| line.trim_start().starts_with(start))
        };
        let project = &self.task.project;
        let is_script = self.report.suite.tests.is_empty() && self.syntax_failure().is_none();
        (is_script && project.tests().lines().any(is_marked_hidden))
            || project.repairable_files().any(|file| self.visible_text(file).lines().any(is_hidden_test))
    }
}
