//! The Blockwise page. It holds one recording and one cursor, and derives the rest.

mod api;
mod engine;
mod state;
mod views;
mod widgets;

use leptos::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
    if let Some(splash) = document().get_element_by_id("splash") {
        splash.remove();
    }
    mount_to_body(|| {
        let state = state::State::start();
        provide_context(state);
        api::install(state);
        view! { <views::Page /> }
    });
}
