//! Which run and step the user would like to see, if the task has them.

use blockwise_project::task::Task;
use blockwise_running::runner::Entry;
use blockwise_running::suite::{Suite, TestCase, TestKind};
use blockwise_sharing::bundle::Bookmark;

use crate::run::Run;

#[derive(Default)]
pub struct Wish {
    pub place: Bookmark,
    /// The title of the run that was on show.
    pub watched: Option<String>,
}

impl Wish {
    /// Those that it may mean. Empty if it names none.
    pub(crate) fn entries(&self, task: &Task, suite: &Suite) -> Vec<Entry> {
        let Bookmark { entry, test, at, .. } = &self.place;
        let named = Vec::from_iter(
            (0..suite.tests.len()).filter(|&index| suite.tests[index].name == *test).map(Entry::Test),
        );
        match *entry {
            Some(Entry::Script | Entry::Interactive) => vec![Entry::Interactive],
            Some(entry) if named.is_empty() || named.contains(&entry) => vec![entry],
            None if at.as_ref().is_some_and(|anchor| anchor.file.is_empty()) => {
                entries_of_version_1(task, suite)
            }
            _ => named,
        }
    }

    /// None for where a reader would start.
    pub(crate) fn step_in(&self, run: &Run) -> Option<usize> {
        let Some(anchor) = &self.place.at else { return self.place.step };
        // A bare count of steps that is too large means the end.
        anchor.step_in(&run.recording).or(anchor.statement.is_empty().then(|| run.last_step()))
    }
}

/// It found no tests in the files beside the program.
fn entries_of_version_1(task: &Task, suite: &Suite) -> Vec<Entry> {
    let was_found = |test: &TestCase| match test.kind {
        TestKind::Written(span) => task.project.other_files().all(|file| file.id != span.file),
        TestKind::Output(_) => true,
    };
    match suite.tests.iter().take_while(|test| was_found(test)).count() {
        0 => vec![Entry::Interactive],
        found => (0..found).map(Entry::Test).collect(),
    }
}
