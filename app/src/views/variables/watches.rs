//! Expressions that the user has typed, each worked out again at whatever step the cursor is on.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::values::Values;
use crate::state::view_options::ViewOptions;
use crate::widgets::{Glyph, IconButton};

#[component]
pub fn Watches() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let options = expect_context::<ViewOptions>();
    let (typed, all) = (RwSignal::new(String::new()), options.watches);
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        let expression = std::mem::take(&mut *typed.write()).trim().to_owned();
        if !expression.is_empty() && !all.read_untracked().contains(&expression) {
            all.write().push(expression);
        }
    };
    view! {
        <form class="watches" on:submit=add>
            <ul aria-label="Expressions"><For each=move || all.get() key=Clone::clone children=move |expression| view! { <Watch expression all /> } /></ul>
            <input aria-label="Expression" spellcheck="false" autocapitalize="off" placeholder="Evaluate an expression at this step" disabled=move || cursor.step_count() == 0 bind:value=typed />
        </form>
    }
}

#[component]
fn Watch(expression: String, all: RwSignal<Vec<String>>) -> impl IntoView {
    let (result, is_busy) = expect_context::<Values>().watch(expression.clone());
    view! {
        <li aria-busy=move || is_busy.get().to_string()>
            <code title=expression.clone()>{expression.clone()}</code>
            <output class:failed=move || result.read().is_err()>{move || result.get().unwrap_or_else(|error| error)}</output>
            <IconButton glyph=Glyph::Cross label="Remove the expression" on:click=move |_| all.write().retain(|other| *other != expression) />
        </li>
    }
}
