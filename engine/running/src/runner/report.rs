//! A task's tests with their results.

use std::collections::BTreeSet;
use std::sync::Arc;

use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_recording::ending::Phase;

use super::{EngineError, Entry, Grader, Grading, Runner};
use crate::footprint::Footprint;
use crate::suite::{
    Session, Status, Suite, TestCase, TestKind, TestResult, has_veiled_code, with_veiled_idle,
};

/// Run alone, a test may take this many times its steps in the suite, and no fewer than so many.
const SLACK_ALONE: usize = 20;
const FEWEST_STEPS_ALONE: usize = 100_000;

/// A task with no tests has one result: its run as a script.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub suite: Arc<Suite>,
    pub results: Vec<TestResult>,
    pub footprints: Vec<Footprint>,
    /// Whether the visible tests' results are from a run of their own, without the hidden ones.
    pub(super) leaves_out_hidden: bool,
    /// The tests that a hidden one makes pass, or fail. They count as hidden.
    pub(super) withheld: BTreeSet<usize>,
}

/// How a test's verdict depends on the tests before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderEffect {
    PassesAlone,
    FailsAlone,
}

impl OrderEffect {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::PassesAlone => {
                "It passes when run alone, so it fails because of what an earlier test left behind."
            }
            Self::FailsAlone => "It fails when run alone, so it relies on what an earlier test left behind.",
        }
    }
}

impl Report {
    pub fn before_running(suite: Suite) -> Self {
        let count = suite.tests.len();
        let (results, footprints) =
            (vec![TestResult::NotRun(String::new()); count], vec![Footprint::default(); count]);
        Self { suite: suite.into(), results, footprints, ..Self::default() }
    }

    pub async fn graded(runner: &impl Runner, task: &Task, grading: Grading) -> Result<Self, EngineError> {
        Grader::new(task, runner.discover(task).await?, grading).finish(runner).await
    }

    /// The last word on a program: each test may take its whole time.
    pub async fn verdict(
        runner: &impl Runner,
        task: &Task,
        stops_at_failure: bool,
    ) -> Result<Self, EngineError> {
        let grading = Grading { is_patient: true, stops_at_failure, ..Grading::new(runner.limits()) };
        Self::graded(runner, task, grading).await
    }

    /// For a repair. It has a failure if the whole suite has, but no visible result owes anything to a hidden test.
    pub async fn of(runner: &impl Runner, task: &Task) -> Result<Self, EngineError> {
        let (suite, grading) = (runner.discover(task).await?, Grading::new(runner.limits()));
        let mut grader = Grader::new(task, suite.clone(), grading.clone());
        let mut report = grader.finish(runner).await?;
        // Only then, or every endless loop would cost the whole time limit.
        if grader.ran_out_of_steps && report.visible_failures().is_empty() {
            let patient = Grading { is_patient: true, ..grading };
            report = Grader::new(task, suite.clone(), patient).finish(runner).await?;
        }
        report.regrade_visible(runner, task, suite).await?;
        Ok(report)
    }

    /// Gives the visible tests the results that they have without the hidden ones, and the hidden tests that can be read
    /// those that they have without the veiled ones. `suite` is as it was discovered.
    pub async fn regrade_visible(
        &mut self,
        runner: &impl Runner,
        task: &Task,
        suite: Suite,
    ) -> Result<(), EngineError> {
        let grading = Grading::new(runner.limits());
        let is_readable = |test: &TestCase| test.hidden && test.session.is_some() && !test.is_veiled(task);
        if has_veiled_code(task) && self.suite.tests.iter().any(is_readable) {
            let idle = with_veiled_idle(task);
            self.take(&Grader::new(&idle, suite.clone(), grading.clone()).finish(runner).await?, is_readable);
        }
        if self.has_hidden_influence() {
            let visible = Grading { without_hidden: true, ..grading };
            self.take(&Grader::new(task, suite, visible).finish(runner).await?, |test| !test.hidden);
            self.leaves_out_hidden = true;
        }
        Ok(())
    }

    /// For showing before `regrade_visible`: a failure that may quote what veiled code left behind gives way to `excuse`.
    pub fn with_failures_held_back(mut self, task: &Task, excuse: &str) -> Self {
        if !has_veiled_code(task) {
            return self;
        }
        let mut follows_veiled = !self.suite.hidden_set_up.is_empty();
        let has_others = self.suite.sessions.len() > 1;
        for (test, result) in self.suite.tests.iter().zip(&mut self.results) {
            if test.is_veiled(task) {
                follows_veiled = true;
            } else if (follows_veiled || has_others)
                && test.session.is_some()
                && matches!(result, TestResult::Wrong(_) | TestResult::Raised(_))
            {
                *result = TestResult::NotRun(excuse.to_owned());
            }
        }
        self
    }

