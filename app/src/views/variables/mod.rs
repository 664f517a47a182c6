//! The variables of every frame on the stack, just after the current step.

mod list;
mod picture;
mod watches;

use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::view_options::ViewOptions;

#[component]
pub fn Variables() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let options = expect_context::<ViewOptions>();
    let is_text = options.shows_variables_as_text;
    let has_step = Memo::new(move |_| cursor.step_count() > 0);
    let form = move |name: &'static str, as_text: bool| {
        view! {
            <button class="small" aria-pressed=move || (is_text.get() == as_text).to_string() on:click=move |_| is_text.set(as_text)>{name}</button>
        }
    };
    let content = move || match (has_step.get(), is_text.get()) {
        (false, _) => view! { <p class="empty">"The values at each step show here."</p> }.into_any(),
        (true, false) => view! { <picture::PictureView /> }.into_any(),
        (true, true) => view! { <div class="scrolls" tabindex="0"><list::VariableList /></div> }.into_any(),
    };
    view! {
        <section class="variables" aria-label="Variables">
            <div class="variables-head">
                <h2>"Variables"<span class="aside">"after this step"</span></h2>
                <span class="spacer"></span>
                <div class="switch">{form("Picture", false)}{form("List", true)}</div>
            </div>
            {content}
            <watches::Watches />
        </section>
    }
}
