//! One run of a batch, as it is stored and exported: a task, by one arm, once.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use blockwise_project::limits::Limits;
use blockwise_project::project::Project;
use blockwise_repair::model::{Message, estimate_tokens};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::envelope::Format;
use blockwise_sharing::replay::{StoredReply, Turn};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::batch::{Arm, RunPosition};
use crate::dataset::{Problem, upgrade_row};

const FORMAT: &str = "blockwise-run";
/// Of exports, and of the runs that the page stores.
pub const STORED: Format = Format { version: 2, upgrade_version_1: upgrade_run };

fn upgrade_run(run: &mut Value) {
    if let Some(problem) = run.get_mut("problem") {
        upgrade_row(problem);
        run["version"] = STORED.version.into();
    }
}

/// By path, the text of each file that a program has changed.
pub type ChangedFiles = BTreeMap<String, String>;

/// All that the tables need of a run. Exports hold it, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    pub task_id: String,
    pub arm: String,
    #[serde(rename = "key")]
    pub position: RunPosition,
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
    /// Why it could not be judged here. It is left out of every rate, and is not tried again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_run: Option<String>,
    /// The task that it is one given sample of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_of: Option<String>,
    /// Those of `tokens` that were in replies, and what they all cost at the arm's prices.
    #[serde(skip_serializing_if = "is_unknown")]
    pub reply_tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// How many runs its batch was to have, so that any part of it tells what is missing.
    #[serde(skip_serializing_if = "is_unknown")]
    pub batch_size: usize,
}

fn is_unknown(count: &usize) -> bool {
    *count == 0
}

impl Score {
    /// False if the endpoint failed it, so that it is still to be done.
    pub fn is_finished(&self) -> bool {
        self.endpoint_failure.is_none()
    }

    /// Whether it is in the rates: it is finished, and could be judged.
    pub fn is_counted(&self) -> bool {
        self.is_finished() && self.not_run.is_none()
    }

    /// What its rates are over.
    pub fn task(&self) -> &str {
        self.sample_of.as_ref().unwrap_or(&self.task_id)
    }

    /// How many runs of their batch are not finished among these.
    pub fn missing_from<'a>(scores: impl IntoIterator<Item = &'a Self>) -> usize {
        let (mut planned, mut all, mut finished) = (0, 0, 0);
        for score in scores {
            (planned, all, finished) =
                (planned.max(score.batch_size), all + 1, finished + usize::from(score.is_finished()));
        }
        planned.max(all) - finished
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelCall {
    pub messages: Vec<Message>,
    pub temperature: f64,
    pub seed: Option<u32>,
    pub reply_tokens: Option<usize>,
    pub reply: StoredReply,
    pub seconds: f64,
}

impl ModelCall {
    /// As the endpoint counted them, with any reasoning, or else an estimate.
    pub fn output_tokens(&self) -> usize {
        let reply = &self.reply;
        reply
            .output_tokens
            .unwrap_or_else(|| estimate_tokens(&reply.text) + estimate_tokens(&reply.reasoning))
    }

    /// A call that is made again takes the place of the old one, and of all that followed from it.
    pub fn put_in(self, conversation: &mut Vec<Self>, number: usize) {
        conversation.truncate(number);
        conversation.push(self);
    }
}

/// A line of an export, which needs no other line to be understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BatchRun {
    pub(crate) format: String,
    pub(crate) version: u32,
    /// The version of Blockwise that ran it.
    pub blockwise: String,
    #[serde(flatten)]
    pub score: Score,
    pub failure: Option<String>,
    /// The entry point of the first program and of the last, and what each changed in any file.
    pub first_code: String,
    pub code: String,
    pub first_files: ChangedFiles,
    pub files: ChangedFiles,
    pub setup: Arm,
    pub limits: Limits,
    /// As a row of a data set.
    pub problem: Value,
    pub conversation: Vec<ModelCall>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LineError {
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
    #[error("it has other limits than an earlier line")]
    Limits,
}

impl BatchRun {
    /// With nothing but the marks of its format.
    pub(crate) fn blank() -> Self {
        let blockwise = env!("CARGO_PKG_VERSION").to_owned();
        Self { format: FORMAT.to_owned(), version: STORED.version, blockwise, ..Self::default() }
    }

    /// Whether the two came to the same program and verdict, by as many calls.
    pub fn ends_like(&self, other: &Self) -> bool {
        (self.last_program(), self.score.passed, self.score.calls)
            == (other.last_program(), other.score.passed, other.score.calls)
    }

    /// Against an earlier run's arm of the same name.
    pub fn check_arm(&self, earlier: &Arm) -> Result<(), Clash> {
        earlier.is_like(&self.setup).then_some(()).ok_or_else(|| Clash::Settings(earlier.name.clone()))
    }

    /// Against the fingerprint of an earlier run of the same task.
    pub fn check_task(&self, earlier: u64) -> Result<(), Clash> {
        (earlier == self.fingerprint()).then_some(()).ok_or_else(|| Clash::Task(self.score.task_id.clone()))
    }

    /// Against the limits of any earlier run.
    pub fn check_limits(&self, earlier: Limits) -> Result<(), Clash> {
        (earlier == self.limits).then_some(()).ok_or(Clash::Limits)
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("it has no map with other keys than strings") + "\n"
    }

    /// Whether a file that begins so is an export.
    pub fn begins(head: &str) -> bool {
        head.contains(&format!("\"{FORMAT}\""))
    }

    pub fn from_line(line: &str) -> Result<Self, LineError> {
        let damaged = |error: serde_json::Error| {
            if error.is_eof() { LineError::CutOff } else { LineError::Damaged(error.to_string()) }
        };
        let row: Value = serde_json::from_str(line.trim_start_matches('\u{feff}').trim()).map_err(damaged)?;
        let run: Self = match row["version"].as_u64().filter(|_| row["format"] == FORMAT) {
            Some(0) | None => return Err(LineError::Foreign),
            Some(version) if version > STORED.version.into() => return Err(LineError::Newer),
            Some(version) => STORED.read(version as u32, row).map_err(damaged)?,
        };
        Problem::from_row(&run.problem).map_err(LineError::Damaged)?;
        Ok(run)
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

    pub fn first_program(&self) -> Project {
        self.program(&self.first_code, &self.first_files)
    }

    pub fn last_program(&self) -> Project {
        self.program(&self.code, &self.files)
    }

    fn program(&self, code: &str, files: &ChangedFiles) -> Project {
        let mut project = self.problem().task.with_code(code).project;
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// For the playground, where it replays.
    pub fn bundle(&self) -> Bundle {
        let replies = self.conversation.iter().map(|call| call.reply.clone()).collect();
        let turn = Turn {
            settings: self.setup.settings,
            prompts: self.setup.prompts.clone(),
            replies,
            ..Turn::default()
        };
        let conversation = Vec::from_iter((!turn.replies.is_empty() || turn.is_search()).then_some(turn));
        Bundle { conversation, ..self.setup.task_of(&self.problem(), self.score.position.sample).into() }
    }
}
