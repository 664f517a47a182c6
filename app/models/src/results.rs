//! Running all of a task: each test's result, the runs that are kept, and the one to show.

use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::Arc;

use blockwise_analysis::suspects;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_recording::program::Line;
use blockwise_running::runner::{EngineError, Entry, Runner};
use blockwise_running::suite::{Suite, TestResult};
use futures::future::{Either, select};

use crate::line_marks::Suspects;
use crate::run::{Run, RunRequest, runs_alike};
use crate::wish::Wish;

const KEPT_LOG_BYTES: usize = 24 << 20;

/// The tests of the task as it was last run.
#[derive(Clone, Default)]
pub struct Results {
    pub task: Task,
    pub suite: Arc<Suite>,
    /// They fill in from the first.
    pub by_test: Vec<TestResult>,
    /// The lines that each test ran.
    coverage: Vec<BTreeSet<Line>>,
    /// As many of their runs as there is room for, so that comparing two need not run one again.
    pub kept: Vec<Arc<Run>>,
    kept_bytes: usize,
}

impl Results {
    pub fn add(&mut self, run: &Arc<Run>) {
        self.by_test.push(run.result.clone());
        self.coverage.push(run.recording.coverage());
        if self.kept_bytes + run.recording.log_bytes() <= KEPT_LOG_BYTES {
            self.kept_bytes += run.recording.log_bytes();
            self.kept.push(Arc::clone(run));
        }
    }

    /// A candidate's run is never among them, even if the user's code is the same.
    pub fn kept_run(&self, request: &RunRequest) -> Option<Arc<Run>> {
        self.kept.iter().find(|run| request.candidate_of_round.is_none() && request.is_met_by(run)).cloned()
    }

    pub fn passed(&self) -> usize {
        self.by_test.iter().filter(|result| result.is_ok()).count()
    }

    /// How it went, for the list of past runs. With no tests, the run on show tells.
    pub fn summary(&self, on_show: Option<&Run>) -> String {
        match (self.suite.tests.len(), on_show.filter(|run| !run.result.is_ok())) {
            (0, Some(run)) => run.result.summary(),
            (0, None) => "Ran to its end".to_owned(),
            (all, _) => format!("{} of {all} pass", self.passed()),
        }
    }

    /// There are none unless the run on show is of this code, and that both passes and fails tests.
    pub fn suspects(&self, on_show: &Run) -> Suspects {
        let counts = |(result, _): &(&TestResult, _)| {
            !matches!(result, TestResult::Skipped(_) | TestResult::Unavailable(_))
        };
        let spectra = self
            .by_test
            .iter()
            .zip(&self.coverage)
            .filter(counts)
            .map(|(result, lines)| (result.is_ok(), lines));
        // With no passing test, every line that ran is as suspect as the next.
        match runs_alike(&on_show.task, &self.task) && spectra.clone().any(|(passed, _)| passed) {
            true => Suspects(suspects::ochiai(spectra)),
            false => Suspects::default(),
        }
    }
}

/// How much a run deserves to be shown. The fields count in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Interest {
    was_stopped: bool,
    is_wished_for: bool,
    fails: bool,
    was_watched: bool,
}

/// What [`run_all`] has for the page.
pub enum News {
    Results(Box<Results>),
    /// At this step, or else at its opening step.
    Show(Arc<Run>, Option<usize>),
}

/// Runs every test, or the program as a script if it has none, and shows the run that matters most.
/// Drawing a result takes longer than most tests do, so those that end within one `pause` come together.
pub async fn run_all<Pause: Future + Unpin>(
    runner: &impl Runner,
    task: &Task,
    wish: Wish,
    pause: impl Fn() -> Pause,
    tell: impl Fn(News),
) -> Result<(), EngineError> {
    let suite = Arc::new(runner.discover(task).await?);
    let mut results = Results { task: task.clone(), suite: Arc::clone(&suite), ..Results::default() };
    let (mut best, mut best_interest) = (None, None);
    let wished = wish.entries(task, &suite);
    if suite.tests.is_empty() || wished.contains(&Entry::Interactive) {
        tell(News::Results(Box::new(results.clone())));
        let script = Run::record(runner, task.clone(), Entry::Interactive, &suite).await?;
        let step = wish.step_in(&script);
        tell(News::Show(Arc::new(script), step));
        best_interest =
            Some(Interest { was_stopped: false, is_wished_for: true, fails: true, was_watched: true });
    }
    let publish = |results: &Results, best: Option<Arc<Run>>| {
        tell(News::Results(Box::new(results.clone())));
        if let Some(best) = best {
            let step =
                wish.step_in(&best).filter(|_| wish.place.entry.is_none() || wished.contains(&best.entry));
            tell(News::Show(best, step));
        }
    };
    let (mut paused, mut has_news) = (pause(), true);
    for index in 0..suite.tests.len() {
        let mut recording = pin!(Run::record(runner, task.clone(), Entry::Test(index), &suite));
        let run = loop {
            if let Either::Left((run, _)) = select(&mut recording, &mut paused).await {
                break Arc::new(run.inspect_err(|_| publish(&results, best.take()))?);
            }
            if std::mem::take(&mut has_news) {
                publish(&results, best.take());
            }
            paused = pause();
        };
        results.add(&run);
        has_news = true;
        let interest = Interest {
            was_stopped: *run.recording.ending() == Ending::Stopped,
            is_wished_for: wished.contains(&run.entry),
            fails: !run.result.is_ok(),
            was_watched: wish.watched.as_ref() == Some(&run.title),
        };
        if Some(interest) > best_interest {
            (best, best_interest) = (Some(run), Some(interest));
        }
        if interest.was_stopped {
            break;
        }
    }
    publish(&results, best);
    Ok(())
}
