//! What one project changes in another, over all its files.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diff::{self, Hunks};
use crate::project::{FileKind, Project};

/// In the order of the files' paths.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch(Vec<FileChange>);

#[derive(Clone, Debug, PartialEq)]
pub struct FileChange {
    pub path: String,
    pub old: Arc<str>,
    pub new: Arc<str>,
}

impl Patch {
    /// Of the files that a repair may change. It adds and removes none.
    pub fn between(old: &Project, new: &Project) -> Self {
        let changes = new.files_of_kind(FileKind::Code).filter_map(|file| {
            let old = old.file(file.path).map(|before| Arc::clone(before.text)).unwrap_or_default();
            (old != *file.text).then(|| FileChange {
                path: file.path.to_owned(),
                old,
                new: Arc::clone(file.text),
            })
        });
        Self(changes.collect())
    }

    pub fn files(&self) -> &[FileChange] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each changed file's new text, by its path.
    pub fn new_texts(&self) -> BTreeMap<String, String> {
        self.0.iter().map(|change| (change.path.clone(), change.new.to_string())).collect()
    }

    /// As `patch -p0` reads it.
    pub fn unified(&self) -> String {
        self.0.iter().map(|change| diff::unified(&change.old, &change.new, &change.path)).collect()
    }

    /// Lines that are replaced one for one are a hunk each.
    pub fn hunk_count(&self) -> usize {
        self.0.iter().map(|change| Hunks::new(&change.old, &change.new).count()).sum()
    }

    /// `project` with only these hunks made. They count from 0, through all the files.
    pub fn with_hunks(&self, project: &Project, wanted: &[usize]) -> Project {
        let (mut project, mut first) = (project.clone(), 0);
        for change in &self.0 {
            let hunks = Hunks::new(&change.old, &change.new);
            project.write(&change.path, &hunks.with(|number| wanted.contains(&(first + number))));
            first += hunks.count();
        }
        project
    }
}
