//! The Graph view: the current function's control-flow graph, with the path that the run took.

mod drawing;
mod outline;

use std::sync::Arc;

use blockwise_analysis::drawing::graph::{Graph, Node};
use blockwise_analysis::flow;
use blockwise_models::run::Run;
use blockwise_project::text::count;
use leptos::html;
use leptos::prelude::*;

use super::marks;
use crate::state::cursor::Cursor;
use crate::state::notices::Notices;
use crate::state::view_options::ViewOptions;
use crate::widgets::{Camera, Glyph, IconButton, PanZoom, download_svg};

const ZOOM: f64 = 1.25;

fn visits_in_words(node: &Node) -> String {
    match node.visits {
        0 => "Never reached".to_owned(),
        visits => format!("Reached {}", count(visits, "time")),
    }
}

#[component]
pub fn GraphView(run: Arc<Run>) -> impl IntoView {
    let notices = expect_context::<Notices>();
    let cursor = expect_context::<Cursor>();
    let options = expect_context::<ViewOptions>();
    let run = StoredValue::new(run);
    let step = Memo::new(move |_| cursor.step_in(&run.read_value()));
    let scope = Memo::new(move |_| {
        run.with_value(|run| run.recording.scope_id(run.recording.step(step.get()).frame))
    });
    let graph = Memo::new(move |_| {
        run.with_value(|run| {
            Arc::new(Graph::of(&run.recording, scope.get(), run.indexes.flow(&run.recording, scope.get())))
        })
    });
    let arrival = Memo::new(move |_| flow::arrival(&run.read_value().recording, step.get()));
    let current = Memo::new(move |_| {
        graph
            .read()
            .nodes
            .iter()
            .find(|node| node.target == arrival.get().map(|passage| passage.to))
            .map(|node| node.rect)
            .unwrap_or_default()
    });
    let camera = Camera::new(Memo::new(move |_| {
        graph.with(|graph| (graph.width + drawing::VALUES_WIDTH, graph.height))
    }));
    let name = move || run.read_value().recording.program().scope(scope.get()).name.clone();
    let is_text = options.shows_graph_as_text;
    let holder = NodeRef::<html::Div>::new();
    let export = move |_| {
        let drawing = holder.get_untracked().and_then(|holder| holder.query_selector("svg.graph").ok()?);
        if drawing.is_none_or(|drawing| download_svg(&drawing, &format!("{}.svg", untrack(name))).is_err()) {
            notices.problem("The graph could not be saved.");
        }
    };
    view! {
        <div class="tools">
            <span class="tools-title mono">{name}</span>
            {move || run.with_value(|run| marks::file_tag(run.recording.program(), run.recording.program().scope(scope.get()).span))}
            <span class="spacer"></span>
            <Show when=move || !is_text.get()>
                <IconButton glyph=Glyph::Dash label="Zoom out" on:click=move |_| camera.zoom(1.0 / ZOOM, None) />
                <IconButton glyph=Glyph::Plus label="Zoom in" on:click=move |_| camera.zoom(ZOOM, None) />
                <button class="small quiet" on:click=move |_| camera.fit()>"Fit"</button>
                <button class="small quiet" on:click=export>"Save as SVG"</button>
            </Show>
            <button class="small quiet toggle" aria-pressed=move || is_text.get().to_string() on:click=move |_| is_text.set(!is_text.get_untracked())>"As text"</button>
        </div>
        {move || is_text.get().then(|| view! { <outline::Outline run=run.get_value() graph=graph.get() arrival /> })}
        <div class="graph-holder" node_ref=holder hidden=move || is_text.get()>
            <PanZoom camera>{move || view! { <drawing::Drawing run graph=graph.get() step arrival current /> }}</PanZoom>
            <Show when=move || !camera.sees(current.get())>
                <button class="small find-current" on:click=move |_| camera.centre_on(current.get_untracked())>"Show the current block"</button>
            </Show>
        </div>
    }
}
