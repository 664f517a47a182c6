//! Answers what an editor asks while the user types. If the engine cannot, the editor does without.

use std::rc::Rc;

use blockwise_models::editing::{Completions, Editing, Flaw, Library};
use leptos::prelude::*;

use super::cursor::Cursor;
use super::workspace::Workspace;
use crate::engine::Python;

#[derive(Clone, Copy)]
pub struct EditorHelp {
    python: Python,
    workspace: Workspace,
    cursor: Cursor,
    library: StoredValue<Rc<Library>, LocalStorage>,
}

impl EditorHelp {
    pub fn new(python: Python, workspace: Workspace, cursor: Cursor) -> Self {
        Self { python, workspace, cursor, library: StoredValue::new_local(Rc::default()) }
    }

    pub async fn flaws(self, path: String) -> Vec<Flaw> {
        self.ask(&path, async |editing| editing.flaws().await.unwrap_or_default()).await
    }

    pub async fn completions(self, path: String, utf16_caret: usize) -> Completions {
        let run = self.cursor.run.get_untracked();
        let last_run = run.as_ref().map(|run| &run.recording);
        self.ask(&path, async |editing| editing.completions(utf16_caret, last_run).await.unwrap_or_default())
            .await
    }

    async fn ask<Answer>(
        self,
        path: &str,
        question: impl AsyncFnOnce(Editing<'_, Python>) -> Answer,
    ) -> Answer {
        let (library, project) = (self.library.get_value(), self.workspace.task.get_untracked().project);
        question(Editing { runner: &self.python, library: &library, project: &project, path }).await
    }
}
