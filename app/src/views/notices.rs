//! The strips under the header.

use blockwise_models::notices::{Notice, Remedy};
use blockwise_models::opening::example_in;
use leptos::prelude::*;

use crate::state::lab::Lab;
use crate::state::layout::Layout;
use crate::state::notices::Notices;
use crate::state::offline::Offline;
use crate::state::opening::Opener;
use crate::state::runs::Runs;
use crate::state::sharing::Sharing;
use crate::state::workspace::Workspace;
use crate::widgets::{Glyph, Icon, IconButton};

#[component]
pub fn NoticeStrips() -> impl IntoView {
    let notices = expect_context::<Notices>();
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let opener = expect_context::<Opener>();
    let lab = expect_context::<Lab>();
    let origin = move || {
        let link = workspace.link.get().filter(|_| !layout.is_staged.get() && !lab.is_open.get())?;
        let lead = match example_in(&link) {
            Some(example) => view! { <strong>{example.title}</strong>" is an example." }.into_any(),
            None => "This task came from a link.".into_any(),
        };
        Some(view! {
            <div class="notice" role="status">
                <p>{lead}" Your own draft is kept apart."</p>
                <button class="small" on:click=move |_| opener.back_to_draft()>"Back to my draft"</button>
                <button class="small" on:click=move |_| workspace.keep_as_draft()>"Make this my draft"</button>
            </div>
        })
    };
    view! {
        <section class="notices" aria-label="Notices">
            {origin}
            {move || notices.all.get().into_iter().map(notice_view).collect_view()}
        </section>
    }
}

fn notice_view(notice: Notice) -> impl IntoView {
    let notices = expect_context::<Notices>();
    let workspace = expect_context::<Workspace>();
    let offline = expect_context::<Offline>();
    let opener = expect_context::<Opener>();
    let sharing = expect_context::<Sharing>();
    let runs = expect_context::<Runs>();
    let stored = StoredValue::new(notice.clone());
    let act = move |_| match stored.get_value().remedy {
        Some(Remedy::Undo(undo)) => {
            notices.dismiss(&stored.get_value());
            workspace.edit(|task| undo.take_back(&mut task.project));
            runs.run();
        }
        Some(Remedy::Reopen(draft)) => opener.open_draft(*draft),
        Some(Remedy::Download) => sharing.download_unsaved(),
        Some(Remedy::Update) => offline.update(),
        None => {}
    };
    view! {
        <div class="notice" class:problem=notice.is_problem role=if notice.is_problem { "alert" } else { "status" }>
            {notice.is_problem.then(|| view! { <Icon glyph=Glyph::Warning /> })}
            <p>{notice.text}</p>
            {notice.remedy.map(|remedy| view! { <button class="small" on:click=act>{remedy.title()}</button> })}
            <IconButton glyph=Glyph::Cross label="Dismiss" on:click=move |_| notices.dismiss(&stored.get_value()) />
        </div>
    }
}
