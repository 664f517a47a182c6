//! One run of a batch. Each call is handed over as it ends, and a run that is begun again takes its
//! answers from those, so none is paid for twice.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};

use blockwise_project::limits::Limits;
use blockwise_project::task::TaskKind;
use blockwise_repair::methods;
use blockwise_repair::model::{Message, Model, ModelError, ModelErrorKind};
use blockwise_repair::transcript::{Outcome, Stage, Transcript};
use blockwise_running::runner::{EngineError, Report, Runner};
use blockwise_running::suite::TestResult;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::replay::{Said, Turn};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::{Arm, Batch, Key};
use super::caller::Caller;
use crate::dataset::Problem;

const FORMAT: &str = "blockwise-run";
const VERSION: u64 = 1;

/// All that the tables need of a run. Exports hold it, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    pub task_id: String,
    pub arm: String,
    pub key: Key,
    pub bug_type: String,
    /// On every test, hidden ones included: the first program, and the last.
    pub first_passed: bool,
    pub passed: bool,
    pub failed_only_hidden: bool,
    /// The last round of repair that was begun. A search is part of the first.
    pub rounds: u32,
    pub calls: usize,
    pub tokens: usize,
    pub seconds: f64,
    pub outcome: String,
    pub claims_confirmed: usize,
    pub claims_contradicted: usize,
    /// Such a run says nothing of the model. It is left out of every rate, and can be tried again.
    pub endpoint_failure: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub messages: Vec<Message>,
    pub temperature: f64,
    pub seed: Option<u32>,
    pub reply_tokens: Option<usize>,
    pub reply: Said,
    pub seconds: f64,
}

/// A line of an export, which needs no other line to be understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    format: String,
    version: u64,
    /// The version of Blockwise that ran it.
    pub blockwise: String,
    #[serde(flatten)]
    pub score: Score,
    pub failure: Option<String>,
    pub first_code: String,
    pub code: String,
    pub setup: Arm,
    pub limits: Limits,
    /// As a row of a data set.
    pub problem: Value,
    pub conversation: Vec<Call>,
}

/// Why a run was left unfinished, and no other should start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Halt {
    #[error("Paused.")]
    Paused,
    #[error("The token budget is used up.")]
    OutOfTokens,
    #[error(transparent)]
    Endpoint(ModelError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("The results could not be kept: {0}.")]
    Store(String),
}

/// What a run needs of the page or the command.
#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Host {
    /// In seconds, from any start.
    fn now(&self) -> f64;

    /// Asked before each call that would cost something.
    fn allows_call(&self) -> Result<(), Halt>;

    /// No other run should start.
    fn halt(&self, halt: Halt);

    /// Takes any key out of what an endpoint has said.
    fn redact(&self, text: &str) -> String;

    /// Told of every call, made now or before.
    fn spend(&self, tokens: usize);

    /// It stands in place of any that the run had at that number.
    async fn keep_call(&self, key: Key, number: usize, call: &Call) -> Result<(), Halt>;
}

pub struct Assignment<'a> {
    pub batch: &'a Batch,
    pub key: Key,
    pub problem: &'a Problem,
    /// The calls that it finished when it was last begun.
    pub known: Vec<Call>,
}

impl Assignment<'_> {
    /// `model` is the arm's, if it has one.
    pub async fn run(
        self,
        runner: &impl Runner,
        model: Option<&impl Model>,
        host: &impl Host,
    ) -> Result<Trial, Halt> {
        let (Self { batch, key, problem, mut known }, start) = (self, host.now());
        // The endpoint may have more room now, and a refusal cost nothing.
        while known.pop_if(|call| call.reply.was_refused).is_some() {}
        let (arm, journal) = (&batch.arms[key.arm], RefCell::new(Transcript::default()));
        let caller = Caller::new(model, host, arm, key, known);
        let is_given = problem.task.first_job() == TaskKind::Repair;
        if problem.is_repairable() && !(is_given && arm.settings.rounds == Some(0)) {
            methods::repair(runner, &caller, &journal, &arm.task_of(problem, key.sample), &arm.settings)
                .await;
        }
        caller.halt.take().map_or(Ok(()), Err)?;
        let (transcript, seconds) = (journal.take(), host.now() - start + caller.earlier_seconds.get());
        let endpoint_failure = match transcript.outcome.clone() {
            Some(Outcome::EngineFailed(error)) => return Err(error.into()),
            // Some gateways refuse a single prompt so, and the batch must be able to get past it.
            Some(Outcome::ModelFailed(error)) if error.kind == ModelErrorKind::Unauthorised => {
                host.halt(Halt::Endpoint(error.clone()));
                Some(error.message)
            }
            Some(Outcome::ModelFailed(error)) if error.is_lasting() => return Err(Halt::Endpoint(error)),
            Some(Outcome::ModelFailed(error)) => Some(error.message),
            _ => None,
        };
        let draft =
            transcript.rounds.first().filter(|_| !is_given).and_then(|round| round.candidate.as_ref());
        let first_code = draft.map_or(&problem.task.code, |draft| &draft.code).clone();
        let code = transcript.program.clone().unwrap_or_else(|| first_code.clone());
        let failure = problem.failure_of(runner, &code).await?;
        let first_passed = if code == first_code {
            failure.is_none()
        } else {
            problem.failure_of(runner, &first_code).await?.is_none()
        };
        let failed_only_hidden =
            failure.is_some() && passes_visible_tests(runner, problem, &code, &transcript).await?;
        let claims = transcript.claims();
        let score = Score {
            task_id: batch.tasks[key.task].clone(),
            arm: arm.name.clone(),
            key,
            bug_type: problem.bug_type.clone(),
            first_passed,
            passed: failure.is_none(),
            failed_only_hidden,
            rounds: transcript.rounds.last().map_or(0, |round| round_number(round.stage)),
            calls: transcript.calls(),
            tokens: transcript.tokens().count,
            seconds: (seconds * 1000.0).round() / 1000.0,
            outcome: transcript.outcome.as_ref().map_or("graded", <&str>::from).to_owned(),
            claims_confirmed: claims.confirmed,
            claims_contradicted: claims.contradicted,
            endpoint_failure,
        };
        Ok(Trial {
            format: FORMAT.to_owned(),
            version: VERSION,
            blockwise: env!("CARGO_PKG_VERSION").to_owned(),
            score,
            failure: failure.as_ref().map(TestResult::summary),
            first_code,
            code,
            setup: arm.clone(),
            limits: batch.limits,
            problem: problem.to_row(),
            conversation: caller.made.take(),
        })
    }
}

