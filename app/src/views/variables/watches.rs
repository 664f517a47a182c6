//! Expressions that the user has typed, each worked out again at whatever step the cursor is on.

use std::sync::Arc;

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::State;
use crate::widgets::{Glyph, IconButton};

#[component]
pub fn Watches() -> impl IntoView {
    let (runs, typed, all) =
        (State::get().runs, RwSignal::new(String::new()), State::get().exploring.watches);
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
            <input aria-label="Expression" spellcheck="false" autocapitalize="off" placeholder="Evaluate an expression at this step" disabled=move || runs.step_count() == 0 bind:value=typed />
        </form>
    }
}

#[component]
fn Watch(expression: String, all: RwSignal<Vec<String>>) -> impl IntoView {
    let (state, own) = (State::get(), StoredValue::new(expression.clone()));
    let (result, is_busy) = (RwSignal::new(Ok(String::new())), RwSignal::new(false));
    // One run at a time, since giving one up would cost a new worker. It goes again if the cursor has moved on.
    let catch_up = move |expression: String| async move {
        while let Some((shown, step)) = untrack(|| state.runs.at_cursor()) {
            let answer = state.evaluate(&shown, step, &expression).await;
            let is_current = untrack(|| state.runs.at_cursor())
                .is_some_and(|(now, at)| Arc::ptr_eq(&now, &shown) && at == step);
            if result.try_set(answer).is_some() || is_current {
                break;
            }
        }
        is_busy.try_set(false);
    };
    Effect::new(move || {
        if state.runs.at_cursor().is_some() && !is_busy.get_untracked() {
            is_busy.set(true);
            spawn_local(catch_up(own.get_value()));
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
