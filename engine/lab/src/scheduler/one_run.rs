//! One run of a batch, from its task to its grade.

use std::cell::RefCell;

use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_repair::methods;
use blockwise_repair::model::{Model, ModelErrorKind};
use blockwise_repair::transcript::{Outcome, Stage, Transcript};
use blockwise_running::runner::{EngineError, Report, Runner};
use blockwise_running::suite::TestResult;

use super::resuming_model::ResumingModel;
use super::{Frontend, Halt, Ledger, Scheduler, Store};
use crate::batch::RunPosition;
use crate::batch_run::{BatchRun, ModelCall, Score};
use crate::dataset::{Problem, Verdict};

impl<R: Runner, M: Model, S: Store, F: Frontend> Scheduler<'_, R, M, S, F> {
    pub(super) async fn run_one(
        &self,
        position: RunPosition,
        ledger: &Ledger<'_, F>,
    ) -> Result<BatchRun, Halt> {
        let Self { batch, runner, models, store, frontend } = *self;
        let (problem, mut earlier_calls) = store.load(position).await?;
        let (problem, start) = (&problem, frontend.now());
        // The endpoint may have more room now, and a refusal cost nothing.
        while earlier_calls.pop_if(|call| call.reply.was_refused).is_some() {}
        let (arm, journal) = (&batch.arms[position.arm], RefCell::new(Transcript::default()));
        let endpoint = models.get(usize::from(arm.is_on_second_endpoint));
        let model = ResumingModel::new(endpoint, store, ledger, arm, position, earlier_calls);
        let is_given = !problem.is_unwritten();
        let is_for_a_method = problem.is_repairable() && !(is_given && arm.settings.rounds == Some(0));
        if is_for_a_method && !problem.is_untested() && problem.missing_package(runner).await?.is_none() {
            let task = arm.task_of(problem, position.sample);
            arm.prompts.during(methods::repair(runner, &model, &journal, &task, &arm.settings)).await;
        }
        model.halt.take().map_or(Ok(()), Err)?;
        let (transcript, seconds) = (journal.take(), frontend.now() - start + model.earlier_seconds.get());
        let endpoint_failure = match transcript.outcome.clone() {
            Some(Outcome::EngineFailed(error)) => return Err(error.into()),
            // Some gateways refuse a single prompt so, and the batch must be able to get past it.
            Some(Outcome::ModelFailed(error)) if error.kind == ModelErrorKind::Unauthorised => {
                ledger.halt(Halt::Endpoint(error.clone()));
                Some(error.message)
            }
            Some(Outcome::ModelFailed(error)) if error.is_lasting() => return Err(Halt::Endpoint(error)),
            Some(Outcome::ModelFailed(error)) => Some(error.message),
            _ => None,
        };
        let draft =
            transcript.rounds.first().filter(|_| !is_given).and_then(|round| round.candidate.as_ref());
        let first = draft.map_or(&problem.task.project, |draft| &draft.project);
        let last = transcript.program.as_ref().unwrap_or(first);
        let changed_files = |program| Patch::between(&problem.task.project, program).new_texts();
        let is_graded = problem.suite.is_none() && has_passed_every_test(&transcript, last);
        let Verdict { failure, is_not_run, .. } =
            if is_graded { Verdict::default() } else { problem.verdict(runner, last, true).await? };
        let first_passed = if last == first {
            failure.is_none()
        } else {
            problem.verdict(runner, first, true).await?.failure.is_none()
        };
        let failed_only_hidden = failure.is_some()
            && !is_not_run
            && passes_visible_tests(runner, problem, last, &transcript).await?;
        let (tokens, reply_tokens) =
            (transcript.tokens().count, model.calls.borrow().iter().map(ModelCall::output_tokens).sum());
        let claims = transcript.claims();
        let score = Score {
            task_id: batch.tasks[position.task].clone(),
            arm: arm.name.clone(),
            position,
            bug_type: problem.bug_type.clone(),
            first_passed,
            passed: failure.is_none(),
            failed_only_hidden,
            rounds: transcript.rounds.last().map_or(0, |round| round_number(round.stage)),
            calls: transcript.calls(),
            tokens,
            reply_tokens,
            cost: arm.prices.map(|prices| prices.cost(tokens, reply_tokens)),
            not_run: failure.clone().filter(|_| is_not_run),
            sample_of: problem.is_sample.then(|| problem.name()),
            batch_size: batch.size(),
            seconds: (seconds * 1000.0).round() / 1000.0,
            outcome: transcript.outcome.as_ref().map_or("graded", <&str>::from).to_owned(),
            claims_confirmed: claims.confirmed,
            claims_contradicted: claims.contradicted,
            endpoint_failure,
        };
        Ok(BatchRun {
            score,
            failure,
            first_code: first.code().to_owned(),
            code: last.code().to_owned(),
            first_files: changed_files(first),
            files: changed_files(last),
            setup: arm.clone(),
            limits: batch.limits,
            problem: problem.to_row(),
            conversation: model.calls.take(),
            ..BatchRun::blank()
        })
    }
}

/// Hidden ones included. Running them again would give the same.
fn has_passed_every_test(transcript: &Transcript, program: &Project) -> bool {
    let candidates = transcript.rounds.iter().flat_map(|round| &round.candidate);
    let mut reports =
        candidates.filter(|candidate| candidate.project == *program).flat_map(|candidate| &candidate.report);
    reports.any(|report| {
        !report.suite.tests.is_empty() && report.results.iter().all(|result| *result == TestResult::Passed)
    })
}

fn round_number(stage: Stage) -> u32 {
    match stage {
        Stage::Repair(round) | Stage::Restart(round) | Stage::Finish(round) | Stage::Sample { round, .. } => {
            round
        }
        Stage::Search => 1,
        Stage::Draft(_) | Stage::Talk(_) => 0,
    }
}

async fn passes_visible_tests(
    runner: &impl Runner,
    problem: &Problem,
    program: &Project,
    transcript: &Transcript,
) -> Result<bool, EngineError> {
    Ok(match transcript.outcome {
        Some(Outcome::Repaired) => true,
        Some(Outcome::NothingToRepair(_) | Outcome::SpecialCased) | None => {
            let report = Report::of(runner, &problem.task.with_project(program.clone())).await?;
            report.suite.tests.iter().any(|test| !test.hidden) && report.visible_failures().is_empty()
        }
        _ => false,
    })
}
