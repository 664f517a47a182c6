//! Which files a run needs. A file is taken away if the test runs just the same without it, so data, settings and
//! fixtures need no rules of their own.

use std::collections::BTreeSet;

use anyhow::Result;
use blockwise_analysis::steps;
use blockwise_project::limits::Limit;
use blockwise_project::paths;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_repair::methods::attempt::{Attempt, Failure};
use blockwise_running::runner::{Grading, Report, Runner};

use crate::engine::Python;
use crate::inspection;

/// From each end of a run.
const STEPS_COMPARED: usize = 2000;

pub struct Run {
    pub task: Task,
    pub failure: Failure,
}

impl Run {
    pub async fn of(
        python: &Python,
        task: Task,
        choose: impl FnOnce(&Report) -> Result<usize>,
    ) -> Result<Self> {
        let report = Report::graded(python, &task, Grading::new(python.limits())).await?;
        Self::of_test(python, choose(&report)?, Attempt::new(task, report)).await
    }

    async fn of_test(python: &Python, test: usize, attempt: Attempt) -> Result<Self> {
        Ok(Self { failure: inspection::record(python, &attempt, test).await?, task: attempt.task })
    }

    /// The same test's run in another task. None if that has no such test.
    pub async fn again(&self, python: &Python, task: Task) -> Result<Option<Self>> {
        let report = Report::graded(python, &task, Grading::new(python.limits())).await?;
        let test = match &self.failure.test {
            Some(wanted) => report.suite.tests.iter().position(|test| test.id == wanted.id),
            None => report.suite.tests.is_empty().then_some(0),
        };
        let Some(test) = test else { return Ok(None) };
        Self::of_test(python, test, Attempt::new(task, report)).await.map(Some)
    }

    /// What a reader would see of the test itself.
    fn appearance(&self) -> Vec<String> {
        let (recording, focus) = (&self.failure.recording, self.failure.focus());
        let step = |step| {
            format!(
                "{} {} {:?}",
                steps::code(recording, step),
                steps::summary(recording, step),
                steps::printed_whole(recording, step)
            )
        };
        // How far a run gets in its time varies.
        let last =
            if matches!(recording.ending(), Ending::Limit(Limit::Seconds(_))) { 0 } else { STEPS_COMPARED };
        let steps = focus.steps().take(STEPS_COMPARED).chain(focus.steps().rev().take(last));
        [self.failure.summary.clone()].into_iter().chain(steps.map(step)).collect()
    }
}

pub async fn pared_down(python: &Python, whole: &Run) -> Result<Task> {
    let (mut task, appearance) = (whole.task.clone(), whole.appearance());
    task.project.left_out.retain(|path| whole.failure.summary.contains(paths::file_name(path)));
    let (recording, focus) = (&whole.failure.recording, whole.failure.focus());
    let ran =
        BTreeSet::from_iter(focus.steps().map(|step| recording.program().path(recording.span(step).file)));
    let is_sure = |path: &str| {
        ran.contains(path) || whole.failure.test.as_ref().is_some_and(|test| test.id.path() == path)
    };
    let (sure, unsure): (Vec<_>, Vec<_>) = whole.task.project.files().partition(|file| is_sure(file.path));
    let is_named = |path: &&str| {
        let stem = paths::file_name(path).split('.').next().unwrap_or_default();
        ["__init__", "conftest"].contains(&stem) || sure.iter().any(|file| file.text.contains(stem))
    };
    // Those that nothing names can mostly go at one stroke.
    let (named, unnamed): (Vec<_>, Vec<_>) = unsure.iter().map(|file| file.path).partition(is_named);
    let mut waiting = vec![named, unnamed];
    // What one file needs can go only once that file has, so those that stayed are tried a second time.
    let (mut stayed, mut has_shrunk) = (Vec::new(), false);
    while let Some(mut group) = waiting.pop() {
        let mut without = task.clone();
        group.iter().for_each(|path| without.project.remove(path));
        if !group.is_empty() {
            match whole.again(python, without).await?.filter(|run| run.appearance() == appearance) {
                Some(run) => (task, has_shrunk) = (run.task, has_shrunk || !stayed.is_empty()),
                None if group.len() == 1 => stayed.push(group),
                None => waiting.extend([group.split_off(group.len() / 2), group]),
            }
        }
        if waiting.is_empty() && std::mem::take(&mut has_shrunk) {
            waiting = std::mem::take(&mut stayed);
        }
    }
    Ok(task)
}
