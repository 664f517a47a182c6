//! Where the task's notes fall in the run on show.

use std::collections::BTreeMap;

use blockwise_analysis::notes::Note;

use crate::run::Run;

/// Finding a note's step is a search of the run, and a link may hold any number.
const MOST_NOTES: usize = 500;

/// For each step that has a note, its place among the notes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pins(BTreeMap<usize, usize>);

/// Notes are about the user's code, and not about a candidate.
pub fn takes_notes(run: &Run) -> bool {
    run.candidate_of_round.is_none()
}

fn test_name(run: &Run) -> &str {
    run.test().map_or("", |test| &test.name)
}

impl Pins {
    pub fn of(run: &Run, notes: &[Note]) -> Self {
        let pin =
            |(index, note): (usize, &Note)| Some((note.step_in(&run.recording, test_name(run))?, index));
        Self(notes.iter().enumerate().take(MOST_NOTES).filter(|_| takes_notes(run)).filter_map(pin).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn steps(&self) -> impl Iterator<Item = usize> {
        self.0.keys().copied()
    }

    pub fn note_at(&self, step: usize) -> Option<usize> {
        self.0.get(&step).copied()
    }

    pub fn step_of(&self, note: usize) -> Option<usize> {
        self.0.iter().find(|(_, index)| **index == note).map(|(&step, _)| step)
    }

    /// The next step that has a note, or else the first, unless that is this one.
    pub fn after(&self, step: usize) -> Option<usize> {
        self.steps().find(|&other| other > step).or(self.steps().next().filter(|&first| first != step))
    }

    /// In place of the step's note so far. An empty one takes that away.
    pub fn pin(&self, notes: &mut Vec<Note>, run: &Run, step: usize, text: &str) {
        if let Some(old) = self.note_at(step) {
            notes.remove(old);
        }
        if !text.trim().is_empty() {
            notes.push(Note::at(&run.recording, test_name(run), step, text.trim()));
        }
    }
}
