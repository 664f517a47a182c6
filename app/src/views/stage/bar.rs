//! The stage's header: which view, and how it is shown.

use blockwise_models::layout::Side;
use blockwise_sharing::bundle::{Bundle, Mode};
use leptos::prelude::*;

use crate::state::address;
use crate::state::cursor::Cursor;
use crate::state::layout::{Dialog, Layout, toggle_full_screen};
use crate::state::sharing::Sharing;
use crate::views::trace;
use crate::widgets::{Binding, Glyph, Icon, IconButton, TabList};

#[component]
pub fn StageBar() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let sharing = expect_context::<Sharing>();
    let toggle = |name: &'static str, title: &'static str, flag: Binding<bool>| {
        view! { <button class="quiet toggle" title=title aria-pressed=move || flag.get().to_string() on:click=move |_| flag.set(!flag.get_untracked())>{name}</button> }
    };
    let predicting = Binding::new(cursor.is_predicting, move |is_on| layout.set_predicting(is_on));
    let open_whole = move |_| {
        let mode = if cursor.is_predicting.get_untracked() { Mode::Predict } else { Mode::Page };
        let link =
            sharing.link_to(&Bundle { mode, ..sharing.bundle() }, false).unwrap_or_else(|_| address::page());
        _ = window().open_with_url_and_target_and_features(&link, "_blank", "noopener");
    };
    let controls = match address::is_embedded() {
        true => view! { <button class="quiet" aria-label="Open in Blockwise, in a new tab" on:click=open_whole><img src="icon.svg" alt="" />"Open"<Icon glyph=Glyph::Away /></button> }.into_any(),
        false => view! {
            {toggle("Code", "Show the code beside the view", layout.shows_code.into())}
            <IconButton glyph=Glyph::Dash label="Smaller type" attr:data-wide-only="" on:click=move |_| layout.resize(-1) />
            <IconButton glyph=Glyph::Plus label="Larger type" attr:data-wide-only="" on:click=move |_| layout.resize(1) />
            <IconButton glyph=Glyph::Corners label="Full screen" attr:data-wide-only="" on:click=move |_| toggle_full_screen() />
            <button class="quiet" on:click=move |_| layout.open_dialog(Dialog::Share)>"Share"</button>
            <button on:click=move |_| layout.stop_presenting()>"Exit"</button>
        }.into_any(),
    };
    view! {
        <header class="stage-bar">
            <h1 class="unseen">"Blockwise"</h1>
            {move || view! { <TabList label="View" tabs=layout.sides() selected=layout.side absent=Signal::derive(move || trace::absent_view(cursor).map(Side::View)) /> }}
            <div class="stage-controls">{toggle("Predict", "Ask what each step will do before showing it", predicting)}{controls}</div>
        </header>
    }
}
