//! What the run printed, as a terminal would show it. Text that is still to come at the cursor is dimmed.

use std::sync::Arc;

use blockwise_models::layout::TaskTab;
use blockwise_models::run::Run;
use blockwise_models::run::add_input;
use blockwise_project::text::{clip_middle, count};
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Stream;
use blockwise_running::runner::Entry;
use leptos::html;
use leptos::prelude::*;

use crate::state::address;
use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;
use crate::widgets::scroll_to_end;

/// A flood of output is shown a page at a time, around the cursor.
const PAGE: usize = 500;
const LONGEST_PIECE: usize = 20_000;
/// What Ctrl+D types. In a task's input, it marks the end.
const END_OF_INPUT: &str = "\u{4}";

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
        Some(run) => view! { <Terminal run /> }.into_any(),
        None => view! { <p class="empty">"What the program prints shows here."</p> }.into_any(),
    };
    view! { <div class="scrolls" tabindex="0" node_ref=scroller>{content}<super::written::WrittenFiles /></div> }
}

#[component]
fn Terminal(run: Arc<Run>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let runs = expect_context::<Runs>();

    // Typed answers join the task's input, so that a link reproduces them, and the next run would not ask.
    let was_typed_to = run.entry == Entry::Interactive
        && run.recording.outputs().iter().any(|output| output.stream == Stream::Stdin);
    let clear_input = move || {
        workspace.edit_undoably("Cleared the input.".to_owned(), |project| project.stdin.clear());
        runs.inspect_script();
    };
    let start_over = (was_typed_to && *run.recording.ending() != Ending::NeedsInput).then(|| {
        view! { <p class="start-over"><button class="link" on:click=move |_| clear_input()>"Clear the input and answer again"</button></p> }
    });
    let ending = match run.recording.ending() {
        Ending::Finished if run.recording.outputs().is_empty() => {
            view! { <span class="aside">"The run printed nothing."</span> }.into_any()
        }
        Ending::Finished => ().into_any(),
        Ending::NeedsInput => view! { <InputLine /> }.into_any(),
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
    view! { <div class="terminal">{pieces}{ending}</div>{start_over} }
}

#[component]
fn InputLine() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let runs = expect_context::<Runs>();
    let (line, field) = (RwSignal::new(String::new()), NodeRef::<html::Input>::new());
    // In an iframe that the reader has not come to yet, this would scroll the page around it.
    if !address::is_embedded() || document().has_focus() == Ok(true) {
        field.on_load(|field| request_animation_frame(move || _ = field.focus()));
    }
    // The program is given the line by being run again with it.
    let answer = move |line: &str| {
        workspace.edit(|task| add_input(&mut task.project.stdin, line));
        runs.inspect_script();
    };
    let send = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        answer(&format!("{}\n", line.get_untracked()));
    };
    view! {
        <form class="prompt" on:submit=send>
            <input aria-label="The program is waiting for a line" placeholder="Type a line, then Enter" autocomplete="off" node_ref=field bind:value=line />
            <button type="button" class="small" on:click=move |_| answer(END_OF_INPUT)>"No more input"</button>
        </form>
    }
}
