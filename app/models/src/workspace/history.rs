//! The versions that a task has been through in this tab, whoever changed it and in whichever part.

use blockwise_project::task::Task;

/// The most that one key adds to a text.
pub const KEY_BYTES: usize = 4;
const MOST_VERSIONS: usize = 200;
/// Changes to one text that are no further apart than this are undone together.
const TYPING_MS: u64 = 1000;

#[derive(Default)]
pub struct History {
    earlier: Vec<Task>,
    now: Task,
    undone: Vec<Task>,
    /// The text that was last changed, by its place among the task's, and when.
    typing: Option<(usize, u64)>,
}

fn texts(task: &Task) -> Vec<&str> {
    let cases = task.cases.iter().flat_map(|case| [&*case.stdin, &*case.expected]);
    let own = [&*task.description, &*task.cpp, &*task.project.stdin, task.tests()];
    let files = task.project.files().filter(|file| Some(file.path) != task.project.tests_path());
    own.into_iter().chain(cases).chain(files.map(|file| &**file.text)).collect()
}

/// None unless the two differ in one text, by no more than a key makes.
fn typed_in(before: &Task, after: &Task) -> Option<usize> {
    let (old, new) = (texts(before), texts(after));
    let mut changed = (0..old.len()).filter(|&at| old.len() == new.len() && old[at] != new[at]);
    changed
        .next()
        .filter(|&at| changed.next().is_none() && old[at].len().abs_diff(new[at].len()) <= KEY_BYTES)
}

impl History {
    pub fn starting_at(task: &Task) -> Self {
        Self { now: task.clone(), ..Self::default() }
    }

    pub fn note(&mut self, task: &Task, time: u64) {
        if *task == self.now {
            return;
        }
        let before = std::mem::replace(&mut self.now, task.clone());
        let typing = typed_in(&before, task).map(|text| (text, time));
        let goes_on = self
            .typing
            .zip(typing)
            .is_some_and(|((last, then), (text, _))| last == text && time - then <= TYPING_MS);
        self.earlier.extend((!goes_on).then_some(before));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_VERSIONS));
        (self.typing, self.undone) = (typing, Vec::new());
    }

    /// Whether there is a version before this one, and one after it.
    pub fn reach(&self) -> [bool; 2] {
        [!self.earlier.is_empty(), !self.undone.is_empty()]
    }

    pub fn step(&mut self, is_forward: bool) -> Option<Task> {
        let (from, to) = if is_forward {
            (&mut self.undone, &mut self.earlier)
        } else {
            (&mut self.earlier, &mut self.undone)
        };
        to.push(std::mem::replace(&mut self.now, from.pop()?));
        self.typing = None;
        Some(self.now.clone())
    }
}
