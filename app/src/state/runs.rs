//! Running the task, or one of its tests again, in the page's worker.

use std::sync::Arc;

use blockwise_models::results::{self, News, Results};
use blockwise_models::run::{Run, RunRequest};
use blockwise_models::saving;
use blockwise_models::wish::Wish;
use blockwise_project::task::Task;
use blockwise_running::runner::{EngineError, Entry, Report};
use blockwise_sharing::bundle::{Bookmark, Bundle};
use blockwise_sharing::label::{Kind, Label};
use gloo::timers::callback::Timeout;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::cursor::Cursor;
use super::job::Job;
use super::layout::Layout;
use super::saved::SavedWork;
use super::workspace::Workspace;
use crate::engine::Python;

const SHOW_RESULTS_EVERY_MS: u32 = 250;
/// Most runs are over sooner. Drawing that they are under way would only flicker, and slow them.
const LASTING_MS: u32 = 200;
/// After this long, a run has been drawn and has not been followed by another.
const IDLE_MS: u32 = 300;

#[derive(Clone, Copy)]
pub struct Runs {
    pub results: RwSignal<Results>,
    pub is_running: RwSignal<bool>,
    /// Whether it has been running for long enough to say so.
    pub is_lasting: RwSignal<bool>,
    /// The run on show is being recorded again, with its inner steps.
    pub is_going_inside: RwSignal<bool>,
    pub failure: RwSignal<Option<EngineError>>,
    pub python: Python,
    /// Of the run that Compare is waiting for.
    pub comparing: Job,
    job: Job,
    /// How many runs have been asked for, so that a slow one does not replace a later one.
    inspections: StoredValue<u32>,
    is_running_alone: StoredValue<bool>,
    workspace: Workspace,
    cursor: Cursor,
    layout: Layout,
    saved: SavedWork,
}

impl Runs {
    pub fn new(
        python: Python,
        workspace: Workspace,
        cursor: Cursor,
        layout: Layout,
        saved: SavedWork,
    ) -> Self {
        Self {
            results: RwSignal::default(),
            is_running: RwSignal::new(false),
            is_lasting: RwSignal::new(false),
            is_going_inside: RwSignal::new(false),
            failure: RwSignal::new(None),
            python,
            comparing: Job::default(),
            job: Job::default(),
            inspections: StoredValue::new(0),
            is_running_alone: StoredValue::new(false),
            workspace,
            cursor,
            layout,
            saved,
        }
    }

    pub fn run(self) {
        self.workspace.take_date();
        self.run_to(Bookmark::default());
    }

    pub fn edit_and_run(self, edit: impl FnOnce(&mut Task)) {
        self.workspace.edit(edit);
        self.run();
    }

    /// As `run`, but it shows this run at this step, if the task has them.
    pub(super) fn run_to(self, place: Bookmark) {
        self.workspace.leave_example();
        self.workspace.edit(|task| *task = task.tidied());
        let task = self.workspace.task.get_untracked();
        let watched = self.cursor.run.read_untracked().as_ref().map(|run| run.title.clone());
        let inside = place.at.as_ref().map_or(0, |anchor| anchor.inside);
        let tell = move |news| match news {
            News::Results(results) => self.results.set(*results),
            News::Show(run, step) => {
                self.show_ordinary(run, step);
                self.go_inside(step.map_or(0, |_| inside));
            }
        };
        self.start(async move {
            let pause = || TimeoutFuture::new(SHOW_RESULTS_EVERY_MS);
            results::run_all(&self.python, &task, Wish { place, watched }, pause, tell).await?;
            self.save_past_run(task);
            Ok(())
        });
    }

    /// Shows one run, recording it again unless it was kept.
    pub fn inspect(self, request: RunRequest, step: Option<usize>) {
        let number = self.inspections.get_value() + 1;
        self.inspections.set_value(number);
        if self.cursor.run.get_untracked().is_some_and(|run| request.is_met_by(&run)) {
            return step.into_iter().for_each(|step| self.cursor.go_to_numbered(step));
        }
        if let Some(kept) = self.results.with_untracked(|results| results.kept_run(&request)) {
            return self.show(kept, step);
        }
        let job = async move {
            let run = request.record(&self.python, &self.results.get_untracked()).await?;
            if self.inspections.get_value() == number {
                self.show(Arc::new(run), step);
            }
            Ok(())
        };
        if self.is_running.get_untracked() {
            // The tests that are still to run keep their place in the queue.
            spawn_local(async move { _ = job.await });
        } else {
            self.start(job);
        }
    }

    /// Shows the whole program's run, which asks for input when that runs out.
    pub fn inspect_script(self) {
        self.inspect(RunRequest::new(self.workspace.task.get_untracked(), Entry::Interactive), None);
    }

