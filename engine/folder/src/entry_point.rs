//! Making a project of a folder, which does not say which of its files to run.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use blockwise_project::paths;
use blockwise_project::project::{DEFAULT_MAIN, Project};
use blockwise_project::text::words;
use blockwise_running::parser::{Parser, Statement, StatementKind as Kind};

use crate::{Folder, FolderError, MAX_FILES, Omission};

/// A packager's or a framework's, and never the program.
const NEVER_RUN: [&str; 3] = ["__init__.py", "setup.py", "conftest.py"];

/// How the files came together.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    /// In a folder or a zip, where a test runner has the last word.
    Folder,
    /// Picked one by one.
    Loose,
}

impl Grouping {
    /// Whether a file may be tests that use the program's names without importing them.
    fn may_append(self, path: &str) -> bool {
        // No test runner looks in these two.
        ["tests.py", "test.py"].contains(&path) || (self == Self::Loose && looks_like_tests(path))
    }
}

/// Courses also name a test file `testcases.py` or `TestCart.py`.
pub fn looks_like_tests(path: &str) -> bool {
    paths::is_test_code(path)
        || (paths::is_python(path) && paths::file_name(path).to_lowercase().starts_with("test"))
}

struct PythonFile<'a> {
    path: &'a str,
    statements: Vec<Statement>,
    /// Each word of its top-level imports.
    imports: BTreeSet<&'a str>,
}

impl Folder {
    pub async fn to_project(&self, parser: &impl Parser, grouping: Grouping) -> Result<Project, FolderError> {
        let is_settled = self.files.contains_key(DEFAULT_MAIN);
        let is_worth_parsing = |path: &str| !is_settled || path == DEFAULT_MAIN || grouping.may_append(path);
        let sources = Vec::from_iter(
            self.files.iter().filter(|(path, _)| paths::is_python(path) && is_worth_parsing(path)),
        );
        // So that the usual project opens before Python has arrived.
        let parsed = match sources.len() {
            1 => vec![Vec::new()],
            _ => parser.parse_each(&Vec::from_iter(sources.iter().map(|(_, text)| text.as_str()))).await?,
        };
        let files = Vec::from_iter(
            sources
                .into_iter()
                .zip(parsed)
                .map(|((path, text), statements)| PythonFile::new(path, text, statements)),
        );
        let main = files
            .iter()
            .min_by_key(|file| Reverse(file.claim_to_run(&files)))
            .ok_or_else(|| self.lack_of_python())?;
        let mut project = Project::new(main.path, "");
        self.files.iter().for_each(|(path, text)| project.write(path, text));
        let unkept =
            self.left_out.iter().filter(|(_, why)| !matches!(why, Omission::Clutter | Omission::Environment));
        let (ignored, others): (Vec<_>, Vec<_>) = unkept.partition(|(_, why)| **why == Omission::Ignored);
        project.left_out =
            others.into_iter().chain(ignored).map(|(path, _)| path.clone()).take(MAX_FILES).collect();
        if let Some(tests) = files.iter().find(|file| grouping.may_append(file.path) && file.relies_on(main))
        {
            project.append_tests(tests.path, &self.files[tests.path]);
        }
        Ok(project)
    }

    fn lack_of_python(&self) -> FolderError {
        match self.left_out.iter().find(|(path, why)| paths::is_python(path) && **why == Omission::Ignored) {
            Some((path, why)) => FolderError::PythonFile { path: path.clone(), why: why.clone() },
            None => FolderError::NoPython,
        }
    }
}

impl<'a> PythonFile<'a> {
    fn new(path: &'a str, text: &'a str, statements: Vec<Statement>) -> Self {
        let imports = statements.iter().filter(|statement| statement.kind == Kind::Import);
        let imports = imports.flat_map(|import| words(&text[import.range.clone()])).collect();
        Self { path, imports, statements }
    }

    fn module(&self) -> &'a str {
        paths::file_name(self.path).split('.').next().unwrap_or_default()
    }

    /// The parts count in this order.
    fn claim_to_run(&self, all: &[Self]) -> impl Ord + use<> {
        let name = paths::file_name(self.path);
        let mut others = all.iter().filter(|other| other.path != self.path);
        let imported = others.clone().filter(|other| self.imports.contains(other.module())).count();
        let is_imported =
            others.any(|other| !paths::is_test_code(other.path) && other.imports.contains(self.module()));
        let has = |wanted: fn(&Kind) -> bool| self.statements.iter().any(|statement| wanted(&statement.kind));
        (
            (!paths::is_test_code(self.path), !NEVER_RUN.contains(&name), !looks_like_tests(self.path)),
            (self.path == DEFAULT_MAIN, [DEFAULT_MAIN, "__main__.py"].contains(&name)),
            (
                !is_imported,
                has(|kind| *kind == Kind::MainGuard),
                has(|kind| matches!(kind, Kind::Call(_) | Kind::Other)),
            ),
            (Reverse(self.path.matches('/').count()), imported),
        )
    }

    /// Whether it uses a name of the other's, and neither imports that file nor defines the name.
    fn relies_on(&self, other: &Self) -> bool {
        let bound = |file: &Self| -> BTreeSet<String> {
            let names = |statement: &Statement| match &statement.kind {
                Kind::Function(name) | Kind::Class(name) => vec![name.clone()],
                _ => statement.facts.writes.clone(),
            };
            file.statements.iter().flat_map(names).collect()
        };
        let (here, there) = (bound(self), bound(other));
        let mut reads = self.statements.iter().flat_map(|statement| &statement.facts.reads);
        self.path != other.path
            && !self.imports.contains(other.module())
            && !here.iter().any(|name| name.ends_with('*'))
            && reads.any(|name| there.contains(name) && !here.contains(name))
    }
}
