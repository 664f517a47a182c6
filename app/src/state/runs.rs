//! Running the task: each test's result, and the recording on show with its cursor.

use std::collections::BTreeSet;
use std::sync::Arc;

use blockwise_core::analysis::calls::CallTree;
use blockwise_core::analysis::indexes::Indexes;
use blockwise_core::analysis::suspects;
use blockwise_core::ending::Ending;
use blockwise_core::program::Source;
use blockwise_core::recording::{Recording, StepKind};
use blockwise_core::runner::{EngineError, Entry, Runner};
use blockwise_core::suite::{Suite, TestCase, TestResult};
use blockwise_core::task::Task;
use blockwise_core::trace;
use blockwise_core::transcript::Stage;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{State, TaskTab};

/// A recording, with what was run to make it.
pub struct Shown {
    pub task: Task,
    pub entry: Entry,
    pub suite: Arc<Suite>,
    pub title: String,
    pub result: TestResult,
    pub recording: Recording,
    pub indexes: Indexes,
    /// Set when the code is a model's candidate and not the editor's.
    pub candidate_of_round: Option<Stage>,
}

impl Shown {
    pub fn calls(&self) -> &CallTree {
        self.indexes.calls(&self.recording)
    }

    pub fn test(&self) -> Option<&TestCase> {
        if let Entry::Test(index) = self.entry { self.suite.tests.get(index) } else { None }
    }
}

/// The tests of the task as it was last run. Results fill in from the first.
#[derive(Clone, Default)]
pub struct Tested {
    pub task: Task,
    pub suite: Arc<Suite>,
    pub results: Vec<TestResult>,
    /// The lines that each test ran.
    pub coverage: Vec<BTreeSet<u32>>,
    /// As many of their runs as there is room for, so that comparing two need not run one again.
    pub kept: Vec<Arc<Shown>>,
    kept_bytes: usize,
}

const KEPT_LOG_BYTES: usize = 24 << 20;

impl Tested {
    fn add(&mut self, run: &Arc<Shown>) {
        self.results.push(run.result.clone());
        self.coverage.push(suspects::coverage(&run.recording));
        if self.kept_bytes + run.recording.log_bytes() <= KEPT_LOG_BYTES {
            self.kept_bytes += run.recording.log_bytes();
            self.kept.push(Arc::clone(run));
        }
    }

    pub fn kept_run(&self, task: &Task, entry: Entry) -> Option<Arc<Shown>> {
        self.kept.iter().find(|own| own.entry == entry && runs_alike(&own.task, task)).cloned()
    }
}

#[derive(Clone, Copy)]
pub struct Runs {
    pub tested: RwSignal<Tested>,
    pub shown: RwSignal<Option<Arc<Shown>>>,
    pub cursor: RwSignal<usize>,
    /// Whether the recording on show is of the task as it stands in the editors.
    pub is_current: Memo<bool>,
    pub is_running: RwSignal<bool>,
    pub failure: RwSignal<Option<EngineError>>,
    job: StoredValue<Option<AbortHandle>>,
}

/// What only a model reads changes nothing about a run.
pub fn runs_alike(a: &Task, b: &Task) -> bool {
    Task { kind: b.kind, description: b.description.clone(), cpp: b.cpp.clone(), ..a.clone() } == *b
}

impl Runs {
    pub fn new(task: RwSignal<Task>) -> Self {
        let shown: RwSignal<Option<Arc<Shown>>> = RwSignal::new(None);
        Self {
            tested: RwSignal::default(),
            shown,
            cursor: RwSignal::new(0),
            is_current: Memo::new(move |_| {
                shown.read().as_ref().is_some_and(|shown| runs_alike(&shown.task, &task.read()))
            }),
            is_running: RwSignal::new(false),
            failure: RwSignal::new(None),
            job: StoredValue::new(None),
        }
    }

    pub fn step_count(self) -> usize {
        self.shown.read().as_ref().map_or(0, |shown| shown.recording.steps().len())
    }

    pub fn go_to(self, step: usize) {
        self.cursor.set(step.min(untrack(|| self.step_count()).saturating_sub(1)));
    }

    /// The cursor, which for an instant may belong to a longer recording than this one.
    pub fn step_in(self, shown: &Shown) -> usize {
        self.cursor.get().min(shown.recording.steps().len().saturating_sub(1))
    }

    /// The recording and the step under the cursor, if there is one.
    pub fn at_cursor(self) -> Option<(Arc<Shown>, usize)> {
        let shown = self.shown.get()?;
        let step = self.cursor.get().min(shown.recording.steps().len().checked_sub(1)?);
        Some((shown, step))
    }

    /// Goes to the next time that a line runs, or back to the first.
    pub fn go_to_line(self, source: Source, line: u32) {
        let Some((shown, cursor)) = untrack(|| self.at_cursor().filter(|_| self.is_current.get())) else {
            return;
        };
        let (steps, program) = (shown.recording.steps(), shown.recording.program());
        let is_on_line = |&step: &usize| match steps[step].kind {
            StepKind::Site { site, .. } => {
                (program.site(site).span.source, program.site(site).span.line) == (source, line)
            }
            _ => false,
        };
        if let Some(step) = (cursor + 1..steps.len()).chain(0..=cursor).find(is_on_line) {
            self.go_to(step);
        }
    }

    fn show(self, shown: impl Into<Arc<Shown>>) {
        let shown = shown.into();
        self.cursor.set(opening_step(&shown));
        self.shown.set(Some(shown));
    }