    /// Whether a hidden test may have run before something that is visible.
    fn has_hidden_influence(&self) -> bool {
        let mut hidden =
            self.suite.tests.iter().filter(|test| test.session.is_some()).map(|test| test.hidden);
        let come_last =
            matches!(self.suite.sessions[..], [Session::Statements(_)]) && hidden.clone().is_sorted();
        !self.suite.hidden_set_up.is_empty() || (!come_last && hidden.any(|hidden| hidden))
    }

    /// Marks a report that was graded without the hidden tests.
    pub(crate) fn without_hidden(self) -> Self {
        Self { leaves_out_hidden: true, ..self }
    }

    /// The results of these tests, from a run without some others.
    fn take(&mut self, other: &Self, is_wanted: impl Fn(&TestCase) -> bool) {
        for (index, test) in self.suite.tests.iter().enumerate().filter(|(_, test)| is_wanted(test)) {
            match other.index_of(test).filter(|&at| other.results[at].is_ok() == self.results[index].is_ok())
            {
                Some(at) => {
                    self.results[index] = other.results[at].clone();
                    self.footprints[index] = other.footprints[at].clone();
                }
                None => drop(self.withheld.insert(index)),
            }
        }
    }

    pub fn index_of(&self, test: &TestCase) -> Option<usize> {
        self.suite.tests.iter().position(|other| other.id == test.id && other.session == test.session)
    }

    /// None if nothing ran before it, or if that makes no difference.
    pub async fn order_effect(
        &self,
        runner: &impl Runner,
        task: &Task,
        index: usize,
    ) -> Result<Option<OrderEffect>, EngineError> {
        if !self.may_depend_on_order(index) {
            return Ok(None);
        }
        let (test, grading) = (&self.suite.tests[index], Grading::new(runner.limits()));
        let steps = (SLACK_ALONE * self.footprints[index].steps).max(FEWEST_STEPS_ALONE);
        let limits = Limits { steps: steps.min(grading.limits.steps as usize) as u32, ..grading.limits };
        let grading =
            Grading { limits, only: Some(test.clone()), without_hidden: self.leaves_out_hidden, ..grading };
        let alone = Grader::new(task, Suite::clone(&self.suite), grading).finish(runner).await?;
        // What tears down a whole module or class fails with whichever test is last.
        let is_own = |result: &&TestResult| !matches!(result, TestResult::Raised(error) if error.phase == Phase::TearDown);
        let alone = alone.index_of(test).map(|at| &alone.results[at]).filter(is_own);
        Ok(match (&self.results[index], alone) {
            (TestResult::Passed, Some(TestResult::Wrong(_) | TestResult::Raised(_))) => {
                Some(OrderEffect::FailsAlone)
            }
            (TestResult::Wrong(_) | TestResult::Raised(_), Some(TestResult::Passed)) => {
                Some(OrderEffect::PassesAlone)
            }
            _ => None,
        })
    }

    pub fn may_depend_on_order(&self, index: usize) -> bool {
        let Some(test) = self.suite.tests.get(index) else { return false };
        // Docstrings and unittest's methods run in the order of their names, and not as they are listed.
        let is_script = test.session.is_some_and(Session::is_script);
        let earlier = if is_script { &self.suite.tests[..index] } else { &self.suite.tests[..] };
        matches!(test.kind, TestKind::Written(_))
            && matches!(
                self.results[index],
                TestResult::Passed | TestResult::Wrong(_) | TestResult::Raised(_)
            )
            && earlier.iter().any(|other| other.session == test.session && other.id.node != test.id.node)
    }

    /// The run that gave this result.
    pub fn entry(&self, index: usize) -> Entry {
        match self.suite.tests.get(index) {
            None => Entry::Script,
            Some(test) if self.leaves_out_hidden && test.session.is_some() && !self.is_hidden(index) => {
                Entry::TestWithoutHidden(index)
            }
            Some(_) => Entry::Test(index),
        }
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        self.suite.tests.get(index).is_some_and(|test| test.hidden) || self.is_withheld(index)
    }

    /// Whether this test has another verdict without the hidden ones.
    pub fn is_withheld(&self, index: usize) -> bool {
        self.withheld.contains(&index)
    }

    /// A result for a person to read. None for a failure that would give a veiled test away.
    pub fn shown_result(&self, task: &Task, index: usize) -> Option<&TestResult> {
        let tests = &self.suite.tests;
        let is_veiled = |test: &TestCase| test.is_veiled(task);
        // A withheld test may fail on the values that a veiled one left behind.
        let is_secret = tests.get(index).is_some_and(is_veiled)
            || (self.is_withheld(index) && (has_veiled_code(task) || tests.iter().any(is_veiled)));
        self.results.get(index).filter(|result| !is_secret || result.is_ok() || !result.is_evidence())
    }

