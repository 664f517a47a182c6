//! What `test`, `explain` and `repair` share: going through the problems, showing progress, and writing results.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use blockwise_lab::dataset::{Dataset, Problem, Verdict};
use blockwise_lab::statistics;
use blockwise_project::project::Project;
use blockwise_project::text::{clip_middle, count, one_line};
use blockwise_running::runner::{Report, Runner};
use console::style;
use futures::StreamExt;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::arguments::Batch;
use crate::{Status, input, output, terminal};

const LONGEST_REASON: usize = 300;

/// One problem, done.
pub struct Graded {
    pub code: String,
    pub verdict: Verdict,
    /// More fields for its line of results.
    pub fields: Value,
    /// For the user, after whether it passed.
    pub remark: String,
    pub diff: String,
    /// The diff is only the last attempt at a fix.
    pub is_attempt: bool,
    /// Lines under the verdict, for a lone program.
    pub details: Vec<String>,
    /// Why no other problem should be tried.
    pub fatal: Option<String>,
}

/// A lone program may be a script with no tests, where a data set's row may not.
pub async fn verdict(
    runner: &impl Runner,
    arguments: &Batch,
    problem: &Problem,
    program: &Project,
) -> Result<Verdict> {
    Ok(match input::is_dataset(&arguments.program.file) {
        true => problem.verdict(runner, program, false).await?,
        false => Report::verdict(runner, &problem.graded_task(program), false).await?.into(),
    })
}

pub fn progress_bar(dataset: &Dataset) -> ProgressBar {
    terminal::progress_bar(dataset.problems.len())
}

/// Results come in the file's order, and each is on disk as soon as it is known.
pub async fn run(
    arguments: &Batch,
    dataset: &Dataset,
    jobs: usize,
    bar: &ProgressBar,
    work: impl AsyncFn(&Problem) -> Result<Graded>,
) -> Result<Status> {
    bar.suspend(|| name_bad_rows(dataset, &arguments.program.file))?;
    let mut out = create_results(arguments)?;
    // A diff of one program may be on its way to `patch`, so nothing else goes with it.
    let is_lone = !input::is_dataset(&arguments.program.file);
    let mut results = futures::stream::iter(&dataset.problems)
        .map(|problem| work(problem))
        .buffered(jobs)
        .zip(futures::stream::iter(&dataset.problems));
    let (mut passed, mut not_run, mut samples) = (0, 0, BTreeMap::<String, Vec<bool>>::new());
    while let Some((graded, problem)) = results.next().await {
        let graded = graded?;
        let Verdict { failure, is_not_run, .. } = &graded.verdict;
        (passed, not_run) = (passed + usize::from(failure.is_none()), not_run + usize::from(*is_not_run));
        if problem.is_sample && !is_not_run {
            samples.entry(problem.name()).or_default().push(failure.is_none());
        }
        if let Some(out) = &mut out {
            writeln!(out, "{}", result_line(problem, &graded)).context("cannot write the results")?;
        }
        bar.suspend(|| report(problem, &graded, is_lone))?;
        bar.inc(1);
        if let Some(reason) = graded.fatal {
            bail!(reason);
        }
    }
    bar.finish_and_clear();
    let all = dataset.problems.len();
    if !is_lone {
        let skipped = if dataset.bad_rows.is_empty() {
            String::new()
        } else {
            format!("; {} skipped", count(dataset.bad_rows.len(), "bad row"))
        };
        let (judged, apart) =
            (all - not_run, if not_run > 0 { format!("; {not_run} not run") } else { String::new() });
        let share = 100.0 * passed as f64 / judged.max(1) as f64;
        terminal::print(&format!("{passed} of {judged} passed ({share:.1}%){apart}{skipped}"))?;
        print_pass_at_k(&samples)?;
    }
    Ok(match (dataset.bad_rows.is_empty(), passed == all) {
        (false, _) => Status::BadInput,
        (true, true) => Status::AllPassed,
        (true, false) => Status::SomeFailed,
    })
}

/// For each k that every task has samples enough for.
fn print_pass_at_k(samples: &BTreeMap<String, Vec<bool>>) -> std::io::Result<()> {
    for k in [1, 5, 10, 25, 100] {
        let of_task = |passes: &Vec<bool>| {
            statistics::pass_at_k(passes.len(), passes.iter().filter(|&&pass| pass).count(), k)
        };
        if let Some(mean) = samples
            .values()
            .map(of_task)
            .collect::<Option<Vec<_>>>()
            .and_then(|rates| statistics::mean_rate(&rates))
        {
            terminal::print(&format!(
                "pass@{k} {:.1}%, over {}",
                100.0 * mean.value,
                count(samples.len(), "task")
            ))?;
        }
    }
    Ok(())
}

pub fn name_bad_rows(dataset: &Dataset, file: &Path) -> Result<()> {
    for row in &dataset.bad_rows {
        eprintln!("{} {}, {}", style("skipped:").yellow().for_stderr(), file.display(), terminal::plain(row));
    }
    ensure!(!dataset.problems.is_empty(), "{} has no task that can be read", file.display());
    Ok(())
}

pub fn create_results(Batch { out, program, .. }: &Batch) -> Result<Option<File>> {
    let Some(path) = out else { return Ok(None) };
    output::create_unless_input(path, program.inputs()).map(Some)
}

fn result_line(problem: &Problem, graded: &Graded) -> Value {
    let tests = graded.verdict.report.statuses();
    let mut line = json!({
        "task_id": problem.id,
        "passed": graded.verdict.failure.is_none(),
        "failure": graded.verdict.failure,
        "code": graded.code,
        "tests": Vec::from_iter(tests.into_iter().map(|(id, status)| json!({ "id": id, "status": status }))),
    });
    if graded.verdict.is_not_run {
        line["not_run"] = true.into();
    }
    graded.fields.as_object().into_iter().flatten().for_each(|(name, value)| line[name] = value.clone());
    line
}

fn report(problem: &Problem, graded: &Graded, is_lone: bool) -> std::io::Result<()> {
    let reason =
        graded.verdict.failure.as_ref().map(|failure| clip_middle(&one_line(failure), LONGEST_REASON));
    let tally = (is_lone && !graded.verdict.report.suite.tests.is_empty())
        .then(|| format!("{}.", graded.verdict.report.tally()));
    let details: Vec<String> = [problem.name(), graded.remark.clone(), tally.unwrap_or_default()]
        .into_iter()
        .chain(reason)
        .filter(|part| !part.is_empty())
        .collect();
    let word = match graded.verdict.failure {
        None => style("passed").green(),
        Some(_) if graded.verdict.is_not_run => style("not run").yellow(),
        Some(_) => style("FAILED").red(),
    };
    let details = terminal::plain(&details.join("  "));
    if is_lone && !graded.diff.is_empty() {
        eprintln!("{}  {details}", word.for_stderr());
    } else {
        terminal::print(&format!("{word}  {details}"))?;
    }
    for line in &graded.details {
        terminal::print(&format!(
            "  {}",
            terminal::plain(&clip_middle(&one_line(line), 2 * LONGEST_REASON))
        ))?;
    }
    if is_lone && graded.is_attempt && !graded.diff.is_empty() {
        eprintln!("The last attempt, which is no fix:\n{}", terminal::plain(graded.diff.trim_end()));
    } else if !graded.diff.is_empty() {
        terminal::print(&terminal::diff(&graded.diff))?;
    }
    Ok(())
}
