//! The middle pane's upper part: one view of the recording at a time, under what it is a run of.

use std::sync::Arc;

use blockwise_models::layout::VIEWS;
use blockwise_models::run::Run;
use blockwise_project::task::TaskKind;
use blockwise_recording::ending::Ending;
use blockwise_running::runner::Entry;
use blockwise_running::suite::TestResult;
use blockwise_sharing::bundle::View;
use leptos::prelude::*;

use super::{blocks, calls, compare, cost, graph, line, marks, table, why};
use crate::engine::Python;
use crate::extras;
use crate::state::cursor::Cursor;
use crate::state::layout::{Dialog, Layout};
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;
use crate::widgets::{TabList, TabPanel};

/// Only a program that draws has a tab for that.
pub fn absent_view(cursor: Cursor) -> Option<View> {
    cursor.run.read().as_ref().is_none_or(|run| !run.has_drawing()).then_some(View::Drawing)
}

#[component]
pub fn TraceViews() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let view = layout.view;
    let is_stale = move || cursor.is_stale();
    // A view that is not in sight costs nothing.
    let panel = move |tab: (View, &'static str)| {
        let is_open = Memo::new(move |_| view.get() == tab.0);
        view! { <TabPanel tab selected=view>{move || is_open.get().then(|| view! { <ViewContent view=tab.0 /> })}</TabPanel> }
    };
    view! {
        <div class="trace-views" class:stale=is_stale>
            <div class="bar"><TabList label="View" tabs=&VIEWS selected=view absent=Signal::derive(move || absent_view(cursor)) /><span class="spacer"></span><RunStatus /></div>
            {VIEWS.map(panel)}
        </div>
    }
}

/// Says so if a run is under way, or the one on show is out of date.
#[component]
pub fn RunStatus() -> impl IntoView {
    let python = expect_context::<Python>();
    let cursor = expect_context::<Cursor>();
    let runs = expect_context::<Runs>();
    let is_loading = is_loading(python, cursor);
    let is_fetching = Memo::new(move |_| python.loading.read().is_some());
    // The figure is kept from screen readers, which would read out every change.
    let word = move || {
        match is_fetching.get() {
        true => view! { "Loading Python… "<span aria-hidden="true">{move || format!("{:.0}%", 100.0 * python.loading.get().unwrap_or(1.0))}</span> }.into_any(),
        false => "Running".into_any(),
    }
    };
    let note = move || {
        match (runs.is_running.get() && !is_loading.get(), cursor.is_stale()) {
        _ if runs.is_going_inside.get() => Some(view! { <span class="aside working">"Stepping inside"</span> }.into_any()),
        (true, _) => Some(view! { <span class="aside working" hidden=move || !runs.is_lasting.get()>{word}</span> }.into_any()),
        (_, true) => {
            Some(view! { <span class="tag warning" title="The task has changed since this run">"Out of date"</span> }.into_any())
        }
        _ => None,
    }
    };
    view! { <span role="status">{note}</span> }
}

fn is_loading(python: Python, cursor: Cursor) -> Memo<bool> {
    Memo::new(move |_| python.loading.read().is_some() && cursor.run.read().is_none())
}

