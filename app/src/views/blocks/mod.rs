//! The Blocks view: every block that ran, with the values before it and what it changed.

mod layout;
mod row;

use std::sync::Arc;

use blockwise_core::ending::Ending;
use blockwise_core::reply::verdicts::Verdict;
use blockwise_core::runner::Entry;
use blockwise_core::suite::TestResult;
use blockwise_core::task::TaskKind;
use blockwise_core::transcript::Round;
use leptos::prelude::*;

use super::marks;
use crate::state::State;
use crate::state::runs::Shown;
use crate::widgets::{TabList, TabPanel, VirtualList};

const VIEWS: [((), &str); 1] = [((), "Blocks")];

#[component]
pub fn Blocks() -> impl IntoView {
    let state = State::get();
    let (runs, view) = (state.runs, RwSignal::new(()));
    let is_loading = Memo::new(move |_| state.python.loading.read().is_some() && runs.shown.read().is_none());
    let content = move || {
        match (runs.failure.get(), runs.shown.get()) {
        (Some(failure), _) => view! {
            <div class="empty" role="alert">
                <p>{failure.0}</p>
                <p>"Check your connection. Your code is safe."</p>
                <button on:click=move |_| state.run()>"Try again"</button>
            </div>
        }.into_any(),
        _ if is_loading.get() => view! { <Loading /> }.into_any(),
        (_, None) => view! { <p class="empty">{move || if runs.is_running.get() { "Running…" } else { "Press Run to see the program block by block." }}</p> }.into_any(),
        (_, Some(shown)) if shown.task.code.trim().is_empty() && state.workspace.task.read().kind != TaskKind::Repair => view! { <p class="empty">"There is no program yet. Press Repair, and the model writes one."</p> }.into_any(),
        (_, Some(shown)) if shown.task.code.trim().is_empty() => view! { <p class="empty">"Paste some Python into the editor, then press Run."</p> }.into_any(),
        (_, Some(shown)) if shown.recording.steps().is_empty() => view! { <Caption shown /><p class="empty">"Nothing ran, so there are no blocks to show."</p> }.into_any(),
        (_, Some(shown)) => view! { <Caption shown=Arc::clone(&shown) /><List shown /> }.into_any(),
    }
    };
    let is_stale = move || {
        !runs.is_current.get()
            && runs.shown.read().as_ref().is_some_and(|shown| shown.candidate_of_round.is_none())
    };
    let note = move || match (runs.is_running.get() && !is_loading.get(), is_stale()) {
        (true, _) => Some(view! { <span class="aside working">"Running"</span> }.into_any()),
        (_, true) => {
            Some(view! { <span class="tag warning">"Out of date: the task has changed"</span> }.into_any())
        }
        _ => None,
    };
    view! {
        <div class="trace-views" class:stale=is_stale>
            <div class="bar"><TabList label="View" tabs=&VIEWS selected=view /><span class="spacer"></span><span role="status">{note}</span></div>
            <TabPanel tab=VIEWS[0] selected=view>{content}</TabPanel>
        </div>
    }
}

#[component]
fn Loading() -> impl IntoView {
    let python = State::get().python;
    let fraction = move || python.loading.get().unwrap_or(1.0);
    view! {
        <div class="empty">
            <p>{move || if fraction() < 1.0 { format!("Loading Python… {:.0}%", 100.0 * fraction()) } else { "Starting Python…".to_owned() }}</p>
            <progress aria-label="Loading Python" value=fraction></progress>
            <p>"You can edit meanwhile."</p>
        </div>
    }
}

