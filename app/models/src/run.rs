//! One run of a task: its recording, with what was run to make it.

use std::collections::BTreeMap;
use std::sync::Arc;

use blockwise_analysis::calls::CallTree;
use blockwise_analysis::indexes::Indexes;
use blockwise_analysis::sketch::Sketch;
use blockwise_project::limits::{Limit, Limits};
use blockwise_project::task::Task;
use blockwise_recording::Recording;
use blockwise_recording::ending::Ending;
use blockwise_repair::trace;
use blockwise_repair::transcript::Stage;
use blockwise_running::runner::{EngineError, Entry, Grading, Job, Report, Runner, Tracing};
use blockwise_running::suite::{Suite, TestCase, TestResult, has_veiled_code};

use crate::results::Results;

pub struct Run {
    pub task: Task,
    pub entry: Entry,
    pub suite: Arc<Suite>,
    pub title: String,
    pub result: TestResult,
    pub recording: Recording,
    pub indexes: Indexes,
    /// Set when the code is a model's candidate and not the editor's.
    pub candidate_of_round: Option<Stage>,
    /// If this one steps inside statements, the same run without those steps. Models and findings count as that does.
    ordinary: Option<Arc<Run>>,
}

/// What it takes to have a run. Runs are deterministic, so none needs to be held.
#[derive(Clone, Debug, PartialEq)]
pub struct RunRequest {
    pub task: Task,
    pub entry: Entry,
    pub candidate_of_round: Option<Stage>,
}

/// A run equals only itself, so that telling two apart costs nothing.
impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// What only a model reads changes nothing about a run.
pub fn runs_alike(a: &Task, b: &Task) -> bool {
    Task { kind: b.kind, description: b.description.clone(), cpp: b.cpp.clone(), ..a.clone() } == *b
}

/// Whether a run is of the task in the editor, though it may be a replay's, with its imports untraced.
pub fn is_run_of(run: &Run, task: &Task) -> bool {
    let mut task = task.clone();
    task.project.untraced_imports = run.task.project.untraced_imports;
    runs_alike(&run.task, &task)
}

impl RunRequest {
    /// Of the user's code.
    pub fn new(task: Task, entry: Entry) -> Self {
        Self { task, entry, candidate_of_round: None }
    }

    pub fn is_met_by(&self, run: &Run) -> bool {
        run.entry == self.entry && runs_alike(&run.task, &self.task)
    }

    /// `known` saves grading the task again, if it is of the same one.
    pub async fn record(self, runner: &impl Runner, known: &Results) -> Result<Run, EngineError> {
        let report = match self.entry {
            Entry::TestWithoutHidden(_) => Arc::new(Report::of(runner, &self.task).await?),
            _ if runs_alike(&known.task, &self.task) => Arc::clone(&known.report),
            Entry::Test(_) if has_veiled_code(&self.task) => Arc::new(Report::of(runner, &self.task).await?),
            Entry::Test(_) => {
                Arc::new(Report::graded(runner, &self.task, Grading::new(runner.limits())).await?)
            }
            Entry::Script | Entry::Interactive => {
                Arc::new(Report::before_running(runner.discover(&self.task).await?))
            }
        };
        let candidate_of_round = self.candidate_of_round.filter(|_| self.entry != Entry::Interactive);
        let run = Run::record(runner, self.task, self.entry, &report, runner.limits()).await?;
        Ok(Run { candidate_of_round, ..run })
    }
}

impl Run {
    pub(crate) async fn record(
        runner: &impl Runner,
        task: Task,
        entry: Entry,
        report: &Report,
        limits: Limits,
    ) -> Result<Self, EngineError> {
        let recording =
            runner.execute(Job::of_entry(&task, &report.suite, entry, limits), Tracing::On).await?;
        let test = test_of(&report.suite, entry);
        // Its verdict in the suite is not this run's.
        let differs = has_veiled_code(&task) && entry.test().is_some_and(|test| report.is_withheld(test));
        let graded = test.and(entry.test()).filter(|_| !differs).and_then(|test| report.results.get(test));
        let title = match test {
            Some(test) if differs => format!("Without the hidden tests: {}", test.name),
            Some(test) => test.name.clone(),
            None => "The whole program".to_owned(),
        };
        let result = match (graded, recording.ending()) {
            // The recording's own limit is the one that the user can raise.
            (Some(TestResult::Unfinished(why)), ending @ Ending::Limit(Limit::Steps(_)))
                if why.contains("steps") =>
            {
                TestResult::of_ending(ending)
            }
            (Some(graded), _) => graded.clone(),
            (None, _) => TestResult::of_run(&recording),
        };
        Ok(Self {
            result,
            task,
            entry,
            suite: Arc::clone(&report.suite),
            title,
            recording,
            indexes: Indexes::default(),
            candidate_of_round: None,
            ordinary: None,
        })
    }

    /// The job that gives its recording.
    pub fn job(&self, limits: Limits) -> Job {
        Job {
            steps_inside: self.steps_inside(),
            ..Job::of_entry(&self.task, &self.suite, self.entry, limits)
        }
    }

    pub fn steps_inside(&self) -> bool {
        self.ordinary.is_some()
    }

    /// Whether the program has a comprehension or a lambda.
    pub fn has_inner(&self) -> bool {
        self.recording.program().sites.iter().any(|site| site.wording.has_inner)
    }

