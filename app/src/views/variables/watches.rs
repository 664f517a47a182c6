//! Expressions that the user has typed, each worked out again at whatever step the cursor is on.

use std::sync::Arc;

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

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
    let cursor = expect_context::<Cursor>();
    let values = expect_context::<Values>();
    let watched = StoredValue::new(expression.clone());
    let (result, is_busy) = (RwSignal::new(Ok(String::new())), RwSignal::new(false));
    // One run at a time, since giving one up would cost a new worker. It goes again if the cursor has moved on.
    let catch_up = move |expression: String| async move {
        while let Some((run, step)) = untrack(|| cursor.position()) {
            let answer = values.evaluate(&run, step, &expression).await;
            let is_current =
                untrack(|| cursor.position()).is_some_and(|(now, at)| Arc::ptr_eq(&now, &run) && at == step);
            if result.try_set(answer).is_some() || is_current {
                break;
            }
        }
        is_busy.try_set(false);
    };
    Effect::new(move || {
        if cursor.position().is_some() && !is_busy.get_untracked() {
            is_busy.set(true);
            spawn_local(catch_up(watched.get_value()));
        }
    });
    view! {
        <li aria-busy=move || is_busy.get().to_string()>
            <code title=expression.clone()>{expression.clone()}</code>
            <output class:failed=move || result.read().is_err()>{move || result.get().unwrap_or_else(|error| error)}</output>
            <IconButton glyph=Glyph::Cross label="Remove the expression" on:click=move |_| all.write().retain(|other| *other != expression) />
        </li>
    }
}
