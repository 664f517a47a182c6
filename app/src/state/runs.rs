//! What running the task gave: each test's result, and the recording on show with its cursor.

use std::collections::BTreeSet;
use std::sync::Arc;

use blockwise_analysis::calls::CallTree;
use blockwise_analysis::indexes::Indexes;
use blockwise_project::task::Task;
use blockwise_recording::program::{SiteId, Source};
use blockwise_recording::{Recording, StepKind};
use blockwise_repair::trace;
use blockwise_repair::transcript::Stage;
use blockwise_running::runner::{EngineError, Entry};
use blockwise_running::suite::{Suite, TestCase, TestResult};
use futures::future::{AbortHandle, abortable};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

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
    pub(super) fn new(task: Task, suite: Arc<Suite>) -> Self {
        Self { task, suite, ..Self::default() }
    }

    pub(super) fn add(&mut self, run: &Arc<Shown>) {
        self.results.push(run.result.clone());
        self.coverage.push(run.recording.coverage());
        if self.kept_bytes + run.recording.log_bytes() <= KEPT_LOG_BYTES {
            self.kept_bytes += run.recording.log_bytes();
            self.kept.push(Arc::clone(run));
        }
    }

    pub fn kept_run(&self, task: &Task, entry: Entry) -> Option<Arc<Shown>> {
        self.kept.iter().find(|own| own.entry == entry && runs_alike(&own.task, task)).cloned()
    }
}

/// Most runs are over sooner. Drawing that they are under way would only flicker, and slow them.
const LASTING_MS: u32 = 200;

#[derive(Clone, Copy)]
pub struct Runs {
    pub tested: RwSignal<Tested>,
    pub shown: RwSignal<Option<Arc<Shown>>>,
    pub cursor: RwSignal<usize>,
    /// Whether the recording on show is of the task as it stands in the editors.
    pub is_current: Memo<bool>,
    pub is_running: RwSignal<bool>,
    /// Whether it has been running for long enough to say so.
    pub is_lasting: RwSignal<bool>,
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
            is_lasting: RwSignal::new(false),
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

    /// Goes to the next time that a statement runs, or back to the first.
    pub fn go_to_site(self, site: SiteId) {
        let Some((shown, cursor)) = untrack(|| self.at_cursor()) else { return };
        let steps = shown.recording.site_steps(site);
        let next = steps.get(steps.partition_point(|&other| other as usize <= cursor)).or(steps.first());
        next.into_iter().for_each(|&next| self.go_to(next as usize));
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

    pub(super) fn show(self, shown: impl Into<Arc<Shown>>) {
        let shown = shown.into();
        self.cursor.set(opening_step(&shown));
        self.shown.set(Some(shown));
    }

    pub(super) fn abandon(self) {
        self.job.write_value().take().inspect(AbortHandle::abort);
        self.end();
    }

    fn end(self) {
        self.is_running.set(false);
        self.is_lasting.maybe_update(std::mem::take);
    }

    /// Only one job runs at a time; a new one replaces the last.
    pub(super) fn start(self, job: impl Future<Output = Result<(), EngineError>> + 'static) {
        let (job, handle) = abortable(async move {
            let _timer = Timeout::new(LASTING_MS, move || self.is_lasting.set(true));
            job.await
        });
        self.job.write_value().replace(handle).inspect(AbortHandle::abort);
        self.is_running.set(true);
        // Only if there is one: every view is drawn anew when it is set.
        self.failure.maybe_update(|failure| failure.take().is_some());
        spawn_local(async move {
            if let Ok(result) = job.await {
                result.unwrap_or_else(|error| self.failure.set(Some(error)));
                self.end();
            }
        });
    }
}

/// Where a reader would start: at the error or the end if the run broke off, else where the program's work begins.
pub fn opening_step(shown: &Shown) -> usize {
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