    pub fn visible(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.results.len()).filter(|&index| !self.is_hidden(index))
    }

    pub fn visible_failures(&self) -> Vec<usize> {
        self.failures_among(self.visible())
    }

    /// The first, hidden or not.
    pub fn first_failure(&self) -> Option<usize> {
        self.failures_among(0..self.results.len()).first().copied()
    }

    pub fn failure(&self) -> Option<&TestResult> {
        self.first_failure().map(|index| &self.results[index])
    }

    /// Those that never started count only if nothing else is to blame.
    fn failures_among(&self, tests: impl Iterator<Item = usize>) -> Vec<usize> {
        let (not_run, failed): (Vec<_>, Vec<_>) = tests
            .filter(|&index| !self.results[index].is_ok())
            .partition(|&index| matches!(self.results[index], TestResult::NotRun(_)));
        if failed.is_empty() { not_run } else { failed }
    }

    /// How many of the hidden, or of the visible, tests pass, and of how many.
    pub fn score(&self, hidden: bool) -> (usize, usize) {
        let chosen = self.results.iter().enumerate().filter(|(index, _)| self.is_hidden(*index) == hidden);
        chosen.fold((0, 0), |(passed, all), (_, result)| {
            (passed + usize::from(*result == TestResult::Passed), all + 1)
        })
    }

    /// Each test as pytest counts them, so with a docstring's examples as one.
    pub fn statuses(&self) -> Vec<(&str, Status)> {
        let mut statuses: Vec<(&str, Status)> = Vec::new();
        for (test, result) in self.suite.tests.iter().zip(&self.results) {
            let may_recur = test.id.example > 0 || matches!(test.kind, TestKind::File(_));
            match may_recur.then(|| statuses.iter_mut().rfind(|(node, _)| *node == test.id.node)).flatten() {
                Some((_, status)) => *status = result.status().max(*status),
                None => statuses.push((&test.id.node, result.status())),
            }
        }
        statuses
    }

    /// Such as "3 of 5 pass, 1 skipped".
    pub fn tally(&self) -> String {
        let count = |status| self.results.iter().filter(|result| result.status() == status).count();
        let others = [
            (Status::Skipped, "skipped"),
            (Status::Xfailed, "expected to fail"),
            (Status::Xpassed, "unexpectedly passing"),
            (Status::NotRun, "not run"),
        ];
        let others = others.into_iter().filter(|&(status, _)| count(status) > 0);
        others.fold(
            format!("{} of {} pass", count(Status::Passed), self.results.len()),
            |text, (status, word)| format!("{text}, {} {word}", count(status)),
        )
    }
}

#[cfg(test)]
mod tests {
    use blockwise_project::task::OutputCase;

    use super::*;
    use crate::suite::{TestId, VEILED_NAME};

    /// Three pairs that all fail: a visible one, a hidden one and a veiled one.
    fn failing_pairs() -> (Task, Report) {
        let cases = [(false, false), (true, false), (true, true)].map(|(hidden, veiled)| OutputCase {
            hidden,
            veiled,
            ..OutputCase::default()
        });
        let test = |(at, case): (usize, &OutputCase)| TestCase {
            id: TestId::default(),
            session: None,
            name: format!("Input {at}"),
            kind: TestKind::Output(at),
            text: String::new(),
            hidden: case.hidden,
        };
        let suite = Suite { tests: cases.iter().enumerate().map(test).collect(), ..Suite::default() };
        let results = vec![TestResult::wrong_output("the program", "1", "2"); 3];
        (Task { cases: cases.into(), ..Task::default() }, Report { results, ..Report::before_running(suite) })
    }

    #[test]
    fn only_a_veiled_test_keeps_its_name_and_failure_back() {
        let (task, mut report) = failing_pairs();
        let names = Vec::from_iter(report.suite.tests.iter().map(|test| test.shown_name(&task)));
        assert_eq!(names, ["Input 0", "Input 1", VEILED_NAME]);
        assert_eq!([0, 1, 2].map(|test| report.shown_result(&task, test).is_some()), [true, true, false]);
        for result in [TestResult::Passed, TestResult::NotRun(String::new())] {
            report.results[2] = result.clone();
            assert_eq!(report.shown_result(&task, 2), Some(&result));
        }
    }

    #[test]
    fn a_failure_that_a_veiled_test_may_have_caused_is_kept_back() {
        let (mut task, mut report) = failing_pairs();
        report.withheld.insert(0);
        assert_eq!(report.shown_result(&task, 0), None);
        task.cases[2].veiled = false;
        assert_eq!(report.shown_result(&task, 0), report.results.first());
    }
}
