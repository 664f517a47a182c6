//! The variables of every frame on the stack, just after the current step.

mod diagram;
mod list;
mod picture;
mod watches;

use blockwise_analysis::drawing::diagram::Diagrams;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::state::view_options::ViewOptions;

#[component]
pub fn Variables(
    /// A diagram has come into sight.
    #[prop(optional, into)]
    on_diagram: Option<Callback<()>>,
) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let options = expect_context::<ViewOptions>();
    let is_text = options.shows_variables_as_text;
    let has_step = Memo::new(move |_| cursor.step_count() > 0);
    let forms = expect_context::<Layout>().forms;
    let diagrams = Memo::new(move |_| {
        let position = cursor.position().filter(|_| !is_text.get());
        position
            .map(|(run, step)| {
                Diagrams::at(&run.recording, &run.indexes.plans, step.min(run.last_step()), &forms.read())
            })
            .unwrap_or_default()
    });
    let has_diagram = Memo::new(move |_| !diagrams.read().drawn.is_empty());
    Effect::new(move || _ = on_diagram.filter(|_| has_diagram.get()).map(|tell| tell.run(())));
    let form = move |name: &'static str, as_text: bool| {
        view! {
            <button class="small" aria-pressed=move || (is_text.get() == as_text).to_string() on:click=move |_| is_text.set(as_text)>{name}</button>
        }
    };
    let content = move || match (has_step.get(), is_text.get()) {
        (false, _) => view! { <p class="empty">"The values at each step show here."</p> }.into_any(),
        (true, false) => view! { <picture::PictureView diagrams /> }.into_any(),
        (true, true) => view! { <div class="scrolls" tabindex="0"><list::VariableList /></div> }.into_any(),
    };
    view! {
        <section class="variables" aria-label="Variables">
            <div class="variables-head">
                <h2>"Variables"<span class="aside">"after this step"</span></h2>
                <span class="spacer"></span>
                <diagram::FormMenu diagrams />
                <div class="switch">{form("Picture", false)}{form("List", true)}</div>
            </div>
            {content}
            <watches::Watches />
        </section>
    }
}
