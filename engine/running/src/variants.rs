//! Quick, small runs of many variants of one program, under limits fitted to its tests.

use std::cell::{Cell, RefCell};

use blockwise_project::limits::{Limit, Limits};
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_recording::Recording;
use blockwise_recording::ending::Ending;

use crate::errand::{Call, Evaluation};
use crate::runner::{EngineError, Entry, Job, Report, Runner, Tracing};
use crate::suite::TestResult;

/// A variant may take this many times the steps of the longest test that came to an end.
const SLACK: usize = 20;
const FEWEST_STEPS: usize = 10_000;
/// A run that crashed says nothing of how long a right one would be.
const FEWEST_AFTER_A_CRASH: usize = 50_000;
/// So many steps take about as long as starting a run, which is the unit of work.
const STEPS_A_UNIT: usize = 5000;
const UNITS_A_SECOND: usize = 100;

pub struct Variants<'a, R> {
    pub runner: &'a R,
    task: &'a Task,
    report: &'a Report,
    limits: Limits,
    /// The visible tests. The one that last failed a variant is first, as it is likely to fail the next.
    order: RefCell<Vec<usize>>,
    work: Cell<usize>,
}

impl<'a, R: Runner> Variants<'a, R> {
    /// `report` is of `task`.
    pub fn new(runner: &'a R, task: &'a Task, report: &'a Report) -> Self {
        let mut order: Vec<usize> = report.visible().collect();
        order.sort_by_key(|&test| (report.results[test].is_ok(), report.footprints[test].steps));
        let ended = order.iter().filter(|&&test| !matches!(report.results[test], TestResult::Unfinished(_)));
        let longest = ended.map(|&test| report.footprints[test].steps).max().unwrap_or(0);
        let has_crashed = order.iter().any(|&test| matches!(report.results[test], TestResult::Raised(_)));
        let (most, fewest) = (runner.limits(), if has_crashed { FEWEST_AFTER_A_CRASH } else { FEWEST_STEPS });
        let steps = (SLACK * longest).max(fewest).min(most.steps as usize) as u32;
        let limits = Limits { steps, seconds: 1, ..most };
        Self { runner, task, report, limits, order: RefCell::new(order), work: Cell::new(0) }
    }

    pub fn original(&self) -> &Project {
        &self.task.project
    }

    /// What all runs so far have cost.
    pub fn work(&self) -> usize {
        self.work.get()
    }

    /// Whether the variant passes every visible test.
    pub async fn passes(&self, variant: &Project) -> Result<bool, EngineError> {
        let (task, order) = (self.task.with_project(variant.clone()), self.order.borrow().clone());
        for (place, test) in order.into_iter().enumerate() {
            if !self.run(&task, test).await?.is_ok() {
                self.order.borrow_mut()[..=place].rotate_right(1);
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub async fn evaluate(&self, variant: &Project, call: &Call) -> Result<Evaluation, EngineError> {
        let (evaluation, recording) =
            self.runner.evaluate(&self.task.with_project(variant.clone()), call, self.limits).await?;
        self.count_work(&recording);
        Ok(evaluation)
    }

    async fn run(&self, task: &Task, test: usize) -> Result<TestResult, EngineError> {
        let recording =
            self.runner.execute(Job::new(task, Entry::Test(test), self.limits), Tracing::On).await?;
        self.count_work(&recording);
        Ok(TestResult::judge(task, self.report.suite.tests.get(test), &recording))
    }

    fn count_work(&self, recording: &Recording) {
        let is_stuck = matches!(recording.ending(), Ending::Limit(Limit::Seconds(_) | Limit::Memory));
        let cost = if is_stuck { UNITS_A_SECOND } else { 1 + recording.steps().len() / STEPS_A_UNIT };
        self.work.set(self.work.get() + cost);
    }
}
