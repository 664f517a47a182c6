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

pub enum Narrowing {
    NoTable,
    /// Whether the test then fails alike is for the caller to see.
    Edit(Edit),
    Impossible,
}

pub async fn narrowing(runner: &impl Runner, task: &Task, failure: &Cell) -> Result<Narrowing, EngineError> {
    let (TestKind::Written(span), true) = (failure.test.kind, failure.test.hidden) else {
        return Ok(Narrowing::NoTable);
    };
    let trees = Tree::of_each(runner, &Vec::from_iter(task.project.file(failure.test.id.path()))).await?;
    let test = trees
        .iter()
        .find(|tree| tree.file == span.file)
        .and_then(|tree| tree.statement_at(span.range().start));
    let Some(test) = test.filter(|&test| tables(test).next().is_some() || test.all().any(goes_through_table))
    else {
        return Ok(Narrowing::NoTable);
    };
    let suite = Suite { tests: vec![failure.test.clone()], ..runner.discover(task).await? };
    let job = Job::of_entry(task, &suite, Entry::Test(0), runner.limits());
    let recording = runner.execute(job, Tracing::On).await?;
    let run = FailedRun { recording: &recording, test, span };
    Ok(Edit::all(run.parameters().into_iter().chain(run.loops()))
        .map_or(Narrowing::Impossible, Narrowing::Edit))
}

fn tables<'a>(test: Node<'a>) -> impl Iterator<Item = &'a str> {
    test.decorators().filter(|decorator| words(decorator).any(|word| word == "parametrize"))
}

/// Whether it is a loop that checks cases which are written out, and whose rounds do not build on each other.
fn goes_through_table(node: Node<'_>) -> bool {
    let Some(rows) = node.of(Kind::For).and_then(|each| each.child(1)) else { return false };
    let is_outer =
        |name: &str| node.bindings(name).next().is_none() && node.tree.root().bindings(name).next().is_some();
    let builds = |part: Node<'_>| part.method().and_then(|(owner, _)| owner.base()).is_some_and(is_outer);
    let is_helper =
        |name: &str| node.tree.root().children().any(|own| own.is(Kind::Function) && own.label() == name);
    let is_check = |word: &str| word.starts_with("assert") || word == "raises" || is_helper(word);
    is_written_out(rows) && words(node.body().text()).any(is_check) && !node.body().all().any(builds)
}

fn is_written_out(rows: Node<'_>) -> bool {
    if let Some(name) = rows.name() {
        let binding = rows.tree.root().bindings(name).filter(|binding| binding.precedes(rows)).last();
        let assignment = binding.and_then(|binding| binding.statement().assignment());
        return assignment.is_some_and(|(_, value)| !value.contains(rows) && is_written_out(value));
    }
    match (rows.callee(), rows.method()) {
        (Some("enumerate"), _) => rows.child(1).is_some_and(is_written_out),
        (Some("zip"), _) => rows.children().skip(1).all(is_written_out),
        (_, Some((owner, "items"))) => is_written_out(owner),
        _ => {
            matches!(rows.kind(), Kind::List | Kind::Tuple | Kind::Set | Kind::Dict)
                && rows.child(1).is_some()
        }
    }
}

struct FailedRun<'a> {
    recording: &'a Recording,
    test: Node<'a>,
    span: Span,
}

impl FailedRun<'_> {
    /// One `parametrize` with the values of all takes their place.
    fn parameters(&self) -> Option<Edit> {
        let test = self.test;
        let mark = tables(test).next()?.split_once('(')?.0;
        let is_given = |name: &&str| tables(test).flat_map(words).any(|word| word == *name);
        let names = Vec::from_iter(test.parameters().map(Node::label).filter(is_given));
        let values = names.iter().map(|name| self.value_on_entry(test, name)).collect::<Option<Vec<_>>>()?;
        let row = if let [only] = &values[..] { only.clone() } else { format!("({})", values.join(", ")) };
        let narrowed = format!("{mark}({:?}, [{row}])", names.join(", "));
        let others = test.decorators().filter(|own| !tables(test).any(|table| table == *own));
        let lines = others.chain([&*narrowed]).map(|decorator| format!("{decorator}\n{}", test.margin()));
        let header = test.range().start + test.text().find(test.header().lines().next()?)?;
        Some(test.splice(test.range().start..header, String::from_iter(lines)))
    }

    /// Each loop through a table that the failure is in goes round once.
    fn loops(&self) -> Vec<Edit> {
        let failed = self
            .steps()
            .next()
            .and_then(|step| self.test.tree.statement_at(self.recording.span(step).range().start));
        let edit = |each: Node<'_>| {
            let row = self.written(each, each.child(0)?)?;
            Some(each.child(1)?.replace(format!("[{row}]")))
        };
        failed
            .into_iter()
            .flat_map(Node::loops)
            .filter(|&each| goes_through_table(each))
            .filter_map(edit)
            .collect()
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
        // If the program does not run after it, the table holds the program's answers, which must not be fixed.
        (step..self.end()).find(|&later| recording.span(later).file != self.span.file)?;
        let (_, value) =
            recording.variables(recording.step(step).frame, step).find(|(own, _)| *own == name)?;
        Some(recording.repr(value, step, LONGEST_VALUE))
    }

    fn end(&self) -> usize {
        self.recording.fatal_step().unwrap_or(self.recording.steps().len())
    }

    /// The test's own statements, from the failure back.
    fn steps(&self) -> impl Iterator<Item = usize> {
        let recording = self.recording;
        (0..self.end()).rev().filter(move |&step| {
            let Span { file, start, .. } = recording.span(step);
            recording.statement_of(step) == Some(step)
                && file == self.span.file
                && self.span.range().contains(&(start as usize))
        })
    }
}
