//! `blockwise explain`.

use anyhow::Result;
use blockwise_lab::dataset::Problem;
use blockwise_repair::findings::{self, Finding};
use blockwise_repair::methods::attempt::Attempt;
use serde_json::json;

use crate::arguments::Batch;
use crate::batch::{self, Graded};
use crate::engine::Python;
use crate::{Status, input};

pub async fn run(arguments: &Batch) -> Result<Status> {
    let (dataset, _) = input::problems(&arguments.program, &arguments.only).await?;
    let python = Python::new(arguments.program.limits.get());
    let explain = async |problem: &Problem| {
        // A harness runs the program unseen, so only the visible tests can show a mistake.
        let (program, is_unseen) = (problem.given_program(), problem.suite_data.is_some());
        let task = if is_unseen {
            problem.task.with_project(program.clone())
        } else {
            problem.graded_task(&program)
        };
        let attempt = Attempt::of(&python, task).await?;
        let found = findings::of_attempt(&python, &attempt).await?;
        let field = |(test, finding): &(Option<usize>, Finding)| {
            json!({
                "kind": finding.kind,
                "file": &*finding.line.path,
                "line": finding.line.number,
                "step": finding.step + 1,
                "test": test.map(|test| test + 1),
                "text": finding.text,
            })
        };
        let line = |(_, finding): &(_, Finding)| {
            format!("{}:{}: {}", finding.line.path, finding.line.number, finding.text)
        };
        let is_unexplained = found.is_empty() && attempt.report.failure().is_some();
        Ok(Graded {
            fields: json!({ "findings": Vec::from_iter(found.iter().map(field)) }),
            details: if is_unexplained {
                vec!["No mistake of a known kind was found.".to_owned()]
            } else {
                found.iter().map(line).collect()
            },
            code: attempt.task.code().to_owned(),
            verdict: match is_unseen || attempt.report.suite.tests.is_empty() {
                true => batch::verdict(&python, arguments, problem, &program).await?,
                false => attempt.report.into(),
            },
            remark: String::new(),
            diff: String::new(),
            is_attempt: false,
            fatal: None,
        })
    };
    batch::run(arguments, &dataset, arguments.jobs_or_cores(), &batch::progress_bar(&dataset), explain).await
}
