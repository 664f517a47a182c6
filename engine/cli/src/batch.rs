//! What `test` and `repair` share: going through the problems, showing progress, and writing results.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use blockwise_lab::dataset::{Dataset, Problem};
use blockwise_project::text::{clip_middle, count, one_line};
use blockwise_running::runner::Report;
use blockwise_running::suite::TestResult;
use console::style;
use futures::StreamExt;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::arguments::Batch;
use crate::{Status, input, terminal};

const LONGEST_REASON: usize = 300;

/// One problem, done.
pub struct Graded {
    pub code: String,
    pub report: Report,
    /// More fields for its line of results.
    pub fields: Value,
    /// For the user, after whether it passed.
    pub remark: String,
    pub diff: String,
    /// Lines under the verdict, for a lone program.
    pub details: Vec<String>,
    /// Why no other problem should be tried.
    pub fatal: Option<String>,
}

pub fn progress_bar(dataset: &Dataset) -> ProgressBar {
    bar_of(dataset.problems.len())
}

pub fn bar_of(length: usize) -> ProgressBar {
    let template = if length > 1 {
        "{bar:24} {pos}/{len}  {eta} left  {wide_msg}"
    } else {
        "{spinner} {elapsed}  {wide_msg}"
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well-formed");
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.enable_steady_tick(std::time::Duration::from_millis(200));
    bar.with_finish(indicatif::ProgressFinish::AndClear)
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
    let mut passed = 0;
    while let Some((graded, problem)) = results.next().await {
        let graded = graded?;
        passed += usize::from(graded.report.failure().is_none());
        if let Some(out) = &mut out {
            writeln!(out, "{}", result_line(problem, &graded)).context("cannot write the results")?;
        }
        bar.suspend(|| report(problem, &graded, is_lone))?;
        bar.inc(1);
        if let Some(reason) = graded.fatal {
            anyhow::bail!(reason);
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
        terminal::print(&format!(
            "{passed} of {all} passed ({:.1}%){skipped}",
            100.0 * passed as f64 / all as f64
        ))?;
    }
    Ok(match (dataset.bad_rows.is_empty(), passed == all) {
        (false, _) => Status::BadInput,
        (true, true) => Status::AllPassed,
        (true, false) => Status::SomeFailed,
    })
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
    let inputs =
        [&program.file].into_iter().chain(&program.tests).chain(&program.stdin).chain(&program.files);
    create_unless_input(path, inputs).map(Some)
}

pub fn create_unless_input<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<File> {
    let is_input = path.canonicalize().is_ok_and(|output| {
        inputs
            .into_iter()
            .flat_map(|input| input.canonicalize())
            .any(|input| is_or_has_program(&input, &output))
    });
    ensure!(!is_input, "{} would overwrite an input", path.display());
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

fn is_or_has_program(input: &Path, output: &Path) -> bool {
    input == output
        || (output.starts_with(input) && output.extension().is_some_and(|extension| extension == "py"))
}

fn result_line(problem: &Problem, graded: &Graded) -> Value {
    let tests = graded.report.statuses();
    let mut line = json!({
        "task_id": problem.id,
        "passed": graded.report.failure().is_none(),
        "failure": graded.report.failure().map(TestResult::summary),
        "code": graded.code,
        "tests": Vec::from_iter(tests.into_iter().map(|(id, status)| json!({ "id": id, "status": status }))),
    });
    graded.fields.as_object().into_iter().flatten().for_each(|(name, value)| line[name] = value.clone());
    line
}

fn report(problem: &Problem, graded: &Graded, is_lone: bool) -> std::io::Result<()> {
    let reason =
        graded.report.failure().map(|failure| clip_middle(&one_line(&failure.summary()), LONGEST_REASON));
    let tally =
        (is_lone && !graded.report.suite.tests.is_empty()).then(|| format!("{}.", graded.report.tally()));
    let details: Vec<String> = [problem.name(), graded.remark.clone(), tally.unwrap_or_default()]
        .into_iter()
        .chain(reason)
        .filter(|part| !part.is_empty())
        .collect();
    let word =
        if graded.report.failure().is_none() { style("passed").green() } else { style("FAILED").red() };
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
    if graded.diff.is_empty() { Ok(()) } else { terminal::print(&terminal::diff(&graded.diff)) }
}
