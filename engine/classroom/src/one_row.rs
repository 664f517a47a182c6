//! Cuts a hidden test that goes through a table of cases down to the row that failed.

use blockwise_analysis::tree::{Edit, Kind, Node, Tree};
use blockwise_project::task::Task;
use blockwise_project::text::words;
use blockwise_recording::Recording;
use blockwise_recording::program::Span;
use blockwise_running::runner::{EngineError, Entry, Job, Runner, Tracing};
use blockwise_running::suite::{Suite, TestKind};

use crate::sheet::Cell;

const LONGEST_VALUE: usize = 10_000;

/// None if the test has no table. Whether it still fails alike is for the caller to see.
pub async fn edit(runner: &impl Runner, task: &Task, failure: &Cell) -> Result<Option<Edit>, EngineError> {
    let (TestKind::Written(span), true) = (failure.test.kind, failure.test.hidden) else { return Ok(None) };
    let trees = Tree::of_each(runner, &Vec::from_iter(task.project.file(failure.test.id.path()))).await?;
    let tree = trees.first().filter(|tree| tree.file == span.file);
    let Some(test) = tree.and_then(|tree| tree.statement_at(span.range().start)) else { return Ok(None) };
    if tables(test).next().is_none() && test.all_of(Kind::For).next().is_none() {
        return Ok(None);
    }
    let suite = Suite { tests: vec![failure.test.clone()], ..runner.discover(task).await? };
    let job = Job::of_entry(task, &suite, Entry::Test(0), runner.limits());
    let recording = runner.execute(job, Tracing::On).await?;
    let run = FailedRun { recording: &recording, test, span };
    Ok(Edit::all(run.parameters().into_iter().chain(run.loops())))
}

fn tables<'a>(test: Node<'a>) -> impl Iterator<Item = &'a str> {
    test.decorators().filter(|decorator| words(decorator).any(|word| word == "parametrize"))
}

struct FailedRun<'a> {
    recording: &'a Recording,
    test: Node<'a>,
    span: Span,
}

impl FailedRun<'_> {
    /// The first `parametrize` gets the values of all.
    fn parameters(&self) -> Vec<Edit> {
        let is_given = |name: &&str| tables(self.test).flat_map(words).any(|word| word == *name);
        let names = Vec::from_iter(self.test.parameters().map(Node::label).filter(is_given));
        let values = names.iter().map(|name| self.value_on_entry(self.test, name));
        let Some(values) = values.collect::<Option<Vec<_>>>() else { return Vec::new() };
        let row = if let [only] = &values[..] { only.clone() } else { format!("({})", values.join(", ")) };
        let edit = |(place, table): (usize, &str)| {
            let start = self.test.range().start + self.test.text().find(table)?;
            let mark = table.split_once('(')?.0;
            let text =
                if place == 0 { format!("{mark}({:?}, [{row}])", names.join(", ")) } else { String::new() };
            Some(self.test.splice(start..start + table.len(), text))
        };
        tables(self.test).enumerate().filter_map(edit).collect()
    }

    /// Each loop that the failure is in goes round once.
    fn loops(&self) -> Vec<Edit> {
        let failed = self
            .steps()
            .next()
            .and_then(|step| self.test.tree.statement_at(self.recording.span(step).range().start));
        let edit = |each: Node<'_>| {
            let row = self.written(each, each.of(Kind::For)?.child(0)?)?;
            Some(each.child(1)?.replace(format!("[{row}]")))
        };
        failed.into_iter().flat_map(Node::loops).filter_map(edit).collect()
    }

    /// What a loop's target got in its last round.
    fn written(&self, each: Node<'_>, target: Node<'_>) -> Option<String> {
        if let Some(name) = target.name() {
            return self.value_on_entry(each, name);
        }
        let parts = target.children().map(|part| self.written(each, part)).collect::<Option<Vec<_>>>()?;
        Some(format!("({})", parts.join(", ")))
    }

    /// As it was when the block last began, since the student's code may change it.
    fn value_on_entry(&self, block: Node<'_>, name: &str) -> Option<String> {
        let (recording, line) =
            (self.recording, block.body().children().find(|own| !own.is_docstring())?.line());
        let step = self.steps().find(|&step| recording.span(step).line as usize == line)?;
        let (_, value) =
            recording.variables(recording.step(step).frame, step).find(|(own, _)| *own == name)?;
        Some(recording.repr(value, step, LONGEST_VALUE))
    }

    /// The test's own statements, from the failure back.
    fn steps(&self) -> impl Iterator<Item = usize> {
        let recording = self.recording;
        let end = recording.fatal_step().unwrap_or(recording.steps().len());
        (0..end).rev().filter(move |&step| {
            let Span { file, start, .. } = recording.span(step);
            recording.statement_of(step) == Some(step)
                && file == self.span.file
                && self.span.range().contains(&(start as usize))
        })
    }
}
