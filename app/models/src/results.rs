//! Running all of a task: each test's result, the runs that are kept, and the one to show.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;

use blockwise_analysis::suspects;
use blockwise_project::limits::Limits;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::{EngineError, Entry, Grader, Grading, OrderEffect, Report, Runner};
use blockwise_running::suite::{Session, TestResult};
use futures::future::{Either, select};

use crate::line_marks::Suspects;
use crate::run::{Run, RunRequest, runs_alike};
use crate::wish::Wish;

const KEPT_LOG_BYTES: usize = 24 << 20;
/// So many tests are run alone without being looked at. One of pytest's counts as several.
const MOST_RUN_ALONE: usize = 60;
const COST_OF_PYTEST: usize = 3;

/// The tests of the task as it was last run.
#[derive(Clone, Default)]
pub struct Results {
    pub task: Task,
    pub report: Arc<Report>,
    /// For each test that has been run alone, what difference that made.
    pub order_effects: BTreeMap<usize, Option<OrderEffect>>,
    /// As many of the runs that were shown as there is room for.
    pub kept: Vec<Arc<Run>>,
    kept_bytes: usize,
}

impl Results {
    pub fn new(task: &Task, report: &Arc<Report>) -> Self {
        Self { task: task.clone(), report: Arc::clone(report), ..Self::default() }
    }

    pub fn keep(&mut self, run: &Arc<Run>) {
        let is_ours = Arc::ptr_eq(&run.suite, &self.report.suite) && run.candidate_of_round.is_none();
        let is_whole = *run.recording.ending() != Ending::Stopped && run.entry.test().is_some();
        if is_ours && is_whole && self.kept_bytes + run.recording.log_bytes() <= KEPT_LOG_BYTES {
            self.kept_bytes += run.recording.log_bytes();
            self.kept.push(Arc::clone(run));
        }
    }

    /// A candidate's run is never among them, even if the user's code is the same.
    pub fn kept_run(&self, request: &RunRequest) -> Option<Arc<Run>> {
        self.kept.iter().find(|run| request.candidate_of_round.is_none() && request.is_met_by(run)).cloned()
    }

    /// How it went, for the list of past runs. With no tests, the run on show tells.
    pub fn summary(&self, on_show: Option<&Run>) -> String {
        match (self.report.suite.tests.len(), on_show.filter(|run| !run.result.is_ok())) {
            (0, Some(run)) => run.result.summary(),
            (0, None) => "Ran to its end".to_owned(),
            _ => self.report.tally(),
        }
    }

    /// There are none unless the run on show is of this code, and that both passes and fails tests.
    pub fn suspects(&self, on_show: &Run) -> Suspects {
        let judged = self
            .report
            .results
            .iter()
            .zip(&self.report.footprints)
            .filter(|(result, _)| result.is_evidence());
        let spectra = judged.map(|(result, footprint)| (result.is_ok(), &footprint.lines));
        // With no passing test, every line that ran is as suspect as the next.
        match runs_alike(&on_show.task, &self.task) && spectra.clone().any(|(passed, _)| passed) {
            true => Suspects(suspects::ochiai(spectra)),
            false => Suspects::default(),
        }
    }

    /// The test to run alone next: the one on show, and then the others, the failing ones first.
    pub fn next_to_run_alone(&self, on_show: Option<&Run>) -> Option<usize> {
        let report = &self.report;
        let is_due =
            |test: &usize| report.may_depend_on_order(*test) && !self.order_effects.contains_key(test);
        let cost = |&test: &usize| match report.suite.tests[test].session {
            Some(Session::Statements(_)) => 1,
            _ => COST_OF_PYTEST,
        };
        let has_budget = self.order_effects.keys().map(cost).sum::<usize>() < MOST_RUN_ALONE;
        let others = (0..report.suite.tests.len()).filter(|test| has_budget && is_due(test));
        self.test_of(on_show).filter(is_due).or(others.min_by_key(|&test| report.results[test].is_ok()))
    }

    /// Which of these tests a run is of.
    pub fn test_of(&self, run: Option<&Run>) -> Option<usize> {
        let run = run.filter(|run| run.candidate_of_round.is_none() && runs_alike(&run.task, &self.task))?;
        run.entry.test()
    }

