//! The tests: each with its result, and the text that they are written in.

use blockwise_recording::program::Source;
use blockwise_running::runner::Entry;
use blockwise_running::suite::{TestCase, TestResult};
use leptos::prelude::*;

use super::source::SourceEditor;
use crate::state::State;
use crate::state::runs::runs_alike;
use crate::views::marks;
use crate::widgets::{Glyph, IconButton};

#[component]
pub fn Score() -> impl IntoView {
    let tested = State::get().runs.tested;
    move || {
        let tested = tested.read();
        let (all, passed) =
            (tested.suite.tests.len(), tested.results.iter().filter(|result| result.is_ok()).count());
        let tone = match (passed == all, passed < tested.results.len()) {
            (true, _) => "tag passed",
            (_, true) => "tag failed",
            _ => "tag",
        };
        (all > 0).then(|| view! { <span class=tone role="status">{format!("{passed} of {all} pass")}</span> })
    }
}

#[component]
pub fn Tests() -> impl IntoView {
    let state = State::get();
    let (workspace, runs) = (state.workspace, state.runs);
    let tests = Memo::new(move |_| runs.tested.read().suite.tests.clone());
    let is_current = Memo::new(move |_| runs_alike(&runs.tested.read().task, &workspace.task.read()));
    let rows = move || {
        tests
            .get()
            .into_iter()
            .enumerate()
            .map(|(index, test)| view! { <TestRow index test is_current /> })
            .collect_view()
    };
    let has_doctests = move || workspace.task.read().code.contains(">>>");
    let set_doctests = move |event| {
        workspace.edit(|task| task.skip_doctests = !event_target_checked(&event));
        state.run();
    };
    view! {
        <div class="scrolls tests">
            <ul aria-label="Results" class:stale=move || !is_current.get()>{rows}</ul>
            <Show when=move || !tests.read().is_empty()>
                <p class="test-options">
                    <button class="link" on:click=move |_| state.inspect(workspace.task.get_untracked(), Entry::Interactive, None, None)>
                        "Trace the whole program as a script"
                    </button>
                </p>
            </Show>
            <Show when=has_doctests>
                <label class="test-options">
                    <input type="checkbox" prop:checked=move || !workspace.task.read().skip_doctests on:change=set_doctests />
                    "Count the examples in docstrings as tests"
                </label>
            </Show>
            <SourceEditor source=Source::Tests label="Tests" hint="Write asserts, pytest functions or unittest classes here." />
        </div>
    }
}

#[component]
fn TestRow(index: usize, test: TestCase, is_current: Memo<bool>) -> impl IntoView {
    let state = State::get();
    let runs = state.runs;
    let result = Memo::new(move |_| runs.tested.read().results.get(index).cloned());
    let is_shown = move || {
        runs.shown
            .read()
            .as_ref()
            .is_some_and(|shown| shown.entry == Entry::Test(index) && shown.candidate_of_round.is_none())
    };
    let detail = move || {
        let text = match result.get()? {
            TestResult::Passed => return None,
            TestResult::Wrong(wrong) => {
                view! { "expected " <code>{wrong.expected}</code> ", got " <code>{wrong.actual}</code> }
                    .into_any()
            }
            other => other.summary().into_any(),
        };
        Some(view! { <span class="test-detail">{text}</span> })
    };
    let (name, is_hidden) = (test.name.clone(), test.hidden);
    let (glyph, label) = if is_hidden {
        (Glyph::EyeShut, "Let the model see this test")
    } else {
        (Glyph::Eye, "Hide this test from the model")
    };
    let toggle = move |_| {
        state.workspace.edit(|task| *task = test.toggle_hidden(task));
        state.run();
    };
    view! {
        <li class="test" class:selected=is_shown>
            <button class="test-button" aria-pressed=move || is_shown().to_string() on:click=move |_| state.inspect(runs.tested.read_untracked().task.clone(), Entry::Test(index), None, None)>
                {move || marks::result_status(result.read().as_ref())}
                <span class="test-text"><span class="test-name" title=name.clone()>{name.clone()}</span>{detail}</span>
                {is_hidden.then(|| view! { <span class="tag">"hidden"</span> })}
            </button>
            <IconButton glyph label attr:disabled=move || !is_current.get() on:click=toggle />
        </li>
    }
}