fn round_number(stage: Stage) -> u32 {
    match stage {
        Stage::Repair(round) | Stage::Restart(round) | Stage::Sample { round, .. } => round,
        Stage::Search => 1,
        Stage::Draft(_) | Stage::Talk(_) => 0,
    }
}

async fn passes_visible_tests(
    runner: &impl Runner,
    problem: &Problem,
    code: &str,
    transcript: &Transcript,
) -> Result<bool, EngineError> {
    Ok(match transcript.outcome {
        Some(Outcome::Repaired) => true,
        Some(Outcome::NothingToRepair(_) | Outcome::SpecialCased) | None => {
            let report = Report::of(runner, &problem.task.with_code(code)).await?;
            report.suite.tests.iter().any(|test| !test.hidden) && report.visible_failures().is_empty()
        }
        _ => false,
    })
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TrialError {
    #[error("it is cut off")]
    CutOff,
    #[error("it is not a run that the Lab exported")]
    Foreign,
    #[error("it was made by a newer version of Blockwise")]
    Newer,
    #[error("it is damaged ({0})")]
    Damaged(String),
}

/// Why two runs cannot be of one batch.
#[derive(Debug, thiserror::Error)]
pub enum Clash {
    #[error("{0} has other settings than in an earlier line")]
    Settings(String),
    #[error("{0} is another task, or has other limits, than in an earlier line")]
    Task(String),
}

impl Trial {
    /// Against an earlier run's arm of the same name.
    pub fn check_arm(&self, earlier: &Arm) -> Result<(), Clash> {
        (earlier.settings == self.setup.settings)
            .then_some(())
            .ok_or_else(|| Clash::Settings(earlier.name.clone()))
    }

    /// Against the fingerprint of an earlier run of the same task.
    pub fn check_task(&self, earlier: u64) -> Result<(), Clash> {
        (earlier == self.fingerprint()).then_some(()).ok_or_else(|| Clash::Task(self.score.task_id.clone()))
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("it has no map with other keys than strings") + "\n"
    }

    /// Whether a file that begins so is an export.
    pub fn begins(head: &str) -> bool {
        head.contains(&format!("\"{FORMAT}\""))
    }

    pub fn from_line(line: &str) -> Result<Self, TrialError> {
        let damaged = |error: serde_json::Error| {
            if error.is_eof() { TrialError::CutOff } else { TrialError::Damaged(error.to_string()) }
        };
        let row: Value = serde_json::from_str(line.trim_start_matches('\u{feff}').trim()).map_err(damaged)?;
        let trial: Self = match row["version"].as_u64().filter(|_| row["format"] == FORMAT) {
            Some(VERSION) => serde_json::from_value(row).map_err(damaged)?,
            Some(0) | None => return Err(TrialError::Foreign),
            Some(_) => return Err(TrialError::Newer),
        };
        Problem::from_row(&trial.problem).map_err(TrialError::Damaged)?;
        Ok(trial)
    }

    /// The same for runs of the same task under the same limits, which alone may be merged.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        serde_json::json!((&self.problem, self.limits)).to_string().hash(&mut hasher);
        hasher.finish()
    }

    pub fn problem(&self) -> Problem {
        Problem::from_row(&self.problem).expect("it was written from a problem, or checked on reading")
    }

    /// For the playground, where it replays.
    pub fn bundle(&self) -> Bundle {
        let replies = self.conversation.iter().map(|call| call.reply.clone()).collect();
        let turn = Turn { settings: self.setup.settings, replies, ..Turn::default() };
        let conversation = Vec::from_iter((!turn.replies.is_empty() || turn.is_search()).then_some(turn));
        Bundle { conversation, ..self.setup.task_of(&self.problem(), self.score.key.sample).into() }
    }
}
