//! The Table view: the current call's variables, pass by pass or statement by statement.

mod plot;

use std::sync::Arc;

use blockwise_analysis::table::{self, LAST_TITLE, MOST_ROWS_COPIED, Table};
use blockwise_models::run::Run;
use blockwise_project::text::{clip_middle, one_line, thousands};
use blockwise_recording::Recording;
use blockwise_recording::log::FrameId;
use blockwise_recording::program::{ScopeId, ScopeKind, SiteId, Source};
use leptos::prelude::*;

use super::marks;
use crate::state::cursor::Cursor;
use crate::widgets::{CopyButton, EvenList, Glyph, Icon};

const ROW: u32 = 24;
const LONGEST_VALUE: usize = 28;
/// How many rows are looked at to choose the columns' widths.
const MEASURED_ROWS: usize = 12;

/// The cursor's call. From a test's own lines, that of the user's code which comes next, or came last.
fn frame_at(recording: &Recording, step: usize) -> FrameId {
    let is_code = |frame| recording.scope_of(frame).span.source == Source::Code;
    let here = recording.step(step).frame;
    let (before, after) = recording.activations().split_at(recording.activation_index(step));
    let mut calls = after.iter().chain(before.iter().rev()).map(|activation| activation.frame);
    let called =
        || calls.find(|&frame| is_code(frame) && recording.scope_of(frame).kind == ScopeKind::Function);
    Some(here)
        .filter(|&here| is_code(here) && !recording.variable_names(here).is_empty())
        .or_else(called)
        .unwrap_or(here)
}

#[component]
pub fn TableView(run: Arc<Run>) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let run = StoredValue::new(run);
    let frame = Memo::new(move |_| run.with_value(|run| frame_at(&run.recording, cursor.step_in(run))));
    let scope = move || run.read_value().recording.scope_id(frame.get());
    let loops = Memo::new(move |_| table::loops_of(&run.read_value().recording, frame.get()));
    // The loop whose passes are the rows, or None for statements, as chosen for one function.
    let chosen = RwSignal::new(None::<(ScopeId, Option<SiteId>)>);
    let header = Memo::new(move |_| match chosen.get() {
        Some((chosen_for, header))
            if chosen_for == scope() && header.is_none_or(|header| loops.read().contains(&header)) =>
        {
            header
        }
        _ => loops.read().first().copied(),
    });
    let table = Memo::new_with_compare(
        move |_| Arc::new(Table::new(&run.read_value().recording, frame.get(), header.get())),
        |_, _| true,
    );
    let option = move |site: SiteId| {
        let text = run.with_value(|run| {
            one_line(run.recording.program().text(run.recording.program().site(site).span))
        });
        view! { <option value=site prop:selected=move || header.get() == Some(site)>{format!("Each pass of {}", clip_middle(text.trim_end_matches(':'), 36))}</option> }
    };
    let copied = move |write: fn(&Table, &Recording) -> String| {
        Signal::derive(move || write(&table.read(), &run.read_value().recording))
    };
    let plotted = RwSignal::new(None::<String>);
    view! {
        <div class="tools">
            {move || run.with_value(|run| marks::file_tag(run.recording.program(), run.recording.scope_of(frame.get()).span))}
            <select aria-label="Rows" on:change=move |event| chosen.set(Some((untrack(scope), event_target_value(&event).parse().ok())))>
                {move || loops.get().into_iter().map(option).collect_view()}
                <option value="" prop:selected=move || header.get().is_none()>"Each statement"</option>
            </select>
            <span class="spacer"></span>
            <CopyButton label="Copy Markdown" text=copied(Table::markdown) small=true />
            <CopyButton label="Copy CSV" text=copied(Table::csv) small=true />
        </div>
        <Show when=move || { table.read().row_count() > MOST_ROWS_COPIED }>
            <p class="aside table-note">{move || format!("{} rows. A copy has the first {}.", thousands(table.read().row_count()), thousands(MOST_ROWS_COPIED))}</p>
        </Show>
        {move || view! { <Grid run table=table.get() plotted /> }}
    }
}

#[component]
fn Grid(run: StoredValue<Arc<Run>>, table: Arc<Table>, plotted: RwSignal<Option<String>>) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let recording = &run.get_value().recording;
    let mut widths: Vec<usize> = [table.first_title().len()]
        .into_iter()
        .chain(table.columns.iter().map(|name| name.len() + 3))
        .chain([LAST_TITLE.len()])
        .collect();
    for row in table.sample(MEASURED_ROWS).chain(0..table.row_count().min(MEASURED_ROWS)) {
        let values = table.cells(recording, row, LONGEST_VALUE).into_iter().map(|cell| cell.text);
        let texts =
            [table.heading(recording, row)].into_iter().chain(values).chain([table.remark(recording, row)]);
        widths
            .iter_mut()
            .zip(texts)
            .for_each(|(width, text)| *width = text.chars().count().min(LONGEST_VALUE + 6).max(*width));
    }
    let tracks: Vec<String> = widths.iter().map(|width| format!("calc({width}ch + 17px)")).collect();
    let style = format!(
        "--columns: {}; --width: calc({}ch + {}px)",
        tracks.join(" "),
        widths.iter().sum::<usize>(),
        17 * widths.len() + 14
    );
    let title = |(column, name): (usize, &String)| {
        let (column_name, label) = (StoredValue::new(name.clone()), format!("Plot {name}"));
        let is_plotted = move || plotted.get() == Some(column_name.get_value());
        let toggle = move |_| plotted.set((!untrack(is_plotted)).then(|| column_name.get_value()));
        let button = (table.numbers(recording, column, MEASURED_ROWS).len() > 1).then(|| view! {
            <button class="icon-button" aria-label=label.clone() title=label.clone() aria-pressed=move || is_plotted().to_string() on:click=toggle><Icon glyph=Glyph::Plot /></button>
        });
        view! { <span>{name.clone()}{button}</span> }
    };
    let titles = table.columns.iter().enumerate().map(title).collect_view();
    let (first_title, count, table) =
        (table.first_title(), table.row_count(), StoredValue::new(Arc::clone(&table)));
    let current = Memo::new(move |_| table.read_value().row_at(cursor.step_in(&run.read_value())));
    let row = move |index: usize| {
        let (run, table) = (run.get_value(), table.get_value());
        let cell = |cell: table::Cell| view! { <span title=cell.text.clone()>{if cell.changed { view! { <mark>{cell.text.clone()}</mark> }.into_any() } else { cell.text.clone().into_any() }}</span> };
        let (heading, remark, step) =
            (table.heading(&run.recording, index), table.remark(&run.recording, index), table.step_of(index));
        view! {
            <div role="listitem" class="table-row" aria-current=move || (current.get() == index).then_some("step") on:click=move |_| cursor.go_to(step)>
                <span title=heading.clone()>{heading.clone()}</span>
                {table.cells(&run.recording, index, LONGEST_VALUE).into_iter().map(cell).collect_view()}
                <span title=remark.clone()>{remark.clone()}</span>
            </div>
        }
    };
    let plot = move || {
        let column =
            table.read_value().columns.iter().position(|name| plotted.read().as_ref() == Some(name))?;
        Some(view! { <plot::Plot run table column current /> })
    };
    view! {
        <div class="trace-table" style=style>
            <div class="table-row titles"><span>{first_title}</span>{titles}<span>{LAST_TITLE}</span></div>
            <EvenList label="Rows of the table" height=ROW count=Signal::stored(count) current row />
        </div>
        {plot}
    }
}
