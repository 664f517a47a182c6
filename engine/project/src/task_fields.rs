//! A task as links, files, data sets and the page's API spell it. docs/links.md is the format.

use serde::{Deserialize, Serialize};

use crate::project::{DEFAULT_MAIN, DEFAULT_TESTS, Project};
use crate::task::{OutputCase, Task, TaskKind};

/// A field is never renamed, and a new one needs a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TaskFields {
    kind: TaskKind,
    description: String,
    code: String,
    tests: String,
    cpp: String,
    stdin: String,
    cases: Vec<OutputCase>,
    files: Vec<FileFields>,
    seed: u32,
    skip_doctests: bool,
    /// The path of `code`.
    #[serde(skip_serializing_if = "String::is_empty")]
    main: String,
    /// The path of `tests`.
    #[serde(skip_serializing_if = "String::is_empty")]
    tests_file: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    argv: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    untraced_imports: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ends_input: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    events: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    today: Option<u16>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    keeps_date: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct FileFields {
    name: String,
    text: String,
}

impl From<Task> for TaskFields {
    fn from(Task { project, kind, description, cpp, cases, skip_doctests }: Task) -> Self {
        let unless_usual = |path: &str, usual: &str| if path == usual { "" } else { path }.to_owned();
        let files = project
            .other_files()
            .map(|file| FileFields { name: file.path.to_owned(), text: file.text.to_string() });
        Self {
            kind,
            description,
            code: project.code().to_owned(),
            tests: project.tests().to_owned(),
            cpp,
            cases,
            files: files.collect(),
            skip_doctests,
            main: unless_usual(project.main_path(), DEFAULT_MAIN),
            tests_file: unless_usual(project.tests_path().unwrap_or(DEFAULT_TESTS), DEFAULT_TESTS),
            seed: project.seed,
            today: project.today,
            keeps_date: project.keeps_date,
            ends_input: project.ends_input,
            untraced_imports: project.untraced_imports,
            stdin: project.stdin,
            events: project.events,
            left_out: project.left_out,
            argv: project.argv,
        }
    }
}

/// No text is lost, whatever the names: one that is missing or taken is replaced.
impl From<TaskFields> for Task {
    fn from(fields: TaskFields) -> Self {
        let or_usual = |path: &str, usual: &str| if path.is_empty() { usual } else { path }.to_owned();
        let mut project = Project::new(&or_usual(&fields.main, DEFAULT_MAIN), &fields.code);
        project.append_tests(&or_usual(&fields.tests_file, DEFAULT_TESTS), &fields.tests);
        for FileFields { name, text } in fields.files {
            let path = or_usual(name.trim_start_matches("./"), "unnamed");
            if path == project.main_path() && project.code().is_empty() {
                project.set_code(&text);
                continue;
            }
            // Of two data files with one name, a program reads the later.
            let free = project.free_path(&path);
            let is_run = path == project.main_path() || Some(path.as_str()) == project.tests_path();
            match project.text(&path).filter(|_| !is_run).map(str::to_owned) {
                Some(earlier) => {
                    project.write(&free, &earlier);
                    project.write(&path, &text);
                }
                None => project.write(&free, &text),
            }
        }
        (project.argv, project.stdin, project.seed) = (fields.argv, fields.stdin, fields.seed);
        // Version 1 marks the end of input in the text, with what Ctrl+D types.
        let mark = project.stdin.find('\u{4}').inspect(|&at| project.stdin.truncate(at));
        project.ends_input = fields.ends_input || mark.is_some();
        (project.untraced_imports, project.events) = (fields.untraced_imports, fields.events);
        (project.left_out, project.today, project.keeps_date) =
            (fields.left_out, fields.today, fields.keeps_date);
        let TaskFields { kind, description, cpp, cases, skip_doctests, .. } = fields;
        Self { project, kind, description, cpp, cases, skip_doctests }
    }
}
