//! What the pane says before anything has been asked.

use blockwise_models::conversation::Partner;
use blockwise_project::task::TaskKind;
use blockwise_repair::methods::Method;
use blockwise_sharing::bundle::Help;
use blockwise_sharing::replay;
use leptos::prelude::*;

use crate::state::conversations::Conversations;
use crate::state::layout::{Dialog, Layout};
use crate::state::settings::Settings;
use crate::state::workspace::Workspace;
use crate::widgets::{Glyph, Icon};

#[component]
pub fn Introduction() -> impl IntoView {
    let settings = expect_context::<Settings>();
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let body = move || {
        let rule = match workspace.help.get() {
            Help::All => return view! { <ReplayOffer /><HowItWorks /> }.into_any(),
            Help::Hints => {
                "Whoever shared this task allows hints only. Hint gives three in turn: where, why and what to change."
            }
            Help::None => {
                "Whoever shared this task wants it worked out with no help. Step through the run, and see where a value first goes wrong."
            }
        };
        view! { <p>{rule}</p><p class="aside">"This is a convenience, not a lock."</p> }.into_any()
    };
    view! {
        <div class="introduction">
            {body}
            <Show when=move || !settings.has_model() && workspace.help.get() != Help::None>
                <button on:click=move |_| layout.open_dialog(Dialog::Model)>"Choose a model"</button>
            </Show>
        </div>
    }
}

#[component]
fn ReplayOffer() -> impl IntoView {
    let conversations = expect_context::<Conversations>();
    move || {
        let turns = conversations.offered.get();
        let (authors, method) = (
            replay::authors(&turns)?,
            turns.iter().find(|turn| Partner::of(turn) == Partner::Repair)?.settings.method,
        );
        Some(view! {
            <div class="replay-offer">
                <p><strong>{format!("See {} at work on this, with no key.", method.title())}</strong></p>
                <p class="aside">{format!("It is a replay, written by {authors}. Each change is really run.")}</p>
                <button on:click=move |_| conversations.replay(turns.clone(), false)><Icon glyph=Glyph::Play />"Replay"</button>
            </div>
        })
    }
}

#[component]
fn HowItWorks() -> impl IntoView {
    let settings = expect_context::<Settings>();
    let workspace = expect_context::<Workspace>();
    let job = Memo::new(move |_| workspace.task.read().kind);
    let lead = move || match job.get() {
        TaskKind::Repair if !settings.has_model() => {
            "Stuck? Ask for a Hint below, or press Repair. Neither needs a model, and with one they can do more."
        }
        TaskKind::Repair => "A model of your choice can find the bug from this recording.",
        TaskKind::Write => "A model of your choice writes the program, and repairs it if a test fails.",
        TaskKind::Translate => "A model of your choice translates the C++, and repairs it if a test fails.",
    };
    let steps = move || match settings.preferences.read().repair.method {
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
        <p>{lead}</p>
        <details>
            <summary>"How a repair works"</summary>
            <ol>
                {move || steps().map(|step| view! { <li>{step}</li> })}
                <li>"The change is run against your tests. You decide whether to apply it."</li>
            </ol>
            <p class="aside">"Nothing is sent until you ask, and then only to the endpoint that you enter."</p>
        </details>
    }
}
