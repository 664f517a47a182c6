//! The tests: each with its result, and the text that they are written in.

use blockwise_models::results::Results;
use blockwise_models::run::{RunRequest, runs_alike};
use blockwise_project::project::FileKind;
use blockwise_running::runner::Entry;
use blockwise_running::suite::{TestCase, TestKind, TestResult};
use leptos::html;
use leptos::prelude::*;

use super::source::TestsEditor;
use crate::state::cursor::Cursor;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;
use crate::views::findings::FindingList;
use crate::views::marks;
use crate::widgets::{Glyph, IconButton, zoom_of};

#[component]
pub fn Score() -> impl IntoView {
    let runs = expect_context::<Runs>();
    move || {
        let report = &runs.results.read().report;
        let is_waiting = |result: &TestResult| *result == TestResult::NotRun(String::new());
        let tone = match report.failure() {
            Some(failure) if !is_waiting(failure) => "tag failed",
            None if report.results.contains(&TestResult::Passed) => "tag passed",
            _ => "tag",
        };
        (!report.suite.tests.is_empty())
            .then(|| view! { <span class=tone role="status">{report.tally()}</span> })
    }
}

#[component]
pub fn Tests() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let runs = expect_context::<Runs>();

    // Two tasks may differ only in whether a test is veiled.
    let tests = Memo::new(move |_| {
        let Results { report, task, .. } = &*runs.results.read();
        Vec::from_iter(report.suite.tests.iter().map(|test| (test.clone(), test.is_veiled(task))))
    });
    let is_current = Memo::new(move |_| runs_alike(&runs.results.read().task, &workspace.task.read()));
    let rows = move || {
        tests
            .get()
            .into_iter()
            .enumerate()
            .map(|(index, (test, is_veiled))| view! { <TestRow index test is_veiled is_current /> })
            .collect_view()
    };
    let has_doctests = move || {
        workspace
            .task
            .read()
            .project
            .files()
            .any(|file| file.kind != FileKind::Data && file.text.contains(">>>"))
    };
    let set_doctests = move |event| {
        workspace.edit(|task| task.skip_doctests = !event_target_checked(&event));
        runs.run();
    };
    view! {
        <div class="scrolls tests">
            <ul aria-label="Results" class:stale=move || !is_current.get()>{rows}</ul>
            <Show when=move || !tests.read().is_empty()>
                <p class="test-options">
                    <button class="link" on:click=move |_| runs.inspect_script()>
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
            <TestsEditor />
        </div>
    }
}

#[component]
fn TestRow(index: usize, test: TestCase, is_veiled: bool, is_current: Memo<bool>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let runs = expect_context::<Runs>();

    let result = Memo::new(move |_| runs.results.read().report.results.get(index).cloned());
    let order_effect = Memo::new(move |_| runs.results.read().order_effect(index));
    let is_shown = move || {
        cursor
            .run
            .read()
            .as_ref()
            .is_some_and(|run| run.entry.test() == Some(index) && run.candidate_of_round.is_none())
    };
    let shown_result = Memo::new(move |_| {
        runs.results.with(|results| results.report.shown_result(&results.task, index).cloned())
    });
    let own = StoredValue::new(test.clone());
    let secret_failure = move |result: TestResult| match (
        is_veiled,
        own.read_value().fails_by_itself(&result),
    ) {
        (true, _) => "Your program fails it. Try other inputs of your own.",
        (_, true) => {
            "It fails only after a hidden test. Does your program keep something between calls, or change its arguments?"
        }
        (_, false) => "Your program fails in the hidden code around it. Try other inputs of your own.",
    };
    let detail = move || {
        let text = match shown_result.get() {
            None => result.get().map(secret_failure)?.into_any(),
            Some(TestResult::Passed) => return None,
            Some(TestResult::Wrong(wrong)) => {
                view! { "expected " <code>{wrong.expected}</code> ", got " <code>{wrong.actual}</code> }
                    .into_any()
            }
            Some(other) => other.summary().into_any(),
        };
        Some(view! { <span class="test-detail">{text}</span> })
    };
    let order = move || {
        order_effect.get().map(|effect| view! { <span class="test-detail order">{effect.sentence()}</span> })
    };
    let name = test.shown_name(&runs.results.read_untracked().task).to_owned();
    let (is_hidden, can_be_hidden) = (test.hidden, !is_veiled && !matches!(test.kind, TestKind::File(_)));
    let (glyph, label) = if is_hidden {
        (Glyph::EyeShut, "Let the model see this test")
    } else {
        (Glyph::Eye, "Hide this test from the model")
    };
    let inspect = move |_| {
        let task = runs.results.read_untracked().task.clone();
        runs.inspect(RunRequest::new(task, Entry::Test(index)), None);
    };
    let toggle = move |_| {
        workspace.edit(|task| *task = test.toggle_hidden(task));
        runs.run();
    };
    let row = NodeRef::<html::Li>::new();
    // Not while the tests are being typed, in the same scroller.
    let bring_into_sight = move || {
        let row = row.try_get_untracked()??;
        let list = row.closest(".scrolls:not(:focus-within)").ok()??;
        let (own, all) = (row.get_bounding_client_rect(), list.get_bounding_client_rect());
        let overhang = (own.bottom() - all.bottom()).max(0.0).min(own.top() - all.top());
        list.scroll_by_with_x_and_y(0.0, overhang / zoom_of(&list));
        Some(())
    };
    Effect::new(move || {
        if is_shown() {
            request_animation_frame(move || _ = bring_into_sight());
        }
    });
    view! {
        <li class="test" class:selected=is_shown node_ref=row>
            <button class="test-button" disabled=is_veiled aria-pressed=move || is_shown().to_string() on:click=inspect>
                {move || marks::result_status(result.read().as_ref())}
                <span class="test-text"><span class="test-name" title=name.clone()>{name.clone()}</span>{detail}{order}</span>
                {is_hidden.then(|| view! { <span class="tag">"hidden"</span> })}
            </button>
            <IconButton glyph label attr:disabled=move || !(can_be_hidden && is_current.get()) on:click=toggle />
            <Show when=is_shown><FindingList /></Show>
        </li>
    }
}
