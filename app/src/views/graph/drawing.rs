//! A laid-out graph as SVG. Stepping changes only its marks and the box of values.

use std::sync::Arc;

use blockwise_analysis::drawing::graph::{Edge, GUTTER, Graph, LINE, Node, NodeLine, PADDING};
use blockwise_analysis::drawing::{Rect, clip, rounded_path};
use blockwise_analysis::flow::Passage;
use blockwise_analysis::steps;
use blockwise_models::run::Run;
use blockwise_recording::program::{EdgeKind, Target};
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::view_options::ViewOptions;
use crate::views::marks::arrowhead;

/// Kept free on the right, for the current block's values.
pub const VALUES_WIDTH: f64 = 156.0;
const VALUE_COLUMNS: usize = 19;
const MOST_VALUES: usize = 8;

#[component]
pub fn Drawing(
    run: StoredValue<Arc<Run>>,
    graph: Arc<Graph>,
    step: Memo<usize>,
    arrival: Memo<Option<Passage>>,
    current: Memo<Rect>,
) -> impl IntoView {
    let (width, height, left) = (graph.width + VALUES_WIDTH, graph.height, graph.width);
    let edge = |edge: &Edge| {
        let (passage, (x, y)) = (edge.passage, edge.label_at);
        view! {
            <g class="edge" class:taken={edge.count > 0} class:exception={passage.kind == EdgeKind::Exception} class:current=move || arrival.get() == Some(passage)>
                <path d=rounded_path(&edge.points) />
                {arrowhead(&edge.points)}
                <text x=x y=y>{edge.label.clone()}</text>
            </g>
        }
    };
    let node = |node: &Node| {
        let (Rect { x, y, width, height }, target) = (node.rect, node.target);
        let first_line = y + (height - LINE * node.lines.len() as f64) / 2.0;
        let is_end = !matches!(target, Some(Target::Block(_)));
        let lines = node.lines.iter().enumerate().map(|(index, line)| {
            statement(
                run,
                step,
                line,
                Rect { y: first_line + LINE * index as f64, height: LINE, ..node.rect },
            )
        });
        view! {
            <g class="node" class:end=is_end class:unreached={node.visits == 0} class:current=move || arrival.get().map(|passage| passage.to) == target>
                {leptos::svg::title().child(super::visits_in_words(node))}
                <rect x=x y=y width=width height=height rx={if is_end { 14 } else { 6 }} />
                {lines.collect_view()}
            </g>
        }
    };
    let values = move || {
        let values = steps::block_values(&run.read_value().recording, step.get(), VALUE_COLUMNS);
        let tall = values.len().min(MOST_VALUES) as f64 * LINE + 2.0 * PADDING;
        let top = current.get().y.min(height - tall - 2.0).max(2.0);
        let line = |(index, (text, changed)): (usize, (String, bool))| {
            view! { <text class:changed=changed x={left + 7.0} y={top + PADDING + LINE * index as f64 + 13.0}>{clip(&text, VALUE_COLUMNS)}</text> }
        };
        (!values.is_empty()).then(|| {
            view! {
                <g class="values">
                    <rect x=left y=top width={VALUES_WIDTH - 6.0} height=tall rx="6" />
                    {values.into_iter().take(MOST_VALUES).enumerate().map(line).collect_view()}
                </g>
            }
        })
    };
    view! {
        <svg class="graph" role="img" aria-label="Control-flow graph. As text has it in words." width=width height=height viewBox=format!("0 0 {width} {height}")>
            <rect class="backdrop" width=width height=height />
            {graph.edges.iter().map(edge).collect_view()}
            {graph.nodes.iter().map(node).collect_view()}
            {values}
        </svg>
    }
}

/// One line of a node. A click goes to the next time that it runs.
fn statement(
    run: StoredValue<Arc<Run>>,
    step: Memo<usize>,
    line: &NodeLine,
    Rect { x, y, width, height }: Rect,
) -> impl IntoView + use<> {
    let cursor = expect_context::<Cursor>();
    let options = expect_context::<ViewOptions>();
    let (site, baseline) = (line.site, y + 13.0);
    let span = site.map(|site| run.read_value().recording.program().site(site).span);
    let is_here = move || site.is_some() && run.with_value(|run| run.recording.site_at(step.get()) == site);
    let go = move |_| site.into_iter().for_each(|site| cursor.go_to_site(site));
    let heat = move || {
        let score = options.heat().score(run.read_value().recording.program(), span?)?;
        Some(view! {
            <rect class="heat" x={x + width - 34.0} y={y + 2.0} width="30" height={height - 4.0} rx="3" style=format!("--heat: {score}") />
            <text class="score" x={x + width - 19.0} y={baseline - 0.5}>{format!("{score:.2}")}</text>
        })
    };
    view! {
        <g class="statement" class:here=is_here on:click=go>
            <rect x={x + 1.0} y=y width={width - 2.0} height=height />
            {span.map(|span| view! { <text class="line-number" x={x + GUTTER - 8.0} y=baseline>{span.line}</text> })}
            <text x={x + if site.is_some() { GUTTER } else { 14.0 }} y=baseline>{line.text.clone()}</text>
            {heat}
        </g>
    }
}
