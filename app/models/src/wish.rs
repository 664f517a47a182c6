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
        let named = tests_named(test, suite);
        match *entry {
            Some(Entry::Script | Entry::Interactive) => vec![Entry::Interactive],
            Some(Entry::Test(index) | Entry::TestWithoutHidden(index))
                if named.is_empty() || named.contains(&Entry::Test(index)) =>
            {
                vec![Entry::Test(index)]
            }
            None if at.as_ref().is_some_and(|anchor| anchor.file.is_empty()) => {
                entries_of_version_1(task, suite)
            }
            _ => named,
        }
    }

    pub(crate) fn names_run(&self) -> bool {
        self.place.entry.is_some() || !self.place.test.is_empty()
    }

    /// None for where a reader would start.
    pub(crate) fn step_in(&self, run: &Run) -> Option<usize> {
        let Some(anchor) = &self.place.at else { return self.place.step };
        // A bare count of steps that is too large means the end.
        anchor.step_in(&run.recording).or(anchor.statement.is_empty().then(|| run.last_step()))
    }
}

/// Version 1 spelt a test's parameters as they are written, or else had one test for them all.
fn tests_named(name: &str, suite: &Suite) -> Vec<Entry> {
    let letters = |name: &str| String::from_iter(name.chars().filter(|letter| letter.is_alphanumeric()));
    let matching = |is_it: &dyn Fn(&str) -> bool| {
        let found = (0..suite.tests.len()).filter(|&index| is_it(&suite.tests[index].name));
        Some(Vec::from_iter(found.map(Entry::Test))).filter(|found| !found.is_empty())
    };
    let has_parameters = name.ends_with(']') && !name.starts_with("assert") && !name.starts_with(">>>");
    matching(&|other| other == name)
        .or_else(|| matching(&|other| has_parameters && letters(other) == letters(name)))
        .or_else(|| matching(&|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('['))))
        .unwrap_or_default()
}

/// It found no tests in the files beside the program.
fn entries_of_version_1(task: &Task, suite: &Suite) -> Vec<Entry> {
    let was_found = |test: &TestCase| match test.kind {
        TestKind::Written(span) => task.project.other_files().all(|file| file.id != span.file),
        TestKind::Output(_) => true,
        TestKind::File(_) => false,
    };
    match suite.tests.iter().take_while(|test| was_found(test)).count() {
        0 => vec![Entry::Interactive],
        found => (0..found).map(Entry::Test).collect(),
    }
}
