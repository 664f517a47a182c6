//! The Lab: what to run on the left, and the open batch on the right.

mod dataset;
mod exports;
mod grid;
mod progress;
mod race;
mod results;
mod setup;
mod variant;

use std::sync::Arc;

use blockwise_project::text::count;
use leptos::prelude::*;

use super::classroom;
use crate::state::lab::form::Tab;
use crate::state::lab::{Lab, StoredBatch};
use crate::widgets::DeleteButton;

#[component]
pub fn LabPage() -> impl IntoView {
    let lab = expect_context::<Lab>();
    lab.list();
    let id = Memo::new(move |_| lab.open_batch.read().as_ref().map(|stored| stored.id.clone()));
    let results = move || {
        let Some(stored) = id.get().and(lab.open_batch.get_untracked()) else {
            return view! {
                <div class="empty">
                    <p><strong>"Which method works on your model and your bugs?"</strong></p>
                    <p>"Race them on the task in the playground, or run a data set. Results are kept in this browser as they come, and every run opens as a replay."</p>
                </div>
            }.into_any();
        };
        let is_race = stored.batch.tasks.len() == 1 && stored.batch.samples == 1;
        let body = match is_race {
            true => view! { <race::Race stored /> }.into_any(),
            false => view! { <results::Tables /><grid::Grid stored /> }.into_any(),
        };
        view! { <progress::Progress />{body}<exports::Exports is_race /> }.into_any()
    };
    let tab = Memo::new(move |_| Some(lab.form.tab.get()).filter(|tab| tab.is_for_teaching()));
    let results = move || match tab.get() {
        Some(Tab::Exercise) => view! { <classroom::ExerciseTests /> }.into_any(),
        Some(_) => view! { <classroom::Marks /> }.into_any(),
        None => results(),
    };
    view! {
        <main class="lab">
            <section class="lab-setup" class:wide=move || tab.get() == Some(Tab::Exercise) aria-label="Set-up">
                <setup::Setup /><Show when=move || tab.get().is_none()><Batches /></Show>
            </section>
            <section class="lab-results" aria-label="Results" tabindex="0">{results}</section>
        </main>
    }
}

#[component]
fn Batches() -> impl IntoView {
    let lab = expect_context::<Lab>();
    let row = move |stored: Arc<StoredBatch>| {
        let this_batch = StoredValue::new(Arc::clone(&stored));
        let is_open =
            move || lab.open_batch.read().as_ref().is_some_and(|open| open.id == this_batch.read_value().id);
        let arms: Vec<&str> = stored.batch.arms.iter().map(|arm| &*arm.name).collect();
        view! {
            <li>
                <button class="card" aria-current=move || is_open().then_some("true") disabled=move || lab.is_busy() on:click=move |_| lab.show(this_batch.get_value())>
                    <span class="card-title"><span>{stored.batch.name.clone()}</span></span>
                    <span class="aside">{format!("{}: {}", count(stored.batch.size(), "run"), arms.join(", "))}</span>
                </button>
                <DeleteButton disabled=Signal::derive(move || lab.is_busy()) on_delete=move || lab.delete(this_batch.read_value().id.clone()) />
            </li>
        }
    };
    view! {
        <Show when=move || !lab.batches.read().is_empty()>
            <h2>"Kept in this browser"</h2>
            <ul class="saved" aria-label="Batches">{move || lab.batches.get().into_iter().map(row).collect_view()}</ul>
        </Show>
    }
}
