//! Quick, small runs of many variants of one program, under limits fitted to its tests.

use std::cell::Cell;

use blockwise_project::limits::{Limit, Limits};
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;

use crate::errand::{Call, Evaluation};
use crate::runner::{EngineError, Grader, Grading, Report, Runner};
use crate::suite::{Suite, TestCase, TestKind, TestResult};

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
    work: Cell<usize>,
}

impl<'a, R: Runner> Variants<'a, R> {
    /// `report` is of `task`.
    pub fn new(runner: &'a R, task: &'a Task, report: &'a Report) -> Self {
        let ended =
            report.visible().filter(|&test| !matches!(report.results[test], TestResult::Unfinished(_)));
        let longest = ended.map(|test| report.footprints[test].steps).max().unwrap_or(0);
        let has_crashed = report.visible().any(|test| matches!(report.results[test], TestResult::Raised(_)));
        let (most, fewest) = (runner.limits(), if has_crashed { FEWEST_AFTER_A_CRASH } else { FEWEST_STEPS });
        let steps = (SLACK * longest).max(fewest).min(most.steps as usize) as u32;
        let limits = Limits { steps, seconds: 1, ..most };
        Self { runner, task, report, limits, work: Cell::new(0) }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// What all runs so far have cost.
    pub fn work(&self) -> usize {
        self.work.get()
    }

    /// Whether the variant passes every visible test.
    pub async fn passes(&self, variant: &Project) -> Result<bool, EngineError> {
        Ok(self.grade(variant, Suite::clone(&self.report.suite), true).await?.visible_failures().is_empty())
    }

    /// With a result for every visible test.
    pub async fn report_of(&self, variant: &Project) -> Result<Report, EngineError> {
        let suite = self.runner.discover(&self.task.with_project(variant.clone())).await?;
        Ok(self.grade(variant, suite, false).await?.without_hidden())
    }

    async fn grade(
        &self,
        variant: &Project,
        known: Suite,
        stops_at_failure: bool,
    ) -> Result<Report, EngineError> {
        let task = self.task.with_project(variant.clone());
        let mut suite = Suite { stoppers: Default::default(), ..known };
        let is_hidden =
            |test: &TestCase| self.report.index_of(test).is_some_and(|index| self.report.is_hidden(index));
        for test in suite.tests.iter_mut().filter(|test| is_hidden(test)) {
            test.hidden = true;
            suite.stoppers.insert(test.id.clone());
        }
        // The original's faults brought these about.
        suite.tests.retain(|test| !matches!(test.kind, TestKind::File(_)));
        let limits = self.limits;
        let grading = Grading { limits, without_hidden: true, stops_at_failure, ..Grading::new(limits) };
        let mut grader = Grader::new(&task, suite, grading);
        let report = grader.finish(self.runner).await?;
        let longest = report.footprints.iter().map(|footprint| footprint.steps).max();
        self.count_work(longest.unwrap_or(0), grader.interruption.as_ref());
        Ok(report)
    }

    pub async fn evaluate(&self, variant: &Project, call: &Call) -> Result<Evaluation, EngineError> {
        let (evaluation, recording) =
            self.runner.evaluate(&self.task.with_project(variant.clone()), call, self.limits).await?;
        self.count_work(recording.steps().len(), Some(recording.ending()));
        Ok(evaluation)
    }

    fn count_work(&self, steps: usize, ending: Option<&Ending>) {
        let is_stuck = matches!(ending, Some(Ending::Limit(Limit::Seconds(_) | Limit::Memory)));
        self.work.set(self.work.get() + if is_stuck { UNITS_A_SECOND } else { 1 + steps / STEPS_A_UNIT });
    }
}