/// What the recording is a run of, and how that ended.
#[component]
fn Caption(shown: Arc<Shown>) -> impl IntoView {
    let state = State::get();
    let summary = match (&shown.result, shown.entry) {
        (TestResult::Passed, Entry::Script | Entry::Interactive) => "Ran to its end".to_owned(),
        (result, _) => result.summary(),
    };
    let can_be_raised = matches!(shown.recording.ending(), Ending::Limit(limit) if limit.is_raisable());
    let candidate = shown.candidate_of_round.map(|round| view! {
        <p class="candidate-note">
            {format!("This is the model's version from {}, not the code in the editor. ", round.to_string().to_lowercase())}
            <button class="link" on:click=move |_| state.run()>"Show mine"</button>
        </p>
    });
    view! {
        {candidate}
        <div class="caption">
            {marks::result_status(Some(&shown.result))}
            <div>
                <p class="caption-title" class:mono=matches!(shown.entry, Entry::Test(_)) title=shown.title.clone()>{shown.title.clone()}</p>
                <p class="caption-result" title=summary.clone()>
                    {summary.clone()}" "
                    {can_be_raised.then(|| view! { <button class="link" on:click=move |_| state.dialog.set(Some(crate::state::Dialog::Limits))>"Raise the limit"</button> })}
                </p>
            </div>
        </div>
    }
}

#[component]
fn List(shown: Arc<Shown>) -> impl IntoView {
    let state = State::get();
    let (runs, shown, width) = (state.runs, StoredValue::new(shown), RwSignal::new(500.0));
    let columns = Memo::new(move |_| layout::columns(width.get()));
    let verdicts = Memo::new(move |_| {
        let (task, transcript) = (state.repair.task.read(), state.repair.transcript.read());
        let shown = shown.read_value();
        let is_about_this = |round: &&Round| {
            let is_same_entry = round.entry == shown.entry
                || (round.entry, shown.entry) == (Entry::Script, Entry::Interactive);
            let is_same_task = || {
                task.as_ref().is_some_and(|task| {
                    crate::state::runs::runs_alike(&task.with_code(round.code.clone()), &shown.task)
                })
            };
            is_same_entry && round.blocks.iter().any(|block| block.verdict.is_some()) && is_same_task()
        };
        let blocks = transcript.rounds.iter().rfind(is_about_this).map_or(&[][..], |round| &round.blocks);
        let recorded = blocks.iter().filter(|block| block.step < shown.recording.steps().len());
        let mut verdicts: Vec<(usize, Verdict)> = recorded
            .filter_map(|block| Some((shown.recording.row_of(block.step), block.verdict.clone()?)))
            .collect();
        // A row shows its first verdict, and judged line by line it has several.
        verdicts.sort_by_key(|(_, verdict)| verdict.correct != Some(false));
        verdicts
    });
    let judged = Memo::new(move |_| verdicts.read().iter().map(|(row, _)| *row).collect::<Vec<_>>());
    let tops = Memo::new_with_compare(
        move |_| Arc::new(layout::tops(&shown.read_value().recording, columns.get(), &judged.read())),
        |_, _| true,
    );
    let cursor = move || runs.cursor.get().min(shown.read_value().recording.steps().len() - 1);
    let current = Memo::new(move |_| shown.read_value().recording.row_of(cursor()));
    // A block may be taller than the pane, so it is the cursor's line in it that is kept in sight.
    let focus = Signal::derive(move || {
        let (shown, tops, row) = (shown.read_value(), tops.read(), current.get());
        let own = &shown.recording.rows()[row];
        let earlier = shown.recording.row_steps(own).take_while(|&step| step < cursor()).count() as u32;
        let top = tops[row] + (tops[row + 1] - tops[row]) * earlier / (own.statements + 1);
        (top, tops[row + 1].min(top + 5 * layout::LINE))
    });
    let row = move |index: usize| {
        let verdict = Memo::new(move |_| {
            verdicts.read().iter().find(|(row, _)| *row == index).map(|(_, verdict)| verdict.clone())
        });
        let height = Memo::new(move |_| tops.with(|tops| tops[index + 1] - tops[index]));
        move || {
            let shown = shown.get_value();
            let view = row::RowView {
                recording: &shown.recording,
                row: &shown.recording.rows()[index],
                columns: columns.get(),
                runs,
            };
            view.render(Signal::derive(move || current.get() == index), height.get(), verdict.read().as_ref())
        }
    };
    view! { <VirtualList label="Executed blocks" tops focus width row /> }
}