    /// The same run, with the steps of its comprehensions and lambdas.
    pub async fn stepping_inside(self: &Arc<Self>, runner: &impl Runner) -> Result<Self, EngineError> {
        let job = Job { steps_inside: true, ..self.job(runner.limits()) };
        Ok(Self {
            recording: runner.execute(job, Tracing::On).await?,
            task: self.task.clone(),
            entry: self.entry,
            suite: Arc::clone(&self.suite),
            title: self.title.clone(),
            result: self.result.clone(),
            indexes: Indexes::default(),
            candidate_of_round: self.candidate_of_round,
            ordinary: Some(self.ordinary()),
        })
    }

    pub fn ordinary(self: &Arc<Self>) -> Arc<Self> {
        Arc::clone(self.ordinary.as_ref().unwrap_or(self))
    }

    /// The number that one of its steps has in the ordinary run.
    pub fn ordinary_number(&self, step: usize) -> usize {
        if self.steps_inside() { self.recording.ordinary_number(step) } else { step }
    }

    pub fn step_numbered(&self, ordinary: usize) -> usize {
        if self.steps_inside() { self.recording.step_numbered(ordinary) } else { ordinary }
    }

    pub fn has_drawing(&self) -> bool {
        !self.recording.drawn().is_empty()
    }

    pub fn sketch(&self) -> &Sketch {
        self.indexes.sketch(&self.recording)
    }

    /// How often each line of a file ran, by its first statement.
    pub fn line_counts(&self, path: &str) -> Vec<(u32, usize)> {
        let (program, mut counts) = (self.recording.program(), BTreeMap::new());
        let file = program.file_at(path).map(|file| file.id);
        for (id, site) in (0..).zip(&program.sites).filter(|(_, site)| Some(site.span.file) == file) {
            counts.entry(site.span.line).or_insert(self.recording.site_steps(id).len());
        }
        counts.into_iter().collect()
    }

    /// Why the recording ends before the test did, if it does.
    pub fn shortfall(&self) -> Option<String> {
        match self.recording.ending() {
            _ if matches!(self.result, TestResult::Unfinished(_)) => None,
            Ending::Limit(limit) => Some(limit.note_on_recording()),
            Ending::Stopped => Some("You stopped its recording.".to_owned()),
            _ => None,
        }
    }

    pub fn calls(&self) -> &CallTree {
        self.indexes.calls(&self.recording)
    }

    pub fn test(&self) -> Option<&TestCase> {
        test_of(&self.suite, self.entry)
    }

    pub fn last_step(&self) -> usize {
        self.recording.steps().len().saturating_sub(1)
    }

    /// Where the program's work begins, after its definitions and the test's set-up.
    pub fn first_work(&self) -> usize {
        trace::first_work(&self.recording, self.test()).unwrap_or(0)
    }

    /// The step that raised the error that ended the run, or else the last.
    pub fn final_step(&self) -> usize {
        self.recording.fatal_step().unwrap_or(self.last_step())
    }

    /// Where a reader would start.
    pub fn opening_step(&self) -> usize {
        match (&self.result, self.entry) {
            (TestResult::Raised(_) | TestResult::Unavailable(_) | TestResult::Unfinished(_), _) => {
                self.final_step()
            }
            (_, Entry::Test(_) | Entry::TestWithoutHidden(_)) => self.first_work(),
            _ => self.last_step(),
        }
    }

    /// Whether it is the program's run as a script, and that printed or wrote something or broke off.
    pub fn has_console_output(&self) -> bool {
        self.entry == Entry::Interactive
            && (!self.recording.outputs().is_empty()
                || !self.recording.written_files().is_empty()
                || !matches!(self.recording.ending(), Ending::Finished | Ending::NeedsEvent { .. }))
    }
}

fn test_of(suite: &Suite, entry: Entry) -> Option<&TestCase> {
    suite.tests.get(entry.test()?)
}

/// Adds what the user has typed for a waiting program, on a line of its own.
pub fn add_input(stdin: &mut String, line: &str) {
    if !stdin.is_empty() && !stdin.ends_with('\n') {
        stdin.push('\n');
    }
    *stdin += line;
}

#[cfg(test)]
mod tests {
    use blockwise_project::task::TaskKind;

    use super::*;

    #[test]
    fn only_what_python_reads_puts_a_run_out_of_date() {
        let task = Task::default().with_code("a = 1");
        let retold = Task { kind: TaskKind::Write, description: "d".into(), cpp: "c".into(), ..task.clone() };
        assert!(runs_alike(&task, &retold));
        let edits: [fn(&mut Task); 7] = [
            |task| task.project.events.push(' '),
            |task| task.project.set_code(" "),
            |task| task.project.set_tests(" "),
            |task| task.project.write("a.py", ""),
            |task| task.project.argv.push(String::new()),
            |task| task.project.stdin.push(' '),
            |task| task.project.seed += 1,
        ];
        for edit in edits {
            let mut edited = task.clone();
            edit(&mut edited);
            assert!(!runs_alike(&task, &edited), "{edited:?}");
        }
    }

    #[test]
    fn typed_input_starts_a_line() {
        for (before, after) in [("", "b\n"), ("a", "a\nb\n"), ("a\n", "a\nb\n")] {
            let mut stdin = before.to_owned();
            add_input(&mut stdin, "b\n");
            assert_eq!(stdin, after);
        }
    }
}
