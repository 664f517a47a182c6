//! Above the code: where the program is to come from, and what is shown beside its lines.

use blockwise_project::task::TaskKind;
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::trace::InlineTrace;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{CopyButton, Select};

const KINDS: [(TaskKind, &str); 3] = [
    (TaskKind::Repair, "My own program"),
    (TaskKind::Write, "The model writes it"),
    (TaskKind::Translate, "The model translates C++"),
];

#[component]
pub fn CodeBar() -> impl IntoView {
    let State { workspace, runs, settings, exploring, .. } = State::get();
    let (shows_inline_trace, shows_suspects) = (exploring.shows_inline_trace, exploring.shows_suspects);
    let kind = Signal::derive(move || workspace.task.read().kind);
    let trace = Signal::derive(move || {
        let Some(shown) = runs.shown.get() else { return String::new() };
        let longest =
            Settings { method: Method::Next, ..settings.saved.read().repair }.resolved().value_length;
        InlineTrace::new(&shown.recording, shown.test(), longest)
            .render(shown.suite.program_lines(&shown.task.code))
    });
    view! {
        <div class="code-bar">
            <Select options=&KINDS value=kind on_choose=move |kind| workspace.edit(|task| task.kind = kind) attr:aria-label="Kind of task" />
            <span class="spacer"></span>
            <Show when=move || shows_inline_trace.get() && runs.is_current.get()><CopyButton label="Copy" text=trace small=true /></Show>
            <Show when=move || !exploring.suspects.read().is_empty()>
                <label title="Ochiai score, from 0 to 1: how much a line belongs to the failing tests and not to the passing ones">
                    <input type="checkbox" bind:checked=shows_suspects />"Suspects"
                </label>
            </Show>
            <label title="What each line changed, as NExT shows it to a model"><input type="checkbox" bind:checked=shows_inline_trace />"Inline trace"</label>
        </div>
    }
}