    pub fn order_effect(&self, test: usize) -> Option<OrderEffect> {
        self.order_effects.get(&test).copied().flatten()
    }
}

/// How much a test deserves to be shown. The fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Interest {
    was_stopped: bool,
    is_wished_for: bool,
    has_run: bool,
    fails: bool,
    was_watched: bool,
    has_verdict: bool,
}

/// What [`run_all`] has for the page.
pub enum News {
    Results(Box<Results>),
    /// At this step, or else at its opening step.
    Show(Arc<Run>, Option<usize>),
}

/// Runs every test, or the program as a script if it has none, and shows the run that matters most.
/// Drawing takes longer than most tests do, so nothing is told before the first `pause` is over but the end.
pub async fn run_all<Pause: Future + Unpin>(
    runner: &impl Runner,
    task: &Task,
    wish: Wish,
    pause: impl Fn() -> Pause,
    tell: impl Fn(News),
) -> Result<(), EngineError> {
    let publish = |report: &Arc<Report>| tell(News::Results(Box::new(Results::new(task, report))));
    let show_script = async |report: Arc<Report>| {
        publish(&report);
        let script = Run::record(runner, task.clone(), Entry::Interactive, &report, runner.limits()).await?;
        let step = wish.step_in(&script);
        tell(News::Show(Arc::new(script), step));
        Ok::<(), EngineError>(())
    };
    let mut grader = Grader::new(task, runner.discover(task).await?, Grading::new(runner.limits()));
    let (mut report, mut shown) = (Arc::new(grader.report()), None);
    while !grader.is_done() && !grader.awaits_script() {
        match select(pin!(grader.advance(runner)), pause()).await {
            Either::Left((advanced, _)) => advanced,
            Either::Right((_, advancing)) => {
                publish(&report);
                advancing.await
            }
        }
        .inspect_err(|_| publish(&report))?;
        report = Arc::new(grader.report());
        // A test that has met a limit is shown at once, since the next may take as long.
        if grader.interruption.is_some() && !grader.is_done() && shown.is_none() && !wish.names_run() {
            shown = show_test(runner, task, &report, &wish, false, &tell).await?;
        }
    }
    if report.suite.tests.is_empty() || wish.entries(task, &report.suite).contains(&Entry::Interactive) {
        return show_script(report).await;
    }
    let was_stopped = grader.interruption == Some(Ending::Stopped);
    match shown.filter(|run: &Arc<Run>| {
        !was_stopped && run.test() == run.entry.test().and_then(|test| report.suite.tests.get(test))
    }) {
        Some(_) => publish(&report),
        None => drop(show_test(runner, task, &report, &wish, was_stopped, &tell).await?),
    }
    Ok(())
}

async fn show_test(
    runner: &impl Runner,
    task: &Task,
    report: &Arc<Report>,
    wish: &Wish,
    was_stopped: bool,
    tell: &impl Fn(News),
) -> Result<Option<Arc<Run>>, EngineError> {
    let wished = wish.entries(task, &report.suite);
    let stopped = TestResult::of_ending(&Ending::Stopped);
    let interest = |&test: &usize| {
        let result = &report.results[test];
        Interest {
            was_stopped: *result == stopped,
            is_wished_for: wished.contains(&Entry::Test(test)),
            has_run: !matches!(result, TestResult::NotRun(_)),
            fails: !result.is_ok(),
            was_watched: wish.watched.as_ref() == Some(&report.suite.tests[test].name),
            has_verdict: result.is_evidence(),
        }
    };
    let Some(best) = (0..report.suite.tests.len()).rev().max_by_key(interest) else { return Ok(None) };
    // Whoever has pressed Stop is not kept waiting again.
    let limits = if was_stopped { Limits { seconds: 1, ..runner.limits() } } else { runner.limits() };
    let recorded = Run::record(runner, task.clone(), Entry::Test(best), report, limits).await;
    tell(News::Results(Box::new(Results::new(task, report))));
    let run = Arc::new(recorded?);
    let step = wish.step_in(&run).filter(|_| wish.place.entry.is_none() || wished.contains(&run.entry));
    tell(News::Show(Arc::clone(&run), step));
    Ok(Some(run))
}
