//! Which of a project's files a test file may bring in.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_project::paths;
use blockwise_project::project::{FileKind, Project};
use blockwise_recording::program::SourceFile;
use ruff_python_ast::Stmt;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};

use crate::Unit;

/// Every word of every import statement.
#[derive(Default)]
struct Words(BTreeSet<String>);

impl StatementVisitor<'_> for Words {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        let (module, aliases) = match stmt {
            Stmt::Import(import) => (None, &import.names),
            Stmt::ImportFrom(import) => (import.module.as_ref(), &import.names),
            _ => return walk_stmt(self, stmt),
        };
        let names = module.into_iter().chain(aliases.iter().map(|alias| &alias.name));
        self.0.extend(names.flat_map(|name| name.split('.')).map(str::to_owned));
    }
}

/// A project's Python files by their modules' last names. Going by those may give too many files.
pub struct Imports {
    project: Project,
    by_name: BTreeMap<String, Vec<String>>,
    words_of_file: BTreeMap<String, BTreeSet<String>>,
}

impl Imports {
    pub fn of(project: &Project) -> Self {
        let mut by_name = BTreeMap::from([("solution".to_owned(), vec![project.main_path().to_owned()])]);
        for file in project.files().filter(|file| file.kind != FileKind::Data) {
            let name = paths::module_name(file.path).rsplit('.').next().unwrap_or_default().to_owned();
            by_name.entry(name).or_default().push(file.path.to_owned());
        }
        Self { project: project.clone(), by_name, words_of_file: BTreeMap::new() }
    }

    /// The file, the conftest.py files and packages around it, and all that they import.
    pub fn brought_in_by(&mut self, path: &str) -> BTreeSet<String> {
        let folders = [""].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[..=at]));
        let around =
            folders.flat_map(|folder| ["conftest.py", "__init__.py"].map(|name| format!("{folder}{name}")));
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(around.chain([path.to_owned()])));
        while let Some(path) = waiting.pop() {
            if self.project.text(&path).is_none() || !found.insert(path.clone()) {
                continue;
            }
            let words = self.words_of_file.entry(path).or_insert_with_key(|path| {
                let (mut words, file) = (Words::default(), self.project.file(path).map(SourceFile::from));
                file.as_ref().and_then(Unit::parse).inspect(|unit| words.visit_body(&unit.module.body));
                words.0
            });
            waiting.extend(words.iter().filter_map(|word| self.by_name.get(word)).flatten().cloned());
        }
        found
    }
}
