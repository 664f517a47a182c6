//! What the page shows. Every view is a function of the state.

mod blocks;
mod calls;
mod compare;
mod dialogs;
mod graph;
mod header;
mod keys;
mod marks;
mod move_menu;
mod repair;
mod table;
mod task;
mod timeline;
mod trace;
mod variables;
mod why;

use leptos::ev::DragEvent;
use leptos::prelude::*;

use crate::state::files::Destination;
use crate::state::{Pane, State};
use crate::widgets::{Edge, Splitter, TabList};

const PANES: [(Pane, &str); 3] = [(Pane::Task, "Program"), (Pane::Trace, "Trace"), (Pane::Repair, "Model")];

#[component]
pub fn Page() -> impl IntoView {
    let state = State::get();
    keys::listen(state);
    let [left, right, variables] = [33.0, 24.0, 34.0].map(RwSignal::new);
    let percent = |share: RwSignal<f64>| move || format!("{}%", share.get());
    let is_away = move |pane| move || state.pane.get() != pane;
    let is_dropping = RwSignal::new(false);
    let carries_files = |event: &DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    view! {
        <div
            class="page"
            on:dragover=move |event| {
                if carries_files(&event) {
                    event.prevent_default();
                    is_dropping.set(true);
                }
            }
            on:dragleave=move |event| is_dropping.set(is_dropping.get_untracked() && event.related_target().is_some())
            on:drop=move |event| {
                is_dropping.set(false);
                if let Some(files) = event.data_transfer().and_then(|data| data.files()).filter(|files| files.length() > 0) {
                    event.prevent_default();
                    state.open_files(&files, Destination::ByName);
                }
            }
        >
            <header::Header />
            <header::Notices />
            <nav class="pane-tabs"><TabList label="Pane" tabs=&PANES selected=state.pane /></nav>
            <main>
                <section class="pane task-pane" aria-label="Program" class:away=is_away(Pane::Task) style:flex-basis=percent(left)>
                    <task::TaskPane />
                </section>
                <Splitter label="Width of the program" edge=Edge::Left share=left />
                <section class="pane trace-pane" aria-label="Trace" class:away=is_away(Pane::Trace)>
                    <trace::TraceViews />
                    <Splitter label="Height of the values" edge=Edge::Bottom share=variables />
                    <variables::Variables style:flex-basis=percent(variables) />
                </section>
                <Splitter label="Width of the model's pane" edge=Edge::Right share=right />
                <section class="pane repair-pane" aria-label="Model" class:away=is_away(Pane::Repair) style:flex-basis=percent(right)>
                    <repair::RepairPane />
                </section>
            </main>
            <timeline::Timeline />
            <dialogs::Dialogs />
            <Show when=move || is_dropping.get()>
                <div class="drop-target"><p>"Drop a Python file to open it. Other files go beside the program."</p></div>
            </Show>
        </div>
    }
}
