//! From the files on the command line to the problems in them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use blockwise_folder::{Folder, Grouping};
use blockwise_lab::dataset::mapping::Mapping;
use blockwise_lab::dataset::{Dataset, DatasetError, Problem};
use blockwise_project::limits::{Limits, MAX_DATASET_BYTES};
use blockwise_project::project::{DEFAULT_MAIN, DEFAULT_TESTS, Project};
use blockwise_project::task::{Task, TaskKind};
use blockwise_project::{paste, paths};
use blockwise_running::parser::Parser;

use crate::arguments::Program;
use crate::engine::Python;
use crate::origin::Origins;
use crate::{folder, terminal};

/// Stands for the page's examples, as a data set.
const EXAMPLES: &str = ":examples";

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|actual| extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension)))
}

pub fn is_dataset(path: &Path) -> bool {
    path == Path::new(EXAMPLES)
        || (has_extension(path, &["jsonl", "ndjson", "json", "gz", "parquet"]) && !path.is_dir())
}

/// Stops one byte past the largest limit, which is enough to refuse a file.
fn read<T, E: Into<anyhow::Error>>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Result<T> {
    let bytes = folder::read_start(path, MAX_DATASET_BYTES + 1).map_err(anyhow::Error::from);
    let parsed = bytes.and_then(|bytes| parse(&bytes).map_err(Into::into));
    parsed.with_context(|| format!("cannot read {}", path.display()))
}

pub fn text(path: &Path) -> Result<String> {
    read(path, paste::decode)
}

async fn dataset(parser: &impl Parser, path: &Path, mapping: &Mapping) -> Result<Dataset> {
    let bytes = read(path, |bytes| match Dataset::is_parquet(bytes) && bytes.len() <= MAX_DATASET_BYTES {
        true => {
            blockwise_parquet::json_lines(bytes.to_vec(), MAX_DATASET_BYTES).map_err(DatasetError::Parquet)
        }
        false => Ok(bytes.to_vec()),
    })?;
    Dataset::read(parser, &bytes, mapping).await.with_context(|| format!("cannot read {}", path.display()))
}

/// For a command that looks into one run.
pub async fn runnable_task(parser: &impl Parser, program: &Program, command: &str) -> Result<Task> {
    let name = program.file.display();
    ensure!(!is_dataset(&program.file), "{name} is a data set, and `{command}` takes one program");
    let (task, _) = task(parser, program).await?;
    ensure!(task.kind == TaskKind::Repair, "{name} is C++, which is never run");
    Ok(task)
}

/// The one program that the arguments name: a file, a folder, a zip or a notebook.
pub async fn task(parser: &impl Parser, program: &Program) -> Result<(Task, Origins)> {
    let mut origins = Origins::default();
    let mut task = match folder::open(parser, &program.file).await? {
        Some(folder) => task_of_folder(parser, &folder, &program.file, &mut origins).await?,
        None => task_of_file(&program.file, &mut origins)?,
    };
    let (project, home) =
        (&mut task.project, Some(&*program.file).filter(|path| path.is_dir()).or(program.file.parent()));
    let name_of = |path: &Path| {
        let inside = home.and_then(|home| path.strip_prefix(home).ok());
        let inside = inside.filter(|relative| relative.is_relative() && !relative.starts_with(".."));
        inside.or(path.file_name().map(Path::new)).unwrap_or(path).to_string_lossy().replace('\\', "/")
    };
    for path in &program.files {
        let (name, text) = (name_of(path), text(path)?);
        let is_main = name == project.main_path();
        ensure!(!is_main || text == project.code(), "{} has the same name as the program", path.display());
        project.write(&name, &text);
        origins.add(&name, path.clone());
    }
    if let Some(main) = &program.main {
        project.set_main(&main.trim_start_matches("./").replace('\\', "/")).context("bad --main")?;
    }
    if let Some(path) = &program.tests {
        let name = Some(name_of(path)).filter(|name| paths::is_python(name));
        let (name, tests) = (name.unwrap_or_else(|| DEFAULT_TESTS.to_owned()), text(path)?);
        let is_another_file = project.text(&name).is_some_and(|text| text != tests);
        project.append_tests(&if is_another_file { project.free_path(&name) } else { name }, &tests);
    }
    project.stdin = program.stdin.as_deref().map(text).transpose()?.unwrap_or_default();
    project.argv.clone_from(&program.argv);
    project.take_date(today());
    Ok((task.tidied(), origins))
}

