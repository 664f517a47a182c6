//! One numeric column of the table, against its rows.

use std::sync::Arc;

use blockwise_analysis::table::Table;
use blockwise_models::run::Run;
use leptos::prelude::*;

use crate::state::cursor::Cursor;

const MOST_POINTS: usize = 400;
/// With more points than this, they are not marked.
const MOST_DOTS: usize = 60;

fn short(number: f64) -> String {
    match number.abs() {
        size if size != 0.0 && !(1e-3..1e9).contains(&size) => format!("{number:.2e}"),
        _ => ((number * 1000.0).round() / 1000.0).to_string(),
    }
}

#[component]
pub fn Plot(
    run: StoredValue<Arc<Run>>,
    table: StoredValue<Arc<Table>>,
    column: usize,
    current: Memo<usize>,
) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let plotted = table.get_value();
    let numbers = plotted.numbers(&run.read_value().recording, column, MOST_POINTS);
    let (least, most) = numbers
        .iter()
        .fold((f64::MAX, f64::MIN), |(least, most), (_, number)| (least.min(*number), most.max(*number)));
    let last_row = (plotted.row_count() - 1).max(1) as f64;
    let across = move |row: usize| 100.0 * row as f64 / last_row;
    let down = |number: f64| {
        if most > least { 100.0 * (most / 2.0 - number / 2.0) / (most / 2.0 - least / 2.0) } else { 50.0 }
    };
    let points: Vec<String> =
        numbers.iter().map(|&(row, number)| format!("{:.2},{:.2}", across(row), down(number))).collect();
    // A line of no length with a round cap stays round when the drawing is stretched.
    let dots: String =
        points.iter().filter(|_| points.len() <= MOST_DOTS).map(|point| format!("M{point}h0")).collect();
    let go = move |event: leptos::ev::MouseEvent| {
        let area = event_target::<web_sys::Element>(&event).get_bounding_client_rect();
        let row = ((f64::from(event.client_x()) - area.left()) / area.width() * last_row).round() as usize;
        cursor.go_to(table.with_value(|plotted| plotted.step_of(row.min(plotted.row_count() - 1))));
    };
    let sampled =
        (plotted.row_count() > MOST_POINTS).then(|| format!(" at {MOST_POINTS} evenly spread rows"));
    (!numbers.is_empty()).then(|| view! {
        <figure class="plot">
            <figcaption><code>{plotted.columns[column].clone()}</code>{sampled}</figcaption>
            <span class="aside">{short(most)}</span>
            <svg role="img" aria-label=format!("{}, from {} to {}", plotted.columns[column], short(least), short(most)) viewBox="0 0 100 100" preserveAspectRatio="none" on:click=go>
                <path class="cursor" d=move || format!("M{} 0v100", across(current.get())) />
                <polyline points=points.join(" ") />
                <path class="dots" d=dots />
            </svg>
            <span class="aside">{short(least)}</span>
        </figure>
    })
}
