//! What was typed into static/early-editor.ts before the page had loaded.

use blockwise_models::draft::{self, Draft};
use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::fresh;
use super::opening::Opener;
use super::runs::Runs;
use super::workspace::Workspace;

#[wasm_bindgen(raw_module = "../early-editor.ts")]
extern "C" {
    #[wasm_bindgen(js_name = takeEarlyWork)]
    fn take_early_work() -> JsValue;
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EarlyWork {
    original: String,
    code: String,
    wants_run: bool,
}

impl EarlyWork {
    /// None unless the code was changed.
    pub fn take() -> Option<Self> {
        serde_wasm_bindgen::from_value(take_early_work()).ok()
    }

    pub fn apply(self, workspace: Workspace, opener: Opener, runs: Runs) {
        // There may be a draft after all, such as one that another tab has just saved.
        let is_saved_draft =
            workspace.link.read_untracked().is_none() && workspace.label.read_untracked().stamp.time > 0;
        if is_saved_draft || workspace.task.read_untracked().code() != self.original {
            opener.open_draft(Draft::new(fresh::id(), fresh::bundle(draft::first_example())));
        }
        workspace.edit(|task| task.project.set_code(&self.code));
        if self.wants_run {
            runs.run();
        }
    }
}
