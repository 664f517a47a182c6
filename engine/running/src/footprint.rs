//! Where a test's run went.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use blockwise_project::project::Project;
use blockwise_recording::program::{FileId, Line, Source};
use serde::{Deserialize, Serialize};

use crate::suite::TestResult;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footprint {
    pub steps: usize,
    pub lines: BTreeSet<Line>,
    /// The files of code that took part, by their paths.
    pub files: BTreeMap<Arc<str>, Involvement>,
}

/// The most that a file did in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Involvement {
    /// Only its top level ran.
    Loaded,
    Called,
    /// The exception that ended the run came through it.
    Raised,
}

/// A stretch of a footprint, as the engine logs it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trail {
    pub steps: usize,
    /// For each file of code, how it took part and which of its lines ran.
    pub files: BTreeMap<FileId, (Involvement, Vec<u32>)>,
}

impl Footprint {
    pub(crate) fn add(&mut self, trail: &Trail, project: &Project) {
        self.steps += trail.steps;
        for (&file, (involvement, lines)) in &trail.files {
            let path: Arc<str> = project.path_of(file).unwrap_or_default().into();
            self.lines.extend(lines.iter().map(|&number| Line { path: Arc::clone(&path), number }));
            let most = self.files.entry(path).or_insert(*involvement);
            *most = (*involvement).max(*most);
        }
    }

    pub(crate) fn within(&self, files: &BTreeSet<String>) -> Self {
        let mut kept = self.clone();
        kept.lines.retain(|line| files.contains(&*line.path));
        kept.files.retain(|path, _| files.contains(&**path));
        kept
    }

    pub(crate) fn add_error(&mut self, result: &TestResult) {
        let Some(error) = result.error() else { return };
        let in_code =
            error.frames.iter().filter(|frame| frame.span.is_some_and(|span| span.source == Source::Code));
        self.files.extend(in_code.map(|frame| (frame.file.as_str().into(), Involvement::Raised)));
    }
}
