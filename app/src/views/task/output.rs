//! What the run printed, as a terminal would show it. Text that is still to come at the cursor is dimmed.

use std::sync::Arc;

use blockwise_models::layout::TaskTab;
use blockwise_models::run::Run;
use blockwise_project::text::{clip_middle, count};
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Stream;
use blockwise_running::runner::Entry;
use leptos::html;
use leptos::prelude::*;

use super::prompt::Prompt;
use crate::state::cursor::Cursor;
use crate::state::fresh;
use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;
use crate::widgets::scroll_to_end;

/// A flood of output is shown a page at a time, around the cursor.
const PAGE: usize = 500;
const LONGEST_PIECE: usize = 20_000;

#[component]
pub fn Output() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let scroller = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let is_at_end = cursor.position().is_none_or(|(run, step)| {
            run.recording.outputs().last().is_none_or(|last| last.time as usize <= step + 1)
        });
        if layout.task_tab.get() == TaskTab::Output && is_at_end {
            scroll_to_end(scroller);
        }
    });
    let content = move || match cursor.run.get() {
        Some(run) => view! { <Printed run /> }.into_any(),
        None => view! { <span class="aside">"What the program prints shows here."</span> }.into_any(),
    };
    let remarks = move || {
        let run = cursor.run.get()?;
        Some(
            run.task
                .project
                .remarks_on_simulation()
                .map(|remark| view! { <p class="aside">{remark}</p> })
                .collect_view(),
        )
    };
    view! {
        <div class="scrolls" tabindex="0" node_ref=scroller>
            <div class="simulated">{remarks}</div>
            <div class="terminal">{content}<Prompt /></div>
            <StartOver />
            <super::written::WrittenFiles />
        </div>
    }
}

/// Typed answers join the task's input, so that a link reproduces them, and the next run would not ask.
#[component]
fn StartOver() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let runs = expect_context::<Runs>();
    let start = move |is_new_game: bool| {
        let news = if is_new_game { "Started a new game." } else { "Cleared the input." };
        workspace.edit_undoably(news.to_owned(), |project| {
            (project.stdin, project.ends_input) = Default::default();
            project.seed = if is_new_game { fresh::seed() } else { project.seed };
        });
        runs.inspect_script();
    };
    move || {
        let run = cursor
            .run
            .get()
            .filter(|run| run.entry == Entry::Interactive && *run.recording.ending() != Ending::NeedsInput)?;
        let was_typed_to = run.task.project.ends_input
            || run.recording.outputs().iter().any(|output| output.stream == Stream::Stdin);
        let by_chance = run.task.project.draws_on_chance().then_some(if was_typed_to {
            "New game"
        } else {
            "Run with other random numbers"
        });
        (was_typed_to || by_chance.is_some()).then(|| view! {
            <p class="start-over">
                {by_chance.map(|label| view! { <button class="link" on:click=move |_| start(true)>{label}</button> })}
                {was_typed_to.then(|| view! { <button class="link" on:click=move |_| start(false)>"Clear the input and answer again"</button> })}
            </p>
        })
    }
}

#[component]
fn Printed(run: Arc<Run>) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let ending = match run.recording.ending() {
        Ending::Finished | Ending::NeedsEvent { .. } if run.recording.outputs().is_empty() => {
            view! { <span class="aside">"The run printed nothing."</span> }.into_any()
        }
        Ending::Finished | Ending::NeedsInput | Ending::NeedsEvent { .. } => ().into_any(),
        Ending::Raised(error) if error.unavailable.is_none() => {
            view! { <span class="ending failed">{clip_middle(&error.traceback(), LONGEST_PIECE)}</span> }
                .into_any()
        }
        _ => view! { <span class="ending warning">{run.result.summary()}</span> }.into_any(),
    };
    let run = StoredValue::new(run);
    let page = Memo::new(move |_| {
        let run = run.read_value();
        let outputs = run.recording.outputs();
        let start = (outputs.partition_point(|output| output.time as usize <= cursor.step.get()) / PAGE)
            .saturating_sub(1)
            * PAGE;
        (start, (start + 2 * PAGE).min(outputs.len()), outputs.len())
    });
    let pieces = move || {
        let (run, (start, end, all)) = (run.get_value(), page.get());
        let pieces = run.recording.outputs()[start..end].iter().map(|output| {
            let (step, time) = (output.step as usize, output.time as usize);
            let class = match output.stream {
                Stream::Stdout => "piece",
                Stream::Stderr => "piece failed",
                Stream::Stdin => "piece typed",
            };
            let text = clip_middle(run.recording.output_text(output), LONGEST_PIECE);
            view! { <span class=move || format!("{class}{}", if time > cursor.step.get() + 1 { " future" } else { "" }) on:click=move |_| cursor.go_to(step)>{text}</span> }
        });
        let elided = |pieces: usize, side: &str| {
            (pieces > 0).then(|| view! { <span class="ending aside">{format!("{} {side}: move along the timeline to see more.", count(pieces, "write"))}</span> })
        };
        (elided(start, "before these"), pieces.collect_view(), elided(all - end, "after these"))
    };
    (pieces, ending)
}
