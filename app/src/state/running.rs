//! Running the task, or one of its tests again.

use std::pin::pin;
use std::sync::Arc;

use blockwise_analysis::indexes::Indexes;
use blockwise_project::task::Task;
use blockwise_recording::ending::Ending;
use blockwise_repair::transcript::Stage;
use blockwise_running::runner::{EngineError, Entry, Runner};
use blockwise_running::suite::{Suite, TestResult};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::saved::{Kind, Label};
use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::runs::{Shown, Tested, runs_alike};
use super::{State, TaskTab, shelf};

/// Drawing a result takes longer than most tests do, so quick ones are drawn together.
const SHOW_RESULTS_EVERY_MS: u32 = 250;

impl State {
    /// Runs every test, or the program as a script if it has none, and shows the run that matters most.
    pub fn run(self) {
        self.run_to(None, None);
    }

    /// As `run`, but it shows this run at this step, if the task has them.
    pub(super) fn run_to(self, wanted: Option<Entry>, step: Option<usize>) {
        self.workspace.edit(|task| *task = task.tidied());
        let (runs, task) = (self.runs, self.workspace.task.get_untracked());
        let watched = runs.shown.read_untracked().as_ref().map(|shown| shown.title.clone());
        let go_to_step = move || step.into_iter().for_each(|step| runs.go_to(step));
        runs.start(async move {
            let suite = Arc::new(self.python.discover(&task).await?);
            let (mut tested, mut best, mut best_interest) =
                (Tested::new(task.clone(), Arc::clone(&suite)), None, None);
            if suite.tests.is_empty() || matches!(wanted, Some(Entry::Script | Entry::Interactive)) {
                runs.tested.set(tested.clone());
                self.show_script(task.clone(), &suite).await?;
                go_to_step();
                best_interest = Some((false, true, true, true));
            }
            let publish = |tested: &Tested, best: Option<Arc<Shown>>| {
                runs.tested.set(tested.clone());
                if let Some(best) = best {
                    let is_placed = wanted.is_none_or(|entry| entry == best.entry);
                    runs.show(best);
                    is_placed.then(go_to_step);
                }
            };
            let (mut pause, mut has_news) = (TimeoutFuture::new(SHOW_RESULTS_EVERY_MS), true);
            for index in 0..suite.tests.len() {
                let mut recording = pin!(self.record(task.clone(), Entry::Test(index), &suite));
                let shown = loop {
                    if let Either::Left((shown, _)) = select(&mut recording, &mut pause).await {
                        break Arc::new(shown.inspect_err(|_| publish(&tested, best.take()))?);
                    }
                    std::mem::take(&mut has_news).then(|| publish(&tested, best.take()));
                    pause = TimeoutFuture::new(SHOW_RESULTS_EVERY_MS);
                };
                tested.add(&shown);
                has_news = true;
                let was_stopped = *shown.recording.ending() == Ending::Stopped;
                let interest = Some((
                    was_stopped,
                    wanted == Some(shown.entry),
                    !shown.result.is_ok(),
                    watched.as_ref() == Some(&shown.title),
                ));
                if interest > best_interest {
                    (best, best_interest) = (Some(shown), interest);
                }
                if was_stopped {
                    break;
                }
            }
            publish(&tested, best);
            self.keep_past_run(task);
            Ok(())
        });
    }

    /// What the user has not changed can be had again from where it came.
    fn keep_past_run(self, task: Task) {
        if !self.workspace.is_edited() || task.code.trim().is_empty() {
            return;
        }
        let (tested, shown) = (self.runs.tested.read_untracked(), self.runs.shown.read_untracked());
        let passed = tested.results.iter().filter(|result| result.is_ok()).count();
        let detail = match (tested.suite.tests.len(), shown.as_ref().filter(|shown| !shown.result.is_ok())) {
            (0, Some(shown)) => shown.result.summary(),
            (0, None) => "Ran to its end".to_owned(),
            (all, _) => format!("{passed} of {all} pass"),
        };
        let draft = self.workspace.draft();
        let label = Label { id: shelf::id_of("run", &task), kind: Kind::Run, detail, ..draft.label.clone() };
        self.shelf.keep_run(label, Bundle { task, ..draft.bundle() });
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
            self.runs.abandon();
            self.python.loading.set(None);
        }
    }
}
