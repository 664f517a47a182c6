//! Where the task's notes fall in the run on show.

use std::collections::BTreeMap;

use blockwise_analysis::notes::Note;
use leptos::prelude::*;

use super::State;
use super::runs::{Runs, Shown};

/// Finding a note's step is a search of the run, and a link may hold any number.
const MOST_NOTES: usize = 500;

/// For each step that has a note, its place among the notes.
pub type Pins = Memo<BTreeMap<usize, usize>>;

fn test_name(shown: &Shown) -> &str {
    shown.test().map_or("", |test| &test.name)
}

pub fn of(runs: Runs, notes: RwSignal<Vec<Note>>) -> Pins {
    Memo::new(move |_| {
        let Some(shown) = runs.shown.get().filter(|own| own.candidate_of_round.is_none()) else {
            return BTreeMap::new();
        };
        let pin =
            |(index, note): (usize, &Note)| Some((note.step_in(&shown.recording, test_name(&shown))?, index));
        notes.read().iter().enumerate().take(MOST_NOTES).filter_map(pin).collect()
    })
}

impl State {
    pub fn note_here(self) -> Option<String> {
        let index = *self.pins.read().get(&self.runs.cursor.get())?;
        Some(self.workspace.notes.read().get(index)?.text.clone())
    }

    pub fn can_pin(self) -> bool {
        self.runs.at_cursor().is_some_and(|(shown, _)| shown.candidate_of_round.is_none())
    }

    /// In place of the step's note so far. An empty one takes that away.
    pub fn pin(self, text: &str) {
        let Some((shown, step)) = untrack(|| self.runs.at_cursor()) else { return };
        let old = self.pins.read_untracked().get(&step).copied();
        self.workspace.edit_notes(|notes| {
            old.map(|index| notes.remove(index));
            if !text.trim().is_empty() {
                notes.push(Note::at(&shown.recording, test_name(&shown), step, text.trim()));
            }
        });
    }
}
