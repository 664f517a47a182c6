//! The line that a waiting program is answered in.

use blockwise_models::run::add_input;
use blockwise_project::project::Project;
use blockwise_recording::ending::Ending;
use leptos::html;
use leptos::prelude::*;

use crate::state::address;
use crate::state::cursor::Cursor;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;

/// It stays in place from one question to the next, so that no key falls between two.
#[component]
pub fn Prompt() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let is_asking =
        move || cursor.run.read().as_ref().is_some_and(|run| *run.recording.ending() == Ending::NeedsInput);
    view! { <Show when=is_asking><InputLine /></Show> }
}

#[component]
fn InputLine() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let runs = expect_context::<Runs>();
    let (field, is_answered) = (NodeRef::<html::Input>::new(), RwSignal::new(false));
    // In an iframe that the reader has not come to yet, this would scroll the page around it.
    if !address::is_embedded() || document().has_focus() == Ok(true) {
        field.on_load(|field| {
            _ = field.focus();
            request_animation_frame(move || _ = field.focus());
        });
    }
    // The program is given its lines by being run again with them. Those typed during that run wait for the next.
    Effect::new(move || {
        if is_answered.get() && !runs.is_running.get() {
            is_answered.set(false);
            untrack(|| runs.inspect_script());
        }
    });
    let answer = move |edit: &dyn Fn(&mut Project)| {
        workspace.edit(|task| edit(&mut task.project));
        is_answered.set(true);
    };
    let send = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let Some(field) = field.get_untracked() else { return };
        answer(&|project| add_input(&mut project.stdin, &format!("{}\n", field.value())));
        field.set_value("");
    };
    view! {
        <form class="prompt" on:submit=send>
            <input aria-label="The program is waiting for a line" placeholder="Type a line, then Enter" autocomplete="off" autocapitalize="off" node_ref=field />
            <button type="button" class="small" on:click=move |_| answer(&|project| project.ends_input = true)>"No more input"</button>
        </form>
    }
}
