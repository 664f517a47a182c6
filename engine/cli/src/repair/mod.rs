//! `blockwise repair`.

mod narrator;
mod no_model;
mod paste_model;

use anyhow::{Result, bail, ensure};
use blockwise_lab::dataset::{Dataset, Problem};
use blockwise_llm::Client;
use blockwise_project::diff;
use blockwise_project::patch::{FileChange, Patch};
use blockwise_project::text::count;
use blockwise_repair::distrust::Doubt;
use blockwise_repair::methods;
use blockwise_repair::model::Model;
use blockwise_repair::transcript::{Outcome, Round, Stage, Transcript};
use blockwise_running::runner::Report;
use indicatif::ProgressBar;
use narrator::Narrator;
use no_model::NoModel;
use paste_model::PasteModel;
use serde_json::json;

use crate::arguments::Repair;
use crate::batch::{self, Graded};
use crate::engine::Python;
use crate::origin::Origins;
use crate::{Status, endpoint, input, terminal};

pub async fn run(arguments: &Repair) -> Result<Status> {
    let (mut dataset, origins) = input::problems(&arguments.batch.program, &arguments.batch.only).await?;
    if let Some(description) = &arguments.description {
        ensure!(
            !input::is_dataset(&arguments.batch.program.file),
            "--description is for one program, not a data set"
        );
        dataset.problems.iter_mut().for_each(|problem| problem.task.description.clone_from(description));
    }
    let input = (dataset, origins);
    if arguments.endpoint == "paste" {
        return repair_all(arguments, &input, &PasteModel, 1, &ProgressBar::hidden()).await;
    }
    if arguments.endpoint == "none" {
        ensure!(
            arguments.method.settings().resolved().searches,
            "--endpoint none needs the search of --method grounded"
        );
        let jobs = arguments.batch.jobs_or_cores();
        return repair_all(arguments, &input, &NoModel, jobs, &batch::progress_bar(&input.0)).await;
    }
    let endpoint =
        endpoint::named(&arguments.endpoint, &arguments.model, arguments.dialect, endpoint::KEY_VARIABLE)?;
    let (client, jobs) = (Client::new(endpoint, arguments.stall_seconds), arguments.batch.jobs.unwrap_or(1));
    repair_all(arguments, &input, &client, jobs as usize, &batch::progress_bar(&input.0)).await
}

/// A wrong one would steer the search wrongly, and one that does not run would do nothing in silence.
async fn check_solution(python: &Python, problem: &Problem, solution: &str) -> Result<()> {
    ensure!(!solution.trim().is_empty(), "the solution is empty");
    match Report::verdict(python, &problem.task.with_code(solution), false).await?.failure() {
        Some(failure) => {
            bail!("the solution fails on {}: {}", problem.name(), terminal::plain(&failure.summary()))
        }
        None => Ok(()),
    }
}

async fn repair_all(
    arguments: &Repair,
    (dataset, origins): &(Dataset, Origins),
    model: &impl Model,
    jobs: usize,
    bar: &ProgressBar,
) -> Result<Status> {
    let (python, settings) = (Python::new(arguments.batch.program.limits.get()), arguments.method.settings());
    if let Some(out) = &arguments.batch.out {
        crate::output::refuse_input(out, &arguments.solution)?;
    }
    let solution = arguments.solution.as_deref().map(input::text).transpose()?;
    let is_dataset = input::is_dataset(&arguments.batch.program.file);
    let repair = async |problem: &Problem| {
        let journal = Narrator::new(problem.name(), bar, arguments.verbose);
        if let Some(solution) = &solution {
            check_solution(&python, problem, solution).await?;
        }
        if problem.is_repairable() {
            methods::repair_beside(&python, model, &journal, &problem.task, &settings, solution.as_deref())
                .await;
        }
        let transcript = journal.into_transcript();
        let no_test = || Outcome::NothingToRepair("It has no visible test.".to_owned());
        let outcome = transcript.outcome.clone().unwrap_or_else(no_test);
        let program = transcript.program.as_ref().unwrap_or(&problem.task.project);
        let patch = Patch::between(&problem.task.project, program);
        let verdict = batch::verdict(&python, &arguments.batch, problem, program).await?;
        let failure = verdict.failure.clone();
        let account = account_of(&transcript, &outcome);
        let (error, is_fatal) = match &outcome {
            Outcome::ModelFailed(error) => (Some(error.to_string()), error.is_lasting()),
            Outcome::EngineFailed(error) => (Some(error.to_string()), true),
            _ => (None, false),
        };
        Ok(Graded {
            fields: json!({
                "files": patch.new_texts(),
                "method": settings.method,
                "model": arguments.model,
                "calls": transcript.calls(),
                "rounds": transcript.rounds.len(),
                "tokens": transcript.tokens().count,
                "outcome": <&str>::from(&outcome),
                "error": error,
                "claims": transcript.claims(),
                "doubts": doubts(&transcript).map(|doubt| &doubt.call).collect::<Vec<_>>(),
            }),
            remark: match &outcome {
                Outcome::Repaired if failure.is_some() => {
                    format!("{account} It passes the visible tests only.")
                }
                Outcome::Repaired | Outcome::Undecided => account,
                _ if is_fatal => account,
                Outcome::NothingToRepair(_) if is_dataset && failure.is_none() => {
                    "No call was needed.".to_owned()
                }
                other => format!("{account} {other}"),
            },
            diff: match is_dataset {
                true => diff_of_row(problem, &patch),
                false => origins.diff(&patch),
            },
            is_attempt: !matches!(outcome, Outcome::Repaired | Outcome::Undecided | Outcome::Unchecked),
            fatal: error.filter(|_| is_fatal),
            verdict,
            details: Vec::new(),
            code: program.code().to_owned(),
        })
    };
    batch::run(&arguments.batch, dataset, jobs, bar, repair).await
}

/// What the repair took, and what the user should still check.
fn account_of(transcript: &Transcript, outcome: &Outcome) -> String {
    let cost = format!("{}, {}", count(transcript.calls(), "call"), transcript.tokens());
    let spent = match transcript.rounds.last() {
        Some(last) if last.stage == Stage::Search && last.candidate.is_some() => {
            "Found by search.".to_owned()
        }
        Some(last) if matches!(last.stage, Stage::Finish(_)) && last.candidate.is_some() => {
            format!("{cost}, and a search from there.")
        }
        _ if *outcome == Outcome::Undecided => {
            "Some edits pass, which the tests are too few to judge.".to_owned()
        }
        _ if *outcome == Outcome::NoModel => "The search found no fix.".to_owned(),
        _ => format!("{cost}."),
    };
    doubts(transcript).fold(spent, |text, doubt| match outcome {
        Outcome::Undecided => format!("{text} A test of {} would help.", doubt.call),
        _ => format!("{text} Check {}: it {}.", doubt.call, doubt.fix),
    })
}

fn doubts(transcript: &Transcript) -> impl Iterator<Item = &Doubt> {
    transcript.rounds.last().into_iter().flat_map(Round::doubts)
}

/// A data set's files are on no disk, so each is named after its task.
fn diff_of_row(problem: &Problem, patch: &Patch) -> String {
    let of_file = |FileChange { path, old, new }: &FileChange| {
        let name = if problem.task.project.has_modules() {
            format!("{}/{path}", problem.name())
        } else {
            problem.name()
        };
        diff::unified(&format!("{}\n", old.trim_end()), new, &name)
    };
    patch.files().iter().map(of_file).collect()
}
