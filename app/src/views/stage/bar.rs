//! The stage's header: which view, and how it is shown.

use leptos::prelude::*;

use crate::state::{Dialog, State, address};
use crate::widgets::{Glyph, Icon, IconButton, TabList};

#[component]
pub fn StageBar() -> impl IntoView {
    let state @ State { presenting, exploring, .. } = State::get();
    let toggle = |name: &'static str, title: &'static str, flag: RwSignal<bool>| {
        view! { <button class="quiet toggle" title=title aria-pressed=move || flag.get().to_string() on:click=move |_| flag.set(!flag.get_untracked())>{name}</button> }
    };
    let open_whole = move |_| {
        let link = state.link_to(&state.bundle(), false).unwrap_or_else(|_| address::page());
        _ = window().open_with_url_and_target_and_features(&link, "_blank", "noopener");
    };
    let controls = match address::is_embedded() {
        true => view! { <button class="quiet" aria-label="Open in Blockwise, in a new tab" on:click=open_whole><img src="icon.svg" alt="" />"Open"<Icon glyph=Glyph::Away /></button> }.into_any(),
        false => view! {
            {toggle("Code", "Show the code beside the view", presenting.shows_code)}
            <IconButton glyph=Glyph::Dash label="Smaller type" attr:data-wide-only="" on:click=move |_| presenting.resize(-1) />
            <IconButton glyph=Glyph::Plus label="Larger type" attr:data-wide-only="" on:click=move |_| presenting.resize(1) />
            <IconButton glyph=Glyph::Corners label="Full screen" attr:data-wide-only="" on:click=move |_| presenting.toggle_full_screen() />
            <button class="quiet" on:click=move |_| state.dialog.set(Some(Dialog::Share))>"Share"</button>
            <button on:click=move |_| state.stop_presenting()>"Exit"</button>
        }.into_any(),
    };
    view! {
        <header class="stage-bar">
            <h1 class="unseen">"Blockwise"</h1>
            {move || view! { <TabList label="View" tabs=state.sides() selected=presenting.side /> }}
            <div class="stage-controls">{toggle("Predict", "Ask what each step will do before showing it", exploring.predicting.is_on)}{controls}</div>
        </header>
    }
}
