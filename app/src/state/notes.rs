//! The task's notes, at their steps of the run on show.

use blockwise_models::pins::{self, Pins};
use leptos::prelude::*;

use super::cursor::Cursor;
use super::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Notes {
    pub pins: Memo<Pins>,
    workspace: Workspace,
    cursor: Cursor,
}

impl Notes {
    pub fn new(workspace: Workspace, cursor: Cursor) -> Self {
        let pins = Memo::new(move |_| {
            cursor.run.get().map(|run| Pins::of(&run, &workspace.notes.read())).unwrap_or_default()
        });
        Self { pins, workspace, cursor }
    }

    pub fn text_here(self) -> Option<String> {
        let index = self.pins.read().note_at(self.cursor.step.get())?;
        Some(self.workspace.notes.read().get(index)?.text.clone())
    }

    pub fn can_pin(self) -> bool {
        self.cursor.step_count() > 0 && self.cursor.run.read().as_deref().is_some_and(pins::takes_notes)
    }

    pub fn pin(self, text: &str) {
        if let Some((run, step)) = untrack(|| self.cursor.position()) {
            let pins = self.pins.get_untracked();
            self.workspace.edit_notes(|notes| pins.pin(notes, &run, step, text));
        }
    }
}
