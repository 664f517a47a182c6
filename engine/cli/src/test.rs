//! `blockwise test`.

use anyhow::{Result, bail};
use blockwise_lab::dataset::Problem;
use blockwise_project::task::{Task, TaskKind};
use blockwise_running::runner::Report;
use blockwise_running::suite::TestResult;

use crate::arguments::Batch;
use crate::batch::{self, Graded};
use crate::engine::Python;
use crate::{Status, input};

/// Running a test alone takes a run of its own, so only the first failures are tried so.
const MOST_RUN_ALONE: usize = 5;

pub async fn run(arguments: &Batch) -> Result<Status> {
    let (dataset, _) = input::problems(&arguments.program, &arguments.only).await?;
    if dataset.problems.iter().all(|problem| problem.task.kind == TaskKind::Translate)
        && !dataset.problems.is_empty()
    {
        bail!(
            "{} is C++, which is never run. `blockwise repair` translates it",
            arguments.program.file.display()
        );
    }
    let python = Python::new(arguments.program.limits.get());
    let grade = async |problem: &Problem| {
        let program = problem.given_program();
        let verdict = batch::verdict(&python, arguments, problem, &program).await?;
        let is_lone = !input::is_dataset(&arguments.program.file);
        Ok(Graded {
            details: if is_lone {
                details(&python, &problem.graded_task(&program), &verdict.report).await?
            } else {
                Vec::new()
            },
            verdict,
            code: program.code().to_owned(),
            fields: serde_json::Value::Null,
            remark: if program == problem.task.project { "" } else { "(its reference solution)" }.to_owned(),
            diff: String::new(),
            is_attempt: false,
            fatal: None,
        })
    };
    batch::run(arguments, &dataset, arguments.jobs_or_cores(), &batch::progress_bar(&dataset), grade).await
}

/// A line for each test that did not pass.
async fn details(python: &Python, task: &Task, report: &Report) -> Result<Vec<String>> {
    let (mut lines, mut failures) = (Vec::new(), 0);
    for (index, (test, result)) in report.suite.tests.iter().zip(&report.results).enumerate() {
        if *result != TestResult::Passed {
            lines.push(format!("{}: {}", test.name, result.summary()));
        }
        failures += usize::from(!result.is_ok());
        if !result.is_ok() && failures <= MOST_RUN_ALONE {
            lines.extend(
                report.order_effect(python, task, index).await?.map(|effect| effect.sentence().to_owned()),
            );
        }
    }
    Ok(lines)
}
