//! What the user brings: a program, its tests and the world it runs in.

use serde::{Deserialize, Serialize};

use crate::text::leading_name;

const LONGEST_TITLE: usize = 70;

/// Everything that decides a run. Links and drafts store this, so a field is never renamed and a
/// new one needs a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub kind: TaskKind,
    /// What the program should do, or what is wrong with it, in the user's words.
    pub description: String,
    pub code: String,
    pub tests: String,
    /// C++ that does what the program should. It is read by a model, and never run.
    pub cpp: String,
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

/// Where the program to repair comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskKind {
    #[default]
    Repair,
    /// A model writes it from the description. Any code is how it must start.
    Write,
    Translate,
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

    /// A few words to know it by: the description's, or else the first thing that the code defines or does.
    pub fn title(&self) -> String {
        let defined =
            self.code.lines().find_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
        let lines = self.description.lines().chain(defined.map(leading_name)).chain(self.code.lines());
        let first = lines.map(str::trim).find(|line| !line.is_empty()).unwrap_or("Untitled");
        match first.char_indices().nth(LONGEST_TITLE) {
            Some((end, _)) => format!("{}…", first[..end].trim_end()),
            None => first.to_owned(),
        }
    }

    /// As `kind`, but a task with no code has nothing to repair until some is written.
    pub fn first_job(&self) -> TaskKind {
        match self.kind {
            TaskKind::Repair if !self.code.trim().is_empty() => TaskKind::Repair,
            TaskKind::Repair if self.cpp.trim().is_empty() => TaskKind::Write,
            TaskKind::Repair => TaskKind::Translate,
            kind => kind,
        }
    }
}
