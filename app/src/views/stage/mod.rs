//! The code beside one view, for a projector or an iframe.

mod bar;
mod quiz;

pub use bar::StageBar;
use blockwise_models::layout::Side;
use blockwise_sharing::bundle::{Panel, View};
use leptos::html;
use leptos::prelude::*;
pub use quiz::question;

use super::{commentary, repair, task, trace, variables};
use crate::state::address;
use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;
use crate::widgets::TabPanel;

#[component]
pub fn Stage() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let is_predicting = cursor.is_predicting;
    let main = NodeRef::<html::Main>::new();
    // The button that led here is gone. In an iframe, taking the keyboard would scroll the page around it.
    if !address::is_embedded() {
        main.on_load(|main| request_animation_frame(move || _ = main.focus()));
    }
    let tab = Memo::new(move |_| layout.sides().iter().find(|(side, _)| *side == layout.side.get()).copied());
    let has_run = Memo::new(move |_| cursor.run.read().is_some() && runs.failure.read().is_none());
    let side = move || {
        let tab = tab.get()?;
        let content = match tab.0 {
            Side::View(view) => view! { <trace::ViewContent view /> }.into_any(),
            // A view says how the load is going, or why it failed.
            Side::Panel(_) if !has_run.get() => view! { <trace::ViewContent view=View::Blocks /> }.into_any(),
            Side::Panel(Panel::Variables) => view! { <variables::Variables /> }.into_any(),
            Side::Panel(Panel::Tests) => view! { <task::Tests /> }.into_any(),
            Side::Panel(Panel::Output) => view! { <task::Output /> }.into_any(),
            Side::Panel(Panel::Model) => view! { <repair::RepairPane /> }.into_any(),
        };
        let is_view = matches!(tab.0, Side::View(_));
        Some(view! {
            <div class:trace-views=is_view class:stale=move || cursor.is_stale()>
                <TabPanel tab selected=layout.side>{content}</TabPanel>
            </div>
        })
    };
    let description = Memo::new(move |_| workspace.task.read().description.clone());
    let cpp = Memo::new(move |_| workspace.task.read().cpp.trim_end().to_owned());
    let has_code = Memo::new(move |_| workspace.task.read().project.has_code());
    view! {
        <main class="stage" class:predicting=is_predicting tabindex="-1" node_ref=main style:zoom=move || layout.zoom().to_string()>
            <div class="stage-panes">
                <section class="code-area" aria-label="Program" hidden=move || !layout.shows_code.get()>
                    <p class="stage-description" tabindex="0" hidden=move || description.read().is_empty()>{description}</p>
                    <Show when=move || !cpp.read().is_empty()>
                        <figure class="stage-cpp" class:alone=move || !has_code.get()>
                            <figcaption>"C++ to match"</figcaption>
                            <pre tabindex="0">{cpp}</pre>
                        </figure>
                    </Show>
                    <task::StageTabs />
                    <task::CodeEditor />
                    <Show when=move || !is_predicting.get()><task::Problem /></Show>
                </section>
                {side}
            </div>
            <commentary::PinnedNote />
            <quiz::StepStrip />
        </main>
        <Show when=move || layout.is_blank.get()>
            <button class="blank" on:click=move |_| layout.is_blank.set(false)><span class="unseen">"The screen is blank. Show it again"</span></button>
        </Show>
    }
}
