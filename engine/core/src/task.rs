//! What the user brings: a program, its tests and the world it runs in.

use serde::{Deserialize, Serialize};

/// Everything that decides a run. Links and drafts store this, so a field is never renamed and a
/// new one needs a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    /// What the program should do, or what is wrong with it, in the user's words.
    pub description: String,
    pub code: String,
    pub tests: String,
    pub stdin: String,
    /// Input and expected output pairs, for scripts.
    pub cases: Vec<OutputCase>,
    /// Data files and modules in the program's working folder.
    pub files: Vec<File>,
    /// Seeds `random` and `os.urandom`.
    pub seed: u32,
    /// Leaves the examples in docstrings out of the tests.
    pub skip_doctests: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OutputCase {
    pub stdin: String,
    pub expected: String,
    pub hidden: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl Task {
    pub fn with_code(&self, code: impl Into<String>) -> Self {
        Self { code: code.into(), ..self.clone() }
    }
}
