//! From the files on the command line to the problems in them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use blockwise_lab::dataset::{Dataset, Problem};
use blockwise_project::limits::{Limits, MAX_DATASET_BYTES};
use blockwise_project::paste;
use blockwise_project::task::{File, Task, TaskKind};
use blockwise_running::parser::Parser;

use crate::arguments::Program;
use crate::engine::Python;

/// Stands for the page's examples, as a data set.
const EXAMPLES: &str = ":examples";

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|actual| extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension)))
}

pub fn is_dataset(path: &Path) -> bool {
    path == Path::new(EXAMPLES) || has_extension(path, &["jsonl", "ndjson", "json", "gz"])
}

/// Reads no more than shows that a file is over every limit.
fn read<T, E: Into<anyhow::Error>>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Result<T> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_DATASET_BYTES as u64 + 1).read_to_end(&mut bytes));
    let parsed = read.map_err(anyhow::Error::from).and_then(|_| parse(&bytes).map_err(Into::into));
    parsed.with_context(|| format!("cannot read {}", path.display()))
}

pub fn text(path: &Path) -> Result<String> {
    read(path, paste::decode)
}

async fn dataset(parser: &impl Parser, path: &Path) -> Result<Dataset> {
    let bytes = read(path, |bytes| anyhow::Ok(bytes.to_vec()))?;
    Dataset::read(parser, &bytes).await.with_context(|| format!("cannot read {}", path.display()))
}

pub fn task(program: &Program) -> Result<Task> {
    let optional = |path: &Option<std::path::PathBuf>| {
        path.as_deref().map(text).transpose().map(Option::unwrap_or_default)
    };
    let beside = |path: &Path| {
        let inside = program
            .file
            .parent()
            .and_then(|folder| path.strip_prefix(folder).ok())
            .filter(|relative| relative.is_relative() && !relative.starts_with(".."));
        let name = inside.or(path.file_name().map(Path::new)).unwrap_or(path);
        Ok(File { name: name.to_string_lossy().replace('\\', "/"), text: text(path)? })
    };
    let source = text(&program.file)?;
    let mut task = match has_extension(&program.file, &["cpp", "cc", "cxx"]) {
        true => Task { kind: TaskKind::Translate, cpp: source, ..Task::default() },
        false => Task { code: source, ..Task::default() },
    };
    (task.tests, task.stdin) = (optional(&program.tests)?, optional(&program.stdin)?);
    task.files = program.files.iter().map(|path| beside(path)).collect::<Result<_>>()?;
    Ok(task.tidied())
}

/// A data set's problems, or those named in `only`. A lone program is a data set of one.
pub async fn problems(program: &Program, only: &[String]) -> Result<Dataset> {
    let name = program.file.display();
    if !is_dataset(&program.file) {
        let problem = Problem::new(name.to_string().into(), task(program)?);
        return Ok(Dataset { problems: vec![problem], bad_rows: Vec::new() });
    }
    ensure!(
        program.stdin.is_none() && program.files.is_empty(),
        "--stdin and --file are for one program, and {name} is a data set"
    );
    let parser = Python::new(Limits::default());
    let mut all = if program.file == Path::new(EXAMPLES) {
        Dataset::of_examples()
    } else {
        dataset(&parser, &program.file).await?
    };
    if let Some(unknown) = only.iter().find(|id| all.problems.iter().all(|problem| problem.name() != **id)) {
        bail!("{name} has no task with the id {unknown}");
    }
    all.problems.retain(|problem| only.is_empty() || only.contains(&problem.name()));
    match (&program.tests, all.problems.iter().any(Problem::lacks_tests)) {
        (Some(python), true) => all.borrow_tests(&parser, &dataset(&parser, python).await?).await?,
        (Some(_), false) => bail!("{name} has tests of its own, so --tests does not apply"),
        (None, _) => {}
    }
    if let Some(problem) = all.problems.iter().find(|problem| problem.lacks_tests()) {
        bail!(
            "{} has tests in C++ only. Give the same tasks in Python with --tests, as in --tests humaneval.jsonl",
            problem.name()
        );
    }
    Ok(all)
}
