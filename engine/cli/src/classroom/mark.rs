//! `blockwise mark`.

use std::cell::RefCell;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use blockwise_classroom::marking;
use blockwise_classroom::sheet::Sheet;
use blockwise_classroom::{exercise, gradebook, groups};
use blockwise_folder::MAX_ZIP_BYTES;
use blockwise_folder::class::HandedIn;
use blockwise_project::task::Task;
use blockwise_project::text::{clip_middle, one_line};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::link;
use clap::Args;
use ignore::WalkBuilder;

use crate::arguments::{LimitArguments, jobs_or_cores, up_to};
use crate::engine::Python;
use crate::folder::{path_in, read_start};
use crate::{Status, input, output, terminal};

const LONGEST_REASON: usize = 160;

#[derive(Args)]
pub struct Arguments {
    /// A folder or a zip, with a file, a folder, a zip or a notebook for each student
    #[arg(value_name = "PATH")]
    class: PathBuf,
    /// A Python file of tests, or an exercise: its .blockwise.json, or a file that holds its link
    #[arg(long, value_name = "FILE")]
    tests: PathBuf,
    /// Write a row for each submission, for a gradebook
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// The address of a Blockwise page. With it, the CSV has each student's feedback link
    #[arg(long, value_name = "URL", requires = "csv")]
    site: Option<String>,
    /// Submissions at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = up_to(256))]
    jobs: Option<u32>,
    #[command(flatten)]
    limits: LimitArguments,
}

pub async fn run(Arguments { class, tests, csv, site, jobs, limits }: &Arguments) -> Result<Status> {
    let (python, mut task) = (Python::new(limits.get()), exercise_in(tests)?);
    task.project.today.get_or_insert_with(input::today);
    ensure!(exercise::has_tests(&task), "{} has no tests", tests.display());
    let opened = async { anyhow::Ok(handed_in(class, tests)?.into_submissions(&python).await?) };
    let submissions = opened.await.with_context(|| format!("cannot open {}", class.display()))?;
    let mut out = csv.as_deref().map(|path| output::create_unless_input(path, [class, tests])).transpose()?;
    let (sheet, bar) = (
        RefCell::new(Sheet { submissions: submissions.len(), ..Sheet::default() }),
        terminal::progress_bar(submissions.len()),
    );
    let tell = |news| {
        sheet.borrow_mut().take(news);
        bar.set_length(sheet.borrow().submissions as u64);
        bar.set_position(sheet.borrow().settled() as u64);
    };
    marking::mark_all(&python, &task, &submissions, jobs_or_cores(*jobs), tell).await?;
    bar.finish_and_clear();
    let sheet = sheet.into_inner();
    ensure!(
        !sheet.tests.is_empty(),
        "no test of {} could be run on any submission. Put its assertions at the top level, or in functions named test_...",
        tests.display()
    );
    if let Some(out) = &mut out {
        let link_to = |bundle: &Bundle| {
            Some(format!(
                "{}#{}",
                site.as_ref()?.split('#').next()?,
                link::pack(&bundle.without_provider_keys()).ok()?
            ))
        };
        out.write_all(gradebook::csv(&sheet, link_to).as_bytes())?;
    }
    terminal::print(&terminal::plain(&report(&sheet)))?;
    Ok(Status::of(sheet.full_marks() == sheet.marks.len()))
}

fn exercise_in(path: &Path) -> Result<Task> {
    let (text, cannot) = (input::text(path)?, || format!("cannot read {}", path.display()));
    if let Some(bundle) = Bundle::from_file(&path.file_name().unwrap_or_default().to_string_lossy(), &text) {
        return Ok(bundle.with_context(cannot)?.task);
    }
    let fragment =
        text.trim_start().strip_prefix("http").and_then(|address| link::open(address.split_once('#')?.1));
    Ok(fragment
        .transpose()
        .with_context(cannot)?
        .map_or_else(|| Task::new("", &text).tidied(), |opened| opened.bundle.task))
}

/// Symbolic links are not followed, and the tests are nobody's submission.
fn handed_in(class: &Path, tests: &Path) -> Result<HandedIn> {
    if !class.is_dir() {
        return Ok(HandedIn::of_zip(&read_start(class, MAX_ZIP_BYTES + 1)?)?);
    }
    let (mut all, root, tests) = (HandedIn::default(), class.canonicalize()?, tests.canonicalize()?);
    for entry in WalkBuilder::new(&root).standard_filters(false).build() {
        let entry = entry?;
        let (path, is_file) =
            (path_in(&root, entry.path()), entry.file_type().is_some_and(|kind| kind.is_file()));
        if let Some(most) = HandedIn::most_bytes_of(&path).filter(|_| is_file && entry.path() != tests) {
            all.add(&path, read_start(entry.path(), most).map_err(|error| error.to_string()))?;
        }
    }
    Ok(all)
}

fn report(sheet: &Sheet) -> String {
    let (mut lines, out_of) = (Vec::new(), sheet.out_of());
    for mark in &sheet.marks {
        let why = mark.reason().unwrap_or_default();
        let (name, why) = (
            one_line(format!("{} {}", mark.student.name, mark.student.attempt).trim()),
            clip_middle(&one_line(&why), LONGEST_REASON),
        );
        lines.push(format!("{:>3} of {out_of}  {name}  {why}", mark.passed()).trim_end().to_owned());
    }
    for (title, all) in
        [("By finding", groups::by_finding(sheet)), ("By how they fail", groups::by_failure(sheet))]
    {
        lines.extend((!all.is_empty()).then(|| format!("\n{title}")));
        lines.extend(all.iter().map(|group| format!("{:>4}  {}", group.members.len(), group.title)));
    }
    lines.extend(sheet.remark_on_skipped().map(|remark| format!("\n{remark}")));
    lines.push(format!("\n{} of {} pass every test", sheet.full_marks(), sheet.marks.len()));
    lines.join("\n")
}
