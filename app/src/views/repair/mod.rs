//! The right pane: a repair round by round, and what the tutor says of a run, as they happen.

mod apply;
mod ask;
mod candidate;
mod conversation;
mod diff;
mod doubts;
mod exchange;
mod expectation;
mod hunks;
mod introduction;
mod menu;
mod remark;
mod round;
mod score;
mod waiting;

use blockwise_sharing::bundle::Help;
pub use conversation::conversation;
pub use diff::diff_view;
use leptos::html;
use leptos::prelude::*;

use crate::extras;
use crate::state::assistant::Assistant;
use crate::state::conversation::Conversation;
use crate::state::conversations::Conversations;
use crate::state::settings::Settings;
use crate::state::workspace::Workspace;
use crate::widgets::scroll_to_end;

/// A reader this close to the end is following it, and is kept there.
const FOLLOWING_PIXELS: i32 = 80;

#[component]
pub fn RepairPane() -> impl IntoView {
    let settings = expect_context::<Settings>();
    let workspace = expect_context::<Workspace>();
    let conversations = expect_context::<Conversations>();
    let assistant = expect_context::<Assistant>();
    let (repair, tutor) = (conversations.repair, conversations.tutor);
    let is_running = Memo::new(move |_| repair.is_running());
    let help = workspace.help;
    let method = move || match repair.is_running() {
        true => repair.with_transcript(|transcript| transcript.method),
        false => settings.preferences.read().repair.method,
    };
    let (scroller, is_following) = (NodeRef::<html::Div>::new(), StoredValue::new(true));
    Effect::new(move || {
        repair.turns_ever_begun.track();
        tutor.turns_ever_begun.track();
        is_following.set_value(true);
    });
    Effect::new(move || {
        repair.track();
        tutor.track();
        conversations.model.wait.track();
        if is_following.get_value() {
            scroll_to_end(scroller);
        }
    });
    let note_position = move |_| {
        let left = scroller
            .get_untracked()
            .map_or(0, |list| list.scroll_height() - list.client_height() - list.scroll_top());
        is_following.set_value(left < FOLLOWING_PIXELS);
    };

    view! {
        <div class="bar">
            <h2>"Model"</h2>
            <span class="spacer"></span>
            <Show when=move || help.get() == Help::All>
                <menu::MethodMenu method=Signal::derive(method) />
                <button on:click=move |_| if is_running.get_untracked() { repair.stop() } else { assistant.start_repair() }>
                    {move || if is_running.get() { "Stop" } else { "Repair" }}
                </button>
            </Show>
        </div>
        <div class="scrolls rounds" tabindex="0" node_ref=scroller on:scroll=note_position>
            <Show when=move || repair.task.read().is_none() && tutor.task.read().is_none()><introduction::Introduction /></Show>
            <For each=move || conversations.in_order() key=|conversation| conversation.partner children=once_begun />
        </div>
        <Show when=move || help.get() != Help::None><ask::AskBar /></Show>
    }
}

fn once_begun(conversation: Conversation) -> impl IntoView {
    let has_begun = Memo::new(move |_| conversation.task.read().is_some());
    move || has_begun.get().then(|| extras::view(move |extras| (extras.conversation)(conversation)))
}
