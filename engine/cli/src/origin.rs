//! Where on the disk a project's files came from, so that a diff of them can be given to `patch`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use blockwise_project::diff;
use blockwise_project::patch::{FileChange, Patch};

/// By each file's path in the project.
#[derive(Default)]
pub struct Origins(BTreeMap<String, Origin>);

struct Origin {
    path: PathBuf,
    /// As `patch` will find it, line ends and all. None if it is yet to be written, or is not UTF-8.
    text: Option<String>,
}

impl Origins {
    pub fn add(&mut self, path_in_project: &str, path: PathBuf) {
        // A pipe cannot be read twice.
        let text = path.is_file().then(|| std::fs::read_to_string(&path).ok()).flatten();
        self.0.insert(path_in_project.to_owned(), Origin { path, text });
    }

    pub fn add_unwritten(&mut self, path_in_project: &str, path: PathBuf) {
        self.0.insert(path_in_project.to_owned(), Origin { path, text: None });
    }

    pub fn diff(&self, patch: &Patch) -> String {
        let of_file = |FileChange { path, old, new }: &FileChange| {
            let Some(origin) = self.0.get(path) else { return diff::unified(old, new, path) };
            let old = origin.text.as_deref().unwrap_or(old);
            let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
            let new = if old.contains("\r\n") { new.replace('\n', "\r\n") } else { new.to_string() };
            diff::unified(old, &format!("{mark}{new}"), &origin.path.to_string_lossy())
        };
        patch.files().iter().map(of_file).collect()
    }
}
