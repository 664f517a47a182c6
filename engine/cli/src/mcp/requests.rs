//! The tools' arguments. Their comments are what an agent reads.

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Which {
    /// The project's folder, relative to where the server was started. Default: that folder.
    pub path: Option<String>,
    /// A file to run as a script, in place of the tests.
    pub script: Option<String>,
    /// The script's arguments.
    pub args: Vec<String>,
    /// The script's input.
    pub stdin: String,
    /// True for the project with the last try_patch applied.
    pub patched: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct AboutProject {
    #[serde(flatten)]
    pub project: Which,
    /// Of a long answer, from 1.
    pub page: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AboutTest {
    /// A test's number or id, as run_tests lists it. Default: the first that fails.
    pub test: Option<TestName>,
    #[serde(flatten)]
    pub project: Which,
    /// Of a long answer, from 1.
    pub page: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum TestName {
    Number(usize),
    Id(String),
}

impl AboutTest {
    pub fn wanted(&self) -> Option<String> {
        self.test.as_ref().map(|test| match test {
            TestName::Number(number) => number.to_string(),
            TestName::Id(id) => id.clone(),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Ask {
    /// One of: "why" (what the result depended on), "why NAME at step N", "history NAME" (such as total, self.total or prices['tea']),
    /// "value EXPRESSION at step N" (any Python, worked out just after that step), "call at step N", "variables at step N",
    /// "steps", "steps from step N", "steps at FILE:LINE", "output".
    pub question: String,
    #[serde(flatten)]
    pub run: AboutTest,
}

#[derive(Deserialize, JsonSchema)]
pub struct ReadFile {
    /// Its path in the project. Without it, the files are listed.
    pub file: Option<String>,
    /// The first line to give.
    pub from_line: Option<u32>,
    /// The last line to give.
    pub to_line: Option<u32>,
    #[serde(flatten)]
    pub project: Which,
    /// Of a long answer, from 1.
    pub page: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct TryPatch {
    /// Exact replacements, made in order. Give either these or `patch`.
    #[serde(default)]
    pub edits: Vec<Replacement>,
    /// A unified diff.
    pub patch: Option<String>,
    #[serde(flatten)]
    pub project: Which,
    /// Of a long answer, from 1.
    pub page: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Replacement {
    /// Its path in the project.
    pub file: String,
    /// Text that stands in the file exactly once. Empty for a new file.
    pub old: String,
    pub new: String,
}
