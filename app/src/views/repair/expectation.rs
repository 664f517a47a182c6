//! Asks what a program with no tests should have printed or returned.

use blockwise_models::expectation;
use blockwise_models::layout::TaskTab;
use blockwise_project::task::Task;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;

#[component]
pub fn Expectation() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let adopt = move |task: Task| {
        layout.task_tab.set(TaskTab::Tests);
        runs.edit_and_run(|old| *old = task);
    };
    move || {
        let run = cursor.ordinary_run()?;
        if !run.suite.tests.is_empty() {
            return Some(view! { <p class="aside">"Your answer is now a test. If it fails, ask for a hint or a repair."</p> }.into_any());
        }
        let (output, call) =
            (RwSignal::new(run.recording.stdout()), expectation::likely_call(&run.recording));
        let expect_output = move |event: SubmitEvent| {
            event.prevent_default();
            let mut task = workspace.task.get_untracked();
            expectation::expect_output(&mut task, &output.read_untracked());
            adopt(task);
        };
        let printed = run.recording.stdout();
        let of_output = (call.is_none() || !printed.is_empty()).then(|| view! {
            <form class="doubt" on:submit=expect_output>
                <label class="stacked">"What should it have printed?"<textarea class="mono" rows="3" spellcheck="false" bind:value=output></textarea></label>
                <p><button class="small" disabled=move || *output.read() == printed>"Make this output a test"</button></p>
            </form>
        });
        let of_call = call.map(|call| {
            let (call, value, problem) = (RwSignal::new(call), RwSignal::new(String::new()), RwSignal::new(None));
            let expect_result = move |event: SubmitEvent| {
                event.prevent_default();
                let mut task = workspace.task.get_untracked();
                match expectation::expect_result(&mut task, &call.read_untracked(), &value.read_untracked()) {
                    Ok(()) => adopt(task),
                    Err(reason) => problem.set(Some(reason)),
                }
            };
            view! {
                <form class="doubt" on:submit=expect_result>
                    <label class="stacked">"Which call is wrong?"<input class="mono" spellcheck="false" bind:value=call /></label>
                    <label class="stacked">"What should it have returned?"<input class="mono" spellcheck="false" bind:value=value /></label>
                    {move || problem.get().map(|reason| view! { <p class="warning-text" role="alert">{reason}</p> })}
                    <p><button class="small" disabled=move || value.read().trim().is_empty()>"Make this result a test"</button></p>
                </form>
            }
        });
        Some((of_output, of_call).into_any())
    }
}
