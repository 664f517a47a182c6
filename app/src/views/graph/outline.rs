//! The graph as text: each block, how often it ran, and where it leads.

use std::sync::Arc;

use blockwise_analysis::drawing::graph::{Graph, Node, NodeLine};
use blockwise_analysis::flow::Passage;
use blockwise_models::run::Run;
use blockwise_project::text::one_line;
use leptos::prelude::*;

use crate::state::cursor::Cursor;

#[component]
pub fn Outline(run: Arc<Run>, graph: Arc<Graph>, arrival: Memo<Option<Passage>>) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let program = run.recording.program();
    let line = |line: &NodeLine| {
        let Some(site) = line.site else { return view! { <code>{line.text.clone()}</code> }.into_any() };
        let span = program.site(site).span;
        view! {
            <button disabled=run.recording.site_steps(site).is_empty() on:click=move |_| cursor.go_to_site(site)>
                <span class="aside">{format!("Line {}", span.line)}</span>" "<code>{one_line(program.text(span))}</code>
            </button>
        }
        .into_any()
    };
    let node = |node: &Node| {
        let target = node.target;
        let is_current = move || arrival.get().map(|passage| passage.to) == target;
        let reached = super::visits_in_words(node);
        let ways: String =
            graph.ways_from(&run.recording, node).iter().map(|way| format!(" {way}.")).collect();
        view! {
            <li aria-current=move || is_current().then_some("step")>
                {node.lines.iter().map(line).collect_view()}
                <p class="aside"><strong>{move || is_current().then_some("The run is here. ")}</strong>{format!("{reached}.{ways}")}</p>
            </li>
        }
    };
    view! { <div class="scrolls" tabindex="0"><ol class="outline" aria-label="The graph as text">{graph.nodes.iter().map(node).collect_view()}</ol></div> }
}
