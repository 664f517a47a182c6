//! The page's own address.

use leptos::prelude::window;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

pub const EMBED: &str = "embed";

/// Without a query or a fragment.
pub fn page() -> String {
    let location = window().location();
    location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
}

/// With its `#`, unless it is empty.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn query(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn is_embedded() -> bool {
    query(EMBED).is_some()
}

/// Moves to another fragment, as a step that Back undoes. No event follows.
pub fn go_to(wanted: &str) {
    if wanted != fragment() {
        let query = window().location().search().unwrap_or_default();
        let url = format!("{}{query}{wanted}", page());
        _ = window().history().map(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&url)));
    }
}

/// Drops the query, from the history too.
pub fn replace(fragment: &str) {
    let url = page() + fragment;
    _ = window().history().map(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&url)));
}