/// A view, or why there is nothing to show in it.
#[component]
pub fn ViewContent(view: View) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let python = expect_context::<Python>();
    let cursor = expect_context::<Cursor>();
    let runs = expect_context::<Runs>();
    let is_loading = is_loading(python, cursor);
    // It stays in place from run to run, since each key of a game is another.
    let is_drawing = Memo::new(move |_| {
        view == View::Drawing && absent_view(cursor).is_none() && runs.failure.read().is_none()
    });
    move || {
        if is_drawing.get() {
            return extras::view(|extras| (extras.drawing)());
        }
        match (runs.failure.get(), cursor.run.get()) {
        (Some(failure), _) => view! {
            <div class="empty" role="alert">
                <p>{failure.0}</p>
                <p>"Check your connection. Your code is safe."</p>
                <button on:click=move |_| runs.run()>"Try again"</button>
            </div>
        }.into_any(),
        _ if is_loading.get() => view! { <Loading /> }.into_any(),
        (_, None) => view! { <p class="empty">{move || if runs.is_running.get() { "Running…" } else { "Press Run to see the program block by block." }}</p> }.into_any(),
        (_, Some(run)) if !run.task.project.has_code() && workspace.task.read().kind != TaskKind::Repair => view! { <p class="empty">"There is no program yet. Press Repair, and the model writes one."</p> }.into_any(),
        (_, Some(run)) if !run.task.project.has_code() => view! { <p class="empty">"Paste some Python into the editor, then press Run."</p> }.into_any(),
        (_, Some(run)) if run.recording.steps().is_empty() => view! { <Caption run /><p class="empty">"Nothing ran, so there are no blocks to show."</p> }.into_any(),
        (_, Some(run)) => {
            let caption = (!matches!(view, View::Compare | View::Cost)).then(|| view! { <Caption run=Arc::clone(&run) /> });
            (caption, body(view, run)).into_any()
        }
    }
    }
}

fn body(view: View, run: Arc<Run>) -> AnyView {
    match view {
        View::Blocks => view! { <blocks::Blocks run /> }.into_any(),
        _ => extras::view(move |extras| (extras.view)(view, Arc::clone(&run))),
    }
}

pub fn other_view(view: View, run: Arc<Run>) -> AnyView {
    match view {
        View::Blocks => body(view, run),
        View::Graph => view! { <graph::GraphView run /> }.into_any(),
        View::Table => view! { <table::TableView run /> }.into_any(),
        View::Calls => view! { <calls::CallsView run /> }.into_any(),
        View::Why => view! { <why::WhyView run /> }.into_any(),
        View::Compare => view! { <compare::CompareView run=run.ordinary() /> }.into_any(),
        View::Line => view! { <line::LineView run /> }.into_any(),
        View::Cost => view! { <cost::CostView run /> }.into_any(),
        View::Drawing => view! { <p class="empty">"This run draws nothing."</p> }.into_any(),
    }
}

#[component]
fn Loading() -> impl IntoView {
    let python = expect_context::<Python>();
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
fn Caption(run: Arc<Run>) -> impl IntoView {
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let summary = match (&run.result, run.entry) {
        (TestResult::Passed, Entry::Script | Entry::Interactive) => "Ran to its end".to_owned(),
        _ => run.shortfall().iter().fold(run.result.summary(), |text, more| format!("{text}. {more}")),
    };
    let can_be_raised = matches!(run.recording.ending(), Ending::Limit(limit) if limit.is_raisable());
    let candidate = run.candidate_of_round.map(|round| view! {
        <p class="candidate-note">
            {format!("This is the model's version ({}), not the code in the editor. ", round.to_string().to_lowercase())}
            <button class="link" on:click=move |_| runs.run()>"Show mine"</button>
        </p>
    });
    let offers_inside = run.has_inner() && !expect_context::<Cursor>().is_predicting.get_untracked();
    let inside = offers_inside.then(|| view! {
        <label class="inside" title="Give comprehensions and lambdas steps of their own">
            <input type="checkbox" prop:checked=layout.steps_inside on:change=move |event| runs.set_steps_inside(event_target_checked(&event), 0) />
            "Step inside"
        </label>
    });
    view! {
        {candidate}
        <div class="caption">
            {marks::result_status(Some(&run.result))}
            <div>
                <p class="caption-title" class:mono=run.entry.test().is_some() title=run.title.clone()>{run.title.clone()}</p>
                <p class="caption-result" title=summary.clone()>
                    {summary.clone()}" "
                    {can_be_raised.then(|| view! { <button class="link" on:click=move |_| layout.open_dialog(Dialog::Limits)>"Raise the limit"</button> })}
                </p>
            </div>
            {inside}
        </div>
    }
}
