//! The strips under the header.

use leptos::prelude::*;

use crate::state::State;
use crate::state::notices::{Notice, Remedy};
use crate::state::opening::example_in;
use crate::widgets::{Glyph, Icon, IconButton};

#[component]
pub fn Notices() -> impl IntoView {
    let state = State::get();
    let origin = move || {
        let link = state
            .workspace
            .link
            .get()
            .filter(|_| !state.presenting.is_staged() && !state.lab.is_open.get())?;
        let lead = match example_in(&link) {
            Some(example) => view! { <strong>{example.title}</strong>" is an example." }.into_any(),
            None => "This task came from a link.".into_any(),
        };
        Some(view! {
            <div class="notice" role="status">
                <p>{lead}" Your own draft is kept apart."</p>
                <button class="small" on:click=move |_| state.back_to_draft()>"Back to my draft"</button>
                <button class="small" on:click=move |_| state.workspace.keep_as_draft()>"Make this my draft"</button>
            </div>
        })
    };
    view! {
        <section class="notices" aria-label="Notices">
            {origin}
            {move || state.notices.0.get().into_iter().map(|notice| notice_view(state, notice)).collect_view()}
        </section>
    }
}

fn notice_view(state: State, notice: Notice) -> impl IntoView {
    let own = StoredValue::new(notice.clone());
    let act = move |_| match own.get_value().remedy {
        Some(Remedy::Undo(before)) => {
            state.notices.dismiss(&own.get_value());
            state.workspace.edit(|task| *task = *before);
            state.start_afresh();
        }
        Some(Remedy::Reopen(draft)) => state.open_draft(*draft),
        Some(Remedy::Download) => state.download_unsaved(),
        Some(Remedy::Update) => state.offline.update(),
        None => {}
    };
    view! {
        <div class="notice" class:problem=notice.is_problem role=if notice.is_problem { "alert" } else { "status" }>
            {notice.is_problem.then(|| view! { <Icon glyph=Glyph::Warning /> })}
            <p>{notice.text}</p>
            {notice.remedy.map(|remedy| view! { <button class="small" on:click=act>{remedy.title()}</button> })}
            <IconButton glyph=Glyph::Cross label="Dismiss" on:click=move |_| state.notices.dismiss(&own.get_value()) />
        </div>
    }
}
