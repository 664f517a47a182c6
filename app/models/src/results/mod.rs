//! Each test's result, and the runs that are kept.

mod running;

use std::collections::BTreeMap;
use std::sync::Arc;

use blockwise_analysis::suspects;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::{OrderEffect, Report};
use blockwise_running::suite::Session;
pub use running::{News, run_all};

use crate::line_marks::Suspects;
use crate::run::{Run, RunRequest, runs_alike};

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
    /// As many of the runs that were shown or compared with as there is room for.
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
