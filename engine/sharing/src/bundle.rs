//! A task with all that travels with it, in a link, a file or the browser's store. docs/links.md is the format.

use std::sync::Arc;

use blockwise_analysis::anchor::Anchor;
use blockwise_analysis::drawing::diagram::Forms;
use blockwise_analysis::notes::Note;
use blockwise_project::limits::MAX_DATASET_BYTES;
use blockwise_project::task::Task;
use blockwise_repair::methods::Topic;
use blockwise_running::errand::Subject;
use blockwise_running::runner::Entry;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::envelope::Format;
use crate::redaction::{redact, redact_all, without_provider_keys};
use crate::replay::Turn;
use crate::version_1;

pub const FILE_SUFFIX: &str = ".blockwise.json";
pub const MAX_FILE_BYTES: usize = MAX_DATASET_BYTES;
/// More than anyone has, and few enough that a small link cannot fill the memory with them.
const MOST_TURNS: usize = 1000;
const FILE_FORMAT: &str = "blockwise";
/// Of links, files and saved bundles alike.
pub(crate) const VERSION: u32 = 2;
pub const STORED: Format = Format { version: VERSION, upgrade_version_1: version_1::upgrade_bundle };

/// A field is never renamed, and a new one needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bundle {
    #[serde(flatten)]
    pub task: Task,
    #[serde(flatten)]
    pub place: Bookmark,
    pub mode: Mode,
    pub help: Help,
    pub notes: Vec<Note>,
    pub conversation: Vec<Turn>,
    /// The turns that have no task of their own are about this one with its imports untraced.
    pub untraced_turns: bool,
}

/// Where the reader starts. What is None is as after pressing Run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    pub entry: Option<Entry>,
    /// The name of the test, which counts before its number in `entry`.
    pub test: String,
    /// The step, in a way that holds when more of a run comes to be recorded.
    pub at: Option<Anchor>,
    /// For a link that a program makes, which has no run to take `at` from.
    pub step: Option<usize>,
    pub view: View,
    /// Shown in place of the view, where there is room for one thing only.
    pub panel: Option<Panel>,
    pub draw: Forms,
    /// Whether comprehensions and lambdas have steps.
    pub steps_inside: bool,
    /// The functions that the Cost view measures.
    pub cost: Vec<Subject>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    #[default]
    Blocks,
    Graph,
    Table,
    Calls,
    Why,
    Compare,
    Line,
    Drawing,
    Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Panel {
    Variables,
    Tests,
    Output,
    Model,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Page,
    Present,
    Predict,
}

/// What the page offers of a model. Anyone can copy the code elsewhere, so this locks nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Help {
    #[default]
    All,
    Hints,
    None,
}

impl Help {
    /// With no topic, it is asked of a repair.
    pub fn allows(self, topic: Option<Topic>) -> bool {
        self == Self::All || (self == Self::Hints && matches!(topic, Some(Topic::Hint(_))))
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BundleError {
    #[error("it is cut off")]
    CutOff,
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it was made by a newer version of Blockwise")]
    Newer,
}

impl Bookmark {
    pub fn names_step(&self) -> bool {
        self.at.is_some() || self.step.is_some()
    }

    /// Only what is in sight, with no run and no step.
    pub fn without_run(&self) -> Self {
        Self { entry: None, test: String::new(), at: None, step: None, ..self.clone() }
    }
}

impl From<Task> for Bundle {
    fn from(task: Task) -> Self {
        Self { task, ..Self::default() }
    }
}

impl Bundle {
    /// The turns that `help` allows, each with its task.
    pub fn turns(&self) -> Vec<Turn> {
        let mut task = self.task.clone();
        task.project.untraced_imports |= self.untraced_turns;
        let task = Arc::new(task);
        let allowed = self.conversation.iter().filter(|turn| self.help.allows(turn.topic())).take(MOST_TURNS);
        allowed
            .map(|turn| Turn { task: turn.task.clone().or(Some(Arc::clone(&task))), ..turn.clone() })
            .collect()
    }

    /// As JSON, without what a reader would take for granted.
    pub fn fields(&self) -> Value {
        let mut conversation = self.turns();
        let mut usual = self.task.clone();
        let untraced_turns = self.untraced_turns && !conversation.is_empty();
        usual.project.untraced_imports |= untraced_turns;
        conversation.iter_mut().for_each(|turn| _ = turn.task.take_if(|task| **task == usual));
        let [mut fields, defaults] = [Self { conversation, untraced_turns, ..self.clone() }, Self::default()]
            .map(|bundle| serde_json::json!(bundle));
        if let Value::Object(fields) = &mut fields {
            fields.retain(|name, value| *value != defaults[name]);
        }
        prune(&mut fields);
        fields
    }

    /// With a key taken out of every text, should a user have pasted it or an endpoint echoed it.
    pub fn without(&self, key: &str) -> Self {
        self.with_texts(|text| redact(text, key))
    }

    /// For other people, with whatever has the shape of a provider's key taken out.
    pub fn without_provider_keys(&self) -> Self {
        self.with_texts(without_provider_keys)
    }

    fn with_texts(&self, clean: impl Fn(&str) -> String) -> Self {
        let mut fields = self.fields();
        redact_all(&mut fields, &clean);
        serde_json::from_value(fields).expect("no name of a variant is as long as a secret")
    }

    pub fn to_file(&self) -> String {
        format!(
            "{{\n  \"format\": \"{FILE_FORMAT}\",\n  \"version\": {VERSION},\n  \"data\": {}\n}}\n",
            format!("{:#}", self.fields()).replace('\n', "\n  ")
        )
    }

    /// None for any other file. People rename files, so what is in it counts as well as its name.
    pub fn from_file(name: &str, text: &str) -> Option<Result<Self, BundleError>> {
        let head: String = text.chars().filter(|letter| !letter.is_whitespace()).take(40).collect();
        let looks_ours = name.to_lowercase().contains(".blockwise")
            || head.starts_with(&format!("{{\"format\":\"{FILE_FORMAT}\""));
        let damaged = |error: serde_json::Error| match error.is_eof() {
            true => BundleError::CutOff,
            false => BundleError::Damaged(error.to_string()),
        };
        let mut file = match serde_json::from_str::<Value>(text) {
            Ok(file) if file["format"] == FILE_FORMAT => file,
            Ok(_) => return looks_ours.then(|| Err(BundleError::Damaged("it names no format".to_owned()))),
            Err(error) => return looks_ours.then(|| Err(damaged(error))),
        };
        Some(match file["version"].as_u64() {
            Some(0) | None => Err(BundleError::Damaged("it names no version".to_owned())),
            Some(version) if version > VERSION.into() => Err(BundleError::Newer),
            Some(version) => STORED.read(version as u32, file["data"].take()).map_err(damaged),
        })
    }
}

/// Drops the empty fields, at any depth. Each is its field's default.
fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(fields) => {
            fields.values_mut().for_each(prune);
            fields.retain(|_, field| {
                !(field.is_null()
                    || *field == false
                    || *field == ""
                    || field.as_array().is_some_and(Vec::is_empty))
            });
        }
        _ => {}
    }
}
