//! What the page shows. Every view is a function of the state.

mod blocks;
mod calls;
mod classroom;
mod commentary;
mod compare;
mod cost;
mod dialogs;
mod drawing;
mod findings;
mod graph;
mod header;
mod keys;
mod lab;
mod line;
mod marks;
mod move_menu;
mod notices;
mod repair;
mod stage;
mod table;
mod task;
mod timeline;
mod trace;
mod variables;
mod why;

use blockwise_models::files::Destination;
use blockwise_models::layout::Pane;
pub use dialogs::dialog;
pub use drawing::DrawingView;
pub use lab::LabPage;
use leptos::ev::DragEvent;
use leptos::prelude::*;
pub use repair::conversation;
pub use trace::other_view;
use wasm_bindgen::JsCast;

use crate::extras;
use crate::state::files::open_files;
use crate::state::lab::Lab;
use crate::state::layout::Layout;
use crate::state::opening::Opener;
use crate::state::picked;
use crate::widgets::{Edge, Splitter, TabList};

const PANES: [(Pane, &str); 3] = [(Pane::Task, "Program"), (Pane::Trace, "Trace"), (Pane::Repair, "Model")];
const VARIABLES_SHARE: f64 = 34.0;
const DIAGRAM_SHARE: f64 = 50.0;

#[component]
pub fn Page() -> impl IntoView {
    let layout = expect_context::<Layout>();
    let opener = expect_context::<Opener>();
    let lab = expect_context::<Lab>();
    keys::listen();
    let shares = [33.0, 24.0, VARIABLES_SHARE].map(RwSignal::new);
    let is_staged = layout.is_staged;
    Effect::watch(move || is_staged.get(), |is_staged, _, _| (!is_staged).then(focus_present_button), false);
    let is_dropping = RwSignal::new(false);
    let carries_files = |event: &DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    view! {
        <div
            class="page"
            class:presenting=layout.is_presenting
            on:dragover=move |event| {
                if carries_files(&event) {
                    event.prevent_default();
                    is_dropping.set(true);
                }
            }
            on:dragleave=move |event| is_dropping.set(is_dropping.get_untracked() && event.related_target().is_some())
            on:drop=move |event| {
                is_dropping.set(false);
                if let Some(data) = event.data_transfer().filter(|data| data.files().is_some_and(|files| files.length() > 0)) {
                    event.prevent_default();
                    open_files(opener, picked::dropped(&data), Destination::ByName);
                }
            }
        >
            <Show when=move || is_staged.get() fallback=header::Header><stage::StageBar /></Show>
            <notices::NoticeStrips />
            <Show when=move || !lab.is_open.get() fallback=|| extras::view(|extras| (extras.lab_page)())>
                <Show when=move || is_staged.get() fallback=move || view! { <Panes shares /> }><stage::Stage /></Show>
                <timeline::Timeline />
            </Show>
            {move || layout.dialog.get().map(|dialog| extras::view(move |extras| (extras.dialog)(dialog)))}
            <Show when=move || is_dropping.get()>
                <div class="drop-target"><p>{if lab.is_open.get_untracked() { "Drop a class's submissions, a data set, or runs that the Lab exported." } else { "Drop Python files, a folder, a zip, a notebook or a file that Share saved, to open it. Data or tests alone join this project." }}</p></div>
            </Show>
        </div>
    }
}

fn focus_present_button() {
    request_animation_frame(|| {
        let button = document().get_element_by_id(header::PRESENT_BUTTON);
        button.map(|button| button.unchecked_into::<web_sys::HtmlElement>().focus());
    });
}

/// `shares` are the percentages of the left pane, the right pane and the variables.
#[component]
fn Panes(shares: [RwSignal<f64>; 3]) -> impl IntoView {
    let layout = expect_context::<Layout>();
    let [left, right, variables] = shares;
    let percent = |share: RwSignal<f64>| move || format!("{}%", share.get());
    // Only if the user has not chosen a height.
    let make_room = move |()| {
        variables.update(|share| *share = if *share == VARIABLES_SHARE { DIAGRAM_SHARE } else { *share });
    };
    let is_away = move |pane| move || layout.pane.get() != pane;
    view! {
        <nav class="pane-tabs"><TabList label="Pane" tabs=&PANES selected=layout.pane /></nav>
        <main>
            <section class="pane task-pane" aria-label="Program" class:away=is_away(Pane::Task) style:flex-basis=percent(left)>
                <task::TaskPane />
            </section>
            <Splitter label="Width of the program" edge=Edge::Left share=left />
            <section class="pane trace-pane" aria-label="Trace" class:away=is_away(Pane::Trace)>
                <trace::TraceViews />
                <Splitter label="Height of the values" edge=Edge::Bottom share=variables />
                <variables::Variables on_diagram=make_room style:flex-basis=percent(variables) />
            </section>
            <Splitter label="Width of the model's pane" edge=Edge::Right share=right />
            <section class="pane" aria-label="Model" class:away=is_away(Pane::Repair) style:flex-basis=percent(right)>
                <repair::RepairPane />
            </section>
        </main>
        <commentary::PinnedNote />
    }
}
