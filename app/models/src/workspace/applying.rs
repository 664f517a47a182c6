//! Making a candidate the user's program, in all its files at once, and taking that back.

use blockwise_project::patch::{FileChange, Patch};
use blockwise_project::project::Project;
use blockwise_project::task::{Task, TaskKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The program that the repair began with.
    pub original: Project,
    pub candidate: Project,
}

/// The latest Apply, with what it takes to undo it.
#[derive(Clone, Debug, PartialEq)]
pub struct Applied {
    changes: Vec<FileChange>,
    kind_before: TaskKind,
}

/// How the task in the editor stands to a proposal.
#[derive(Clone, Debug, PartialEq)]
pub enum Fit {
    IsApplied,
    Applies,
    WouldReplaceEdits,
    /// It changes the file at this path, which has since been renamed or deleted.
    LacksFile(String),
}

impl Proposal {
    pub fn patch(&self) -> Patch {
        Patch::between(&self.original, &self.candidate)
    }

    pub fn fit(&self, task: &Task, applied: Option<&Applied>) -> Fit {
        let (patch, project) = (self.patch(), &task.project);
        if let Some(gone) = patch.files().iter().find(|change| project.text(&change.path).is_none()) {
            return Fit::LacksFile(gone.path.clone());
        }
        let is_edited = |change: &FileChange| {
            self.original.text(&change.path) != Some(&change.old)
                && !applied.is_some_and(|applied| applied.still_holds(&change.path, project))
        };
        match &Applied::of(task, applied, self).changes[..] {
            [] => Fit::IsApplied,
            changes if changes.iter().any(is_edited) => Fit::WouldReplaceEdits,
            _ => Fit::Applies,
        }
    }
}

impl Applied {
    /// The user's edits to other files stay. Another candidate's do not, since the two were never tested together.
    pub(super) fn of(task: &Task, earlier: Option<&Self>, proposal: &Proposal) -> Self {
        let (patch, project) = (proposal.patch(), &task.project);
        let is_wanted = |change: &&FileChange| {
            patch
                .files()
                .iter()
                .any(|proposed| proposed.path == change.path && project.text(&change.path).is_some())
                || earlier.is_some_and(|earlier| earlier.still_holds(&change.path, project))
        };
        let changes =
            Patch::between(project, &proposal.candidate).files().iter().filter(is_wanted).cloned().collect();
        Self { changes, kind_before: task.kind }
    }

    fn still_holds(&self, path: &str, project: &Project) -> bool {
        self.changes.iter().any(|change| change.path == path && project.text(path) == Some(&change.new))
    }

    pub(super) fn make(&self, task: &mut Task) {
        self.changes.iter().for_each(|change| task.project.write(&change.path, &change.new));
        // From here on there is a program, which is to be repaired and not written again.
        task.kind = TaskKind::Repair;
    }

    pub(super) fn undo(&self, task: &mut Task) {
        self.changes.iter().for_each(|change| task.project.write(&change.path, &change.old));
        task.kind = self.kind_before;
    }

    pub(super) fn follow_renaming(&mut self, old: &str, new: &str) {
        self.changes
            .iter_mut()
            .filter(|change| change.path == old)
            .for_each(|change| new.clone_into(&mut change.path));
    }
}
