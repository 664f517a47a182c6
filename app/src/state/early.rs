//! What was typed into static/early-editor.ts before the page had loaded.

use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::State;
use super::draft::{self, Draft};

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

    pub fn apply(self, state: State) {
        let example = draft::first_visit();
        // There may be a draft after all, such as one that another tab has just stored.
        if *state.workspace.task.read_untracked() != example {
            state.open_draft(Draft::new(example.into()));
        }
        state.workspace.edit(|task| task.code = self.code);
        if self.wants_run {
            state.run();
        }
    }
}