    /// Only one job runs at a time; a new one replaces the last.
    fn start(self, job: impl Future<Output = Result<(), EngineError>> + 'static) {
        let (job, handle) = abortable(job);
        self.job.write_value().replace(handle).inspect(AbortHandle::abort);
        self.is_running.set(true);
        self.failure.set(None);
        spawn_local(async move {
            if let Ok(result) = job.await {
                self.failure.set(result.err());
                self.is_running.set(false);
            }
        });
    }
}

/// Where a reader would start: at the error or the end if the run broke off, else where the program's work begins.
fn opening_step(shown: &Shown) -> usize {
    let recording = &shown.recording;
    let last = recording.steps().len().saturating_sub(1);
    match (&shown.result, shown.entry) {
        (TestResult::Raised(_) | TestResult::Unavailable(_) | TestResult::Unfinished(_), _) => {
            recording.fatal_step().unwrap_or(last)
        }
        (_, Entry::Test(_)) => trace::first_work(recording, shown.test()).unwrap_or(0),
        _ => last,
    }
}

impl State {
    /// Runs every test, or the program as a script if it has none, and shows the run that matters most.
    pub fn run(self) {
        self.workspace.edit(|task| *task = task.tidied());
        let (runs, task) = (self.runs, self.workspace.task.get_untracked());
        let watched = runs.shown.read_untracked().as_ref().map(|shown| shown.title.clone());
        runs.start(async move {
            let suite = Arc::new(self.python.discover(&task).await?);
            runs.tested.set(Tested { task: task.clone(), suite: Arc::clone(&suite), ..Tested::default() });
            if suite.tests.is_empty() {
                return self.show_script(task, &suite).await;
            }
            let mut best_interest = None;
            for index in 0..suite.tests.len() {
                let shown = Arc::new(self.record(task.clone(), Entry::Test(index), &suite).await?);
                runs.tested.write().add(&shown);
                let was_stopped = *shown.recording.ending() == Ending::Stopped;
                let interest =
                    Some((was_stopped, !shown.result.is_ok(), watched.as_ref() == Some(&shown.title)));
                if interest > best_interest {
                    best_interest = interest;
                    runs.show(shown);
                }
                if was_stopped {
                    break;
                }
            }
            Ok(())
        });
    }

    async fn show_script(self, task: Task, suite: &Arc<Suite>) -> Result<(), EngineError> {
        let shown = self.record(task, Entry::Interactive, suite).await?;
        if !shown.recording.outputs().is_empty() || *shown.recording.ending() != Ending::Finished {
            self.task_tab.set(TaskTab::Output);
        }
        self.runs.show(shown);
        Ok(())
    }

    pub async fn record(self, task: Task, entry: Entry, suite: &Arc<Suite>) -> Result<Shown, EngineError> {
        let recording = self.python.run(&task, entry).await?;
        let test = if let Entry::Test(index) = entry { suite.tests.get(index) } else { None };
        let title = test.map_or_else(|| "The whole program".to_owned(), |test| test.name.clone());
        Ok(Shown {
            result: TestResult::judge(&task, test, &recording),
            task,
            entry,
            suite: Arc::clone(suite),
            title,
            recording,
            indexes: Indexes::default(),
            candidate_of_round: None,
        })
    }

    /// Shows one run, recording it again unless it was kept: runs are deterministic, so none needs to be held.
    pub fn inspect(self, task: Task, entry: Entry, candidate_of_round: Option<Stage>, step: Option<usize>) {
        let runs = self.runs;
        let is_shown = |shown: &Arc<Shown>| shown.entry == entry && runs_alike(&shown.task, &task);
        if runs.shown.read_untracked().as_ref().is_some_and(is_shown) {
            return step.into_iter().for_each(|step| runs.go_to(step));
        }
        let kept = runs.tested.read_untracked().kept_run(&task, entry);
        if let Some(kept) = kept.filter(|_| candidate_of_round.is_none()) {
            runs.show(kept);
            return step.into_iter().for_each(|step| runs.go_to(step));
        }
        let job = async move {
            let suite = Arc::new(self.python.discover(&task).await?);
            if entry == Entry::Interactive {
                self.show_script(task, &suite).await?;
            } else {
                runs.show(Shown { candidate_of_round, ..self.record(task, entry, &suite).await? });
            }
            step.into_iter().for_each(|step| runs.go_to(step));
            Ok(())
        };
        if runs.is_running.get_untracked() {
            // The tests that are still to run keep their place in the queue.
            spawn_local(async move { _ = job.await });
        } else {
            runs.start(job);
        }
    }

    /// Gives the waiting program a line of input, by running it again with that line.
    pub fn answer_input(self, line: &str) {
        self.run_with_input(|stdin| {
            if !stdin.is_empty() && !stdin.ends_with('\n') {
                stdin.push('\n');
            }
            *stdin += line;
        });
    }

    pub fn clear_input(self) {
        self.notices.undoable("Cleared the input.", self.workspace.task.get_untracked());
        self.run_with_input(String::clear);
    }

    fn run_with_input(self, change: impl FnOnce(&mut String)) {
        self.workspace.edit(|task| change(&mut task.stdin));
        let task = self.workspace.task.get_untracked();
        self.inspect(task, Entry::Interactive, None, None);
    }

    pub(super) fn stop_running(self) {
        if !self.python.stop() {
            self.runs.job.write_value().take().inspect(AbortHandle::abort);
            self.runs.is_running.set(false);
            self.python.loading.set(None);
        }
    }
}