/// The user's own date, in days since 1970.
pub fn today() -> u16 {
    let now = jiff::Zoned::now();
    ((now.timestamp().as_second() + i64::from(now.offset().seconds())) / (24 * 3600)) as u16
}

async fn task_of_folder(
    parser: &impl Parser,
    folder: &Folder,
    path: &Path,
    origins: &mut Origins,
) -> Result<Task> {
    let project = folder
        .to_project(parser, Grouping::Folder)
        .await
        .with_context(|| format!("cannot open {}", path.display()))?;
    folder.remarks().iter().for_each(|remark| terminal::tell(remark));
    for name in folder.files.keys().filter(|name| path.is_dir() && paths::is_python(name)) {
        origins.add(name, path.join(name));
    }
    Ok(project.into())
}

fn task_of_file(path: &Path, origins: &mut Origins) -> Result<Task> {
    let source = text(path)?;
    if has_extension(path, &["cpp", "cc", "cxx"]) {
        origins.add_unwritten(DEFAULT_MAIN, path.with_extension("py"));
        return Ok(Task { kind: TaskKind::Translate, cpp: source, ..Task::default() });
    }
    let name = path.file_name().and_then(|name| name.to_str()).filter(|name| paths::is_python(name));
    let name = name.unwrap_or(DEFAULT_MAIN);
    origins.add(name, path.to_owned());
    Ok(Project::new(name, &source).into())
}

/// A data set's problems, or those named in `only`. A lone program is a data set of one, and has origins.
pub async fn problems(program: &Program, only: &[String]) -> Result<(Dataset, Origins)> {
    let (name, parser) = (program.file.display(), Python::new(Limits::default()));
    if !is_dataset(&program.file) {
        let (task, origins) = task(&parser, program).await?;
        let problem = Problem::new(name.to_string().into(), task);
        return Ok((Dataset { problems: vec![problem], ..Dataset::default() }, origins));
    }
    ensure!(
        program.stdin.is_none()
            && program.files.is_empty()
            && program.main.is_none()
            && program.argv.is_empty(),
        "--stdin, --file, --main and arguments are for one program, and {name} is a data set"
    );
    let mapping = Mapping::from_iter(program.fields.iter().cloned());
    let mut all = if program.file == Path::new(EXAMPLES) {
        Dataset::of_examples()
    } else {
        dataset(&parser, &program.file, &mapping).await?
    };
    let mut other = None;
    if let Some(path) = program.tests.as_deref().filter(|path| is_dataset(path) || all.lacks_tests()) {
        other = Some(dataset(&parser, path, &Mapping::new()).await?);
    }
    if let Some(samples) = other.as_mut().filter(|other| !other.loose_samples.is_empty()) {
        std::mem::swap(&mut all, samples);
    }
    if !all.loose_samples.is_empty() {
        all.take_tasks(
            other
                .take()
                .with_context(|| format!("cannot grade {name}: {}, in --tests", DatasetError::OnlySamples))?,
        );
    } else if program.tests.is_some() {
        ensure!(all.lacks_tests(), "{name} has tests of its own, so --tests does not apply");
    }
    all.all_remarks().iter().for_each(|remark| terminal::tell(remark));
    if !all.unread_fields.is_empty() {
        eprintln!("--field says what one holds, as in --field code=NAME.");
    }
    if let Some(unknown) = only.iter().find(|id| all.problems.iter().all(|problem| problem.name() != **id)) {
        bail!("{name} has no task with the id {unknown}");
    }
    all.problems.retain(|problem| only.is_empty() || only.contains(&problem.name()));
    if let Some(python) = other {
        all.borrow_tests(&parser, &python).await?;
    }
    if let Some(problem) = all.problems.iter().find(|problem| problem.lacks_tests()) {
        bail!(
            "{} has tests in C++ only. Give the same tasks in Python with --tests, as in --tests humaneval.jsonl",
            problem.name()
        );
    }
    Ok((all, Origins::default()))
}
