//! `blockwise test`.

use anyhow::{Result, bail};
use blockwise_lab::dataset::Problem;
use blockwise_project::task::TaskKind;

use crate::arguments::Batch;
use crate::batch::{self, Graded};
use crate::engine::Python;
use crate::{Status, input};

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
    let cores = std::thread::available_parallelism().map_or(1, Into::into);
    let grade = async |problem: &Problem| {
        let program = problem.given_program();
        Ok(Graded {
            failure: problem.failure_of(&python, &program).await?,
            code: program.code().to_owned(),
            fields: serde_json::Value::Null,
            remark: if program == problem.task.project { "" } else { "(its reference solution)" }.to_owned(),
            diff: String::new(),
            fatal: None,
        })
    };
    let jobs = arguments.jobs.map_or(cores, |jobs| jobs as usize);
    batch::run(arguments, &dataset, jobs, &batch::progress_bar(&dataset), grade).await
}
