//! What was typed into static/early-editor.ts before the page had loaded.

use blockwise_models::draft::{self, Draft};
use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::opening::Opener;
use super::runs::Runs;
use super::saved;
use super::workspace::Workspace;

#[wasm_bindgen(raw_module = "../early-editor.ts")]
extern "C" {
    #[wasm_bindgen(js_name = takeEarlyWork)]
    fn take_early_work() -> JsValue;
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EarlyWork {
    code: String,
    wants_run: bool,
}

impl EarlyWork {
    /// None unless the example was changed.
    pub fn take() -> Option<Self> {
        serde_wasm_bindgen::from_value(take_early_work()).ok()
    }

    pub fn apply(self, workspace: Workspace, opener: Opener, runs: Runs) {
        let example = draft::first_example();
        // There may be a draft after all, such as one that another tab has just saved.
        if workspace.label.read_untracked().stamp.time > 0
            || workspace.task.read_untracked().code() != example.code()
        {
            opener.open_draft(Draft::new(saved::new_id(), saved::with_new_seed(example)));
        }
        workspace.edit(|task| task.project.set_code(&self.code));
        if self.wants_run {
            runs.run();
        }
    }
}
