//! What the pane says before anything has been asked.

use blockwise_core::methods::Method;
use blockwise_core::task::TaskKind;
use leptos::prelude::*;

use crate::state::{Dialog, State};

#[component]
pub fn Introduction() -> impl IntoView {
    let state = State::get();
    let job = Memo::new(move |_| state.workspace.task.read().kind);
    let lead = move || match job.get() {
        TaskKind::Repair => "A model of your choice can find the bug from this recording.",
        TaskKind::Write => "A model of your choice writes the program. If a test then fails:",
        TaskKind::Translate => "A model of your choice translates the C++. If a test then fails:",
    };
    let steps = move || match state.settings.saved.read().repair.method {
        Method::Grounded => [
            "Small edits are tried first, which takes no model.",
            "The model reads the steps that matter, and each value that it cites is checked.",
        ],
        Method::Ldb => [
            "It reads a failing run block by block, with the real values.",
            "It judges each block, and proposes a change.",
        ],
        Method::PyCapsule => [
            "It reads the error, cut down to what matters.",
            "It works out the cause, and writes the program again.",
        ],
        Method::Next => [
            "It reads the program with each line's values beside it.",
            "It explains the bug and proposes a change, as often as it takes.",
        ],
        Method::Plain => ["It reads a failing test and its result, with no trace.", "It proposes a change."],
    };
    view! {
        <div class="introduction">
            <p>{lead}</p>
            <ol>
                {move || steps().map(|step| view! { <li>{step}</li> })}
                <li>"The change is run against your tests. You decide whether to apply it."</li>
            </ol>
            <p class="aside">"Nothing is sent until you ask, and then only to the endpoint that you enter."</p>
            <Show when=move || !state.settings.has_model()>
                <button on:click=move |_| state.dialog.set(Some(Dialog::Model))>"Choose a model"</button>
            </Show>
        </div>
    }
}
