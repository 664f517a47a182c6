//! `blockwise exercise`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use blockwise_classroom::exercise::Exercise;
use blockwise_project::cell::as_comment;
use blockwise_sharing::bundle::{Bundle, Help};
use clap::Args;

use crate::arguments::Program;
use crate::engine::Python;
use crate::{Status, input, output, terminal};

#[derive(Args)]
pub struct Arguments {
    /// What students should write
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    description: String,
    /// The code that they start from [default: the headers of the solution's functions]
    #[arg(long, value_name = "FILE")]
    starter: Option<PathBuf>,
    /// Write the exercise, without the solution, as a file that the page opens and `mark` takes
    #[arg(long, value_name = "NAME.blockwise.json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
}

/// What it prints is a file of tests, in which the doubtful ones are comments.
pub async fn run(Arguments { description, starter, out, program }: &Arguments) -> Result<Status> {
    let python = Python::new(program.limits.get());
    let mut exercise = Exercise { solved: input::task(&python, program).await?.0, ..Exercise::default() };
    exercise.solved.description.clone_from(description);
    exercise.starter = starter.as_deref().map(input::text).transpose()?.unwrap_or_default();
    exercise.propose(&python).await?.iter().for_each(|remark| terminal::tell(remark));
    let task = exercise.for_marking();
    let mut lines = Vec::from_iter(task.tests().lines().map(str::to_owned));
    lines
        .extend(task.cases.iter().map(|case| format!("# On {:?} it prints {:?}", case.stdin, case.expected)));
    for row in exercise.rows.iter().filter(|row| !row.is_kept) {
        lines.extend(
            ["", &format!("Left out. {}", row.reason)].into_iter().chain(row.text.lines()).map(as_comment),
        );
    }
    terminal::print(&terminal::plain(&lines.join("\n")))?;
    let task =
        exercise.for_students(&python).await?.map_err(|flaw| anyhow!("the exercise is not ready. {flaw}"))?;
    if let Some(path) = out {
        let file = Bundle { help: Help::Hints, ..task.into() }.to_file();
        output::create_unless_input(path, program.inputs().chain(starter))?.write_all(file.as_bytes())?;
        exercise.remark_on_files().inspect(|remark| terminal::tell(remark));
    }
    Ok(Status::AllPassed)
}
