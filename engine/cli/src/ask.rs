//! `blockwise ask`.

use anyhow::Result;
use blockwise_repair::checking::QUESTIONS;
use blockwise_repair::methods::attempt::Attempt;
use blockwise_running::runner::Report;
use clap::Args;

use crate::arguments::Program;
use crate::engine::Python;
use crate::{Status, input, inspection, terminal};

#[derive(Args)]
#[command(mut_arg("file", |path| path.index(1)), mut_arg("argv", |argv| argv.index(3)))]
pub struct Arguments {
    #[arg(index = 2, required = true, num_args = 1.., help = format!("One of: {QUESTIONS}"))]
    question: Vec<String>,
    /// Which test's run, by its number from 1 or its name [default: the first that fails]
    #[arg(long, value_name = "NUMBER|ID")]
    test: Option<String>,
    #[command(flatten)]
    program: Program,
}

pub async fn run(Arguments { question, test, program }: &Arguments) -> Result<Status> {
    let python = Python::new(program.limits.get());
    let task = input::runnable_task(&python, program, "ask").await?;
    let report = Report::verdict(&python, &task, false).await?;
    let test = inspection::chosen_or_failing(&report, test.as_deref())?;
    let run = inspection::record(&python, &Attempt::new(task, report), test).await?;
    terminal::tell(&inspection::title(&run));
    terminal::print(&terminal::plain(&inspection::answer(&python, &run, &question.join(" "), true).await?))?;
    Ok(Status::AllPassed)
}