    /// The results of a task that is not the user's, as a repair would get them. None until they have come.
    pub fn report_on(self, task: Memo<Option<Task>>) -> ReadSignal<Option<Result<Report, EngineError>>> {
        let (report, set_report) = signal(None);
        Effect::new(move || {
            set_report.set(None);
            let Some(wanted) = task.get() else { return };
            spawn_local(async move {
                let graded = Report::of(&self.python, &wanted).await;
                if task.try_get_untracked().flatten() == Some(wanted) {
                    set_report.set(Some(graded));
                }
            });
        });
        report
    }

    pub fn stop(self) {
        if !self.python.stop() {
            self.job.stop();
            self.end();
            self.python.loading.set(None);
        }
    }

    /// Gives comprehensions and lambdas their steps and goes so many of those on, or takes the steps away.
    pub fn set_steps_inside(self, is_on: bool, steps_on: usize) {
        self.layout.steps_inside.set(is_on);
        match untrack(|| self.cursor.position()) {
            Some((run, step)) if !is_on && run.steps_inside() => {
                self.cursor.show(run.ordinary(), Some(run.ordinary_number(step)));
            }
            _ => self.go_inside(steps_on),
        }
    }

    /// Puts the run with inner steps in place of the one on show, if those are wanted.
    fn go_inside(self, steps_on: usize) {
        let is_wanted = move |run: &Arc<Run>| {
            self.layout.steps_inside.get_untracked() && self.cursor.run.read_untracked().as_ref() == Some(run)
        };
        let run = self.cursor.run.get_untracked();
        let Some(run) = run.filter(|run| is_wanted(run) && !run.steps_inside() && run.has_inner()) else {
            return;
        };
        self.is_going_inside.set(true);
        spawn_local(async move {
            match run.stepping_inside(&self.python).await {
                Ok(inside) if is_wanted(&run) => {
                    let step = inside.step_numbered(self.cursor.step.get_untracked());
                    let step = inside.recording.go_inside(step, steps_on);
                    self.cursor.show(Arc::new(inside), Some(step));
                }
                Ok(_) => {}
                Err(error) => self.failure.set(Some(error)),
            }
            self.is_going_inside.set(false);
        });
    }

    fn show(self, run: Arc<Run>, step: Option<usize>) {
        self.show_ordinary(run, step);
        self.go_inside(0);
    }

    /// If there is room, so that it need not be recorded again.
    pub fn keep(self, run: &Arc<Run>) {
        self.results.update_untracked(|results| {
            if !results.kept.contains(run) {
                results.keep(run);
            }
        });
    }

    fn show_ordinary(self, run: Arc<Run>, step: Option<usize>) {
        self.keep(&run);
        self.layout.make_room_for(&run);
        self.cursor.show(run, step);
        self.run_tests_alone();
    }

    /// While the engine is idle, finds out which tests depend on those before them.
    fn run_tests_alone(self) {
        if std::mem::replace(&mut *self.is_running_alone.write_value(), true) {
            return;
        }
        spawn_local(async move {
            TimeoutFuture::new(IDLE_MS).await;
            while let Some((results, test)) = self.next_to_run_alone() {
                let Ok(effect) = results.report.order_effect(&self.python, &results.task, test).await else {
                    break;
                };
                self.results.maybe_update(|now| {
                    now.order_effects
                        .extend(Arc::ptr_eq(&now.report, &results.report).then_some((test, effect)));
                    effect.is_some()
                });
            }
            self.is_running_alone.set_value(false);
        });
    }

    fn next_to_run_alone(self) -> Option<(Results, usize)> {
        let results = Some(self.results.get_untracked()).filter(|_| !self.is_running.get_untracked())?;
        let test = results.next_to_run_alone(self.cursor.run.read_untracked().as_deref())?;
        Some((results, test))
    }

    fn start(self, job: impl Future<Output = Result<(), EngineError>> + 'static) {
        let job = self.job.start(async move {
            let _timer = Timeout::new(LASTING_MS, move || self.is_lasting.set(true));
            job.await
        });
        self.is_running.set(true);
        // Only if there is one: every view is drawn anew when it is set.
        self.failure.maybe_update(|failure| failure.take().is_some());
        spawn_local(async move {
            if let Some(result) = job.await {
                result.unwrap_or_else(|error| self.failure.set(Some(error)));
                self.end();
                self.run_tests_alone();
            }
        });
    }

    fn end(self) {
        self.is_running.set(false);
        self.is_lasting.maybe_update(std::mem::take);
    }

    fn save_past_run(self, task: Task) {
        let draft = self.workspace.draft();
        // What the user has not changed can be had again from where it came.
        if draft.is_edited() && task.project.has_code() {
            let detail = self.results.read_untracked().summary(self.cursor.run.get_untracked().as_deref());
            let label = Label { id: saving::run_id(&task), kind: Kind::Run, detail, ..draft.label.clone() };
            self.saved.save_run(label, Bundle { task, ..draft.bundle() });
        }
    }
}
