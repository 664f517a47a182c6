//! The Blockwise page. It holds one recording and one cursor, and derives the rest.

mod api;
mod engine;
mod state;
mod views;
mod widgets;

use leptos::prelude::*;
use state::State;
use state::draft::Draft;
use state::early::EarlyWork;
use state::notices::Notices;
use state::shelf::Shelf;

fn main() {
    console_error_panic_hook::set_once();
    wasm_bindgen_futures::spawn_local(async {
        let notices = Notices::default();
        let shelf = Shelf::new(notices);
        let draft = Draft::latest(shelf, notices).await;
        let early_work = EarlyWork::take();
        if let Some(splash) = document().get_element_by_id("splash") {
            splash.remove();
        }
        mount_to_body(move || {
            let state = State::start(draft, shelf, notices);
            early_work.into_iter().for_each(|work| work.apply(state));
            provide_context(state);
            api::install(state);
            view! { <views::Page /> }
        });
    });
}
