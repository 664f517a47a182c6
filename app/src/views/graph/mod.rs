//! The Graph view: the current function's control-flow graph, with the path that the run took.

mod drawing;
mod outline;

use std::sync::Arc;

use blockwise_analysis::drawing::graph::Graph;
use blockwise_analysis::flow;
use leptos::html;
use leptos::prelude::*;

use crate::state::State;
use crate::state::runs::Shown;
use crate::widgets::{Camera, Glyph, IconButton, PanZoom, download_svg};

const ZOOM: f64 = 1.25;

#[component]
pub fn GraphView(shown: Arc<Shown>) -> impl IntoView {
    let State { runs, notices, .. } = State::get();
    let shown = StoredValue::new(shown);
    let step = Memo::new(move |_| runs.step_in(&shown.read_value()));
    let scope = Memo::new(move |_| {
        shown.with_value(|own| own.recording.scope_id(own.recording.steps()[step.get()].frame))
    });
    let graph = Memo::new(move |_| {
        shown.with_value(|own| {
            Arc::new(Graph::of(&own.recording, scope.get(), own.indexes.flow(&own.recording, scope.get())))
        })
    });
    let arrival = Memo::new(move |_| flow::arrival(&shown.read_value().recording, step.get()));
    let current = Memo::new(move |_| {
        graph
            .read()
            .nodes
            .iter()
            .find(|node| node.target == arrival.get().map(|own| own.to))
            .map(|node| node.rect)
            .unwrap_or_default()
    });
    let camera =
        Camera::new(Memo::new(move |_| graph.with(|own| (own.width + drawing::VALUES_WIDTH, own.height))));
    let name = move || shown.read_value().recording.program().scope(scope.get()).name.clone();
    let is_text = State::get().exploring.shows_graph_as_text;
    let holder = NodeRef::<html::Div>::new();
    let export = move |_| {
        let drawing = holder.get_untracked().and_then(|own| own.query_selector("svg.graph").ok()?);
        if drawing.is_none_or(|drawing| download_svg(&drawing, &format!("{}.svg", untrack(name))).is_err()) {
            notices.problem("The graph could not be saved.");
        }
    };
    view! {
        <div class="tools">
            <span class="tools-title mono">{name}</span>
            <span class="spacer"></span>
            <Show when=move || !is_text.get()>
                <IconButton glyph=Glyph::Dash label="Zoom out" on:click=move |_| camera.zoom(1.0 / ZOOM, None) />
                <IconButton glyph=Glyph::Plus label="Zoom in" on:click=move |_| camera.zoom(ZOOM, None) />
                <button class="small quiet" on:click=move |_| camera.fit()>"Fit"</button>
                <button class="small quiet" on:click=export>"Save as SVG"</button>
            </Show>
            <button class="small quiet toggle" aria-pressed=move || is_text.get().to_string() on:click=move |_| is_text.set(!is_text.get_untracked())>"As text"</button>
        </div>
        {move || is_text.get().then(|| view! { <outline::Outline shown=shown.get_value() graph=graph.get() arrival /> })}
        <div class="graph-holder" node_ref=holder hidden=move || is_text.get()>
            <PanZoom camera>{move || view! { <drawing::Drawing shown graph=graph.get() step arrival current /> }}</PanZoom>
            <Show when=move || !camera.sees(current.get())>
                <button class="small find-current" on:click=move |_| camera.centre_on(current.get_untracked())>"Show the current block"</button>
            </Show>
        </div>
    }
}
