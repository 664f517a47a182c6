//! A tab's copy of a task, with what is saved beside it.

use blockwise_analysis::notes::Note;
use blockwise_project::task::Task;
use blockwise_sharing::bundle::{Bundle, Help};
use blockwise_sharing::label::{Label, Lineage};
use serde::{Deserialize, Serialize};

/// The tab's storage holds it, so a field's stored name never changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub task: Task,
    pub notes: Vec<Note>,
    pub help: Help,
    pub label: Label,
    pub lineage: Lineage,
    /// Whether the saved work is known to have had this very version.
    #[serde(rename = "is_shelved")]
    pub is_saved: bool,
}

/// What a tab has changed of a link, which a reload goes on from.
#[derive(Serialize, Deserialize)]
pub struct LinkEdits {
    pub fragment: String,
    #[serde(flatten)]
    pub draft: Draft,
}

impl Draft {
    /// It is saved once it is edited.
    pub fn new(id: String, Bundle { task, notes, help, .. }: Bundle) -> Self {
        let label = Label { id, title: task.title(), ..Label::default() };
        Self { task, notes, help, label, ..Self::default() }
    }

    pub fn saved(label: Label, Bundle { task, notes, help, .. }: Bundle) -> Self {
        let mut lineage = Lineage::default();
        lineage.add(label.stamp.clone());
        Self { task, notes, help, label, lineage, is_saved: true }
    }

    pub fn bundle(&self) -> Bundle {
        Bundle { notes: self.notes.clone(), help: self.help, ..self.task.clone().into() }
    }

    pub fn is_edited(&self) -> bool {
        self.label.stamp.time > 0
    }
}

/// What a first visit opens.
pub fn first_example() -> Task {
    Task {
        description: "Add up the scores above zero.".to_owned(),
        ..Task::new(
            include_str!("../../../static/examples/total.py"),
            include_str!("../../../static/examples/total_tests.py"),
        )
    }
}

/// Whether the code is the first example's, however it has been edited or renamed, or is yet to be written.
pub(crate) fn has_examples_code(task: &Task) -> bool {
    let example = first_example();
    let lines = |text: &'_ str| Vec::from_iter(text.lines().map(|line| line.trim().to_owned()));
    let own = Vec::from_iter(task.project.repairable_files().flat_map(|file| lines(file.text)));
    // A line such as `result = 0` stands in many programs, so one or two prove nothing.
    let shared = lines(example.code()).into_iter().filter(|line| own.contains(line)).count();
    !task.project.has_code()
        || shared > 2
        || own.iter().any(|line| line.starts_with("def total(") && !line.contains(','))
}

#[cfg(test)]
mod tests {
    use blockwise_sharing::envelope;

    use super::*;

    #[test]
    fn a_tabs_draft_of_version_1_opens_whole_and_keeps_its_names() {
        let stored = include_str!("../../../engine/sharing/tests/fixtures/tab-draft-v1.json");
        let draft: Draft = envelope::PLAIN.decode(stored).unwrap();
        assert_eq!(draft.task.tests(), "assert one() == 1\n");
        assert_eq!(
            (&*draft.notes[0].text, draft.help, draft.label.heading()),
            ("Here.", Help::Hints, "Week 2")
        );
        assert!(draft.lineage.includes(&draft.label.stamp));
        let edits = LinkEdits { fragment: "#v1=a".into(), draft: Draft { is_saved: true, ..draft } };
        let written = envelope::PLAIN.encode(&edits);
        assert!(written.contains(r#""is_shelved":true"#), "{written}");
        assert_eq!(envelope::PLAIN.decode::<LinkEdits>(&written).unwrap().draft, edits.draft);
    }
}
