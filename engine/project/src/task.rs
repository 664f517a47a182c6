//! What the user brings: a project, and what is wanted of it.

use serde::{Deserialize, Serialize};

use crate::project::Project;
use crate::task_fields::TaskFields;
use crate::text::leading_name;

const LONGEST_TITLE: usize = 70;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "TaskFields", into = "TaskFields")]
pub struct Task {
    pub project: Project,
    pub kind: TaskKind,
    /// What the program should do, or what is wrong with it, in the user's words.
    pub description: String,
    /// C++ that does what the program should. It is read by a model, and never run.
    pub cpp: String,
    /// Input and expected output pairs, for scripts.
    pub cases: Vec<OutputCase>,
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
    /// From models.
    pub hidden: bool,
    /// A hidden one is also out of the reader's sight, as in an exercise.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub veiled: bool,
}

impl OutputCase {
    pub fn is_veiled(&self) -> bool {
        self.hidden && self.veiled
    }
}

impl From<Project> for Task {
    fn from(project: Project) -> Self {
        Self { project, ..Self::default() }
    }
}

impl Task {
    /// A program in one file, with its appended tests.
    pub fn new(code: &str, tests: &str) -> Self {
        Self::default().with_code(code).with_tests(tests)
    }

    /// The entry point's text.
    pub fn code(&self) -> &str {
        self.project.code()
    }

    /// The appended tests.
    pub fn tests(&self) -> &str {
        self.project.tests()
    }

    pub fn with_code(&self, code: impl AsRef<str>) -> Self {
        let mut task = self.clone();
        task.project.set_code(code.as_ref());
        task
    }

    pub fn with_tests(&self, tests: impl AsRef<str>) -> Self {
        let mut task = self.clone();
        task.project.set_tests(tests.as_ref());
        task
    }

    pub fn with_file(&self, path: &str, text: &str) -> Self {
        self.with_project(self.project.with_file(path, text))
    }

    pub fn with_project(&self, project: Project) -> Self {
        Self { project, ..self.clone() }
    }

    /// A few words to know it by: the description's, or else the first thing that the code defines or does.
    pub fn title(&self) -> String {
        let code = self.code();
        let defined = code.lines().find_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
        let lines = self.description.lines().chain(defined.map(leading_name)).chain(code.lines());
        let first = lines.map(str::trim).find(|line| !line.is_empty()).unwrap_or("Untitled");
        match first.char_indices().nth(LONGEST_TITLE) {
            Some((end, _)) => format!("{}…", first[..end].trim_end()),
            None => first.to_owned(),
        }
    }

    /// As `kind`, but a task with no code has nothing to repair until some is written.
    pub fn first_job(&self) -> TaskKind {
        match self.kind {
            TaskKind::Repair if self.project.has_code() => TaskKind::Repair,
            TaskKind::Repair if self.cpp.trim().is_empty() => TaskKind::Write,
            TaskKind::Repair => TaskKind::Translate,
            kind => kind,
        }
    }
}
