//! Data drawn as a tree, a chain, a heap, a graph or bars, and the menu that chooses among those.

use blockwise_analysis::drawing::Rect;
use blockwise_analysis::drawing::diagram::{Choice, Diagram, Diagrams, Form, Label, Link, Mark, Node};
use leptos::prelude::*;

use crate::state::layout::Layout;
use crate::views::marks::arrowhead;
use crate::widgets::Menu;

/// In a narrow pane a diagram shrinks to this share of its size, and then scrolls.
const SMALLEST: f64 = 0.75;

#[component]
pub fn FormMenu(diagrams: Memo<Diagrams>) -> impl IntoView {
    let layout = expect_context::<Layout>();
    let choices = Memo::new(move |_| diagrams.read().choices.clone());
    let row = move |Choice { name, forms, .. }: Choice| {
        let (name, label) = (StoredValue::new(name.clone()), format!("Draw {name} as"));
        let option = move |form: Form| {
            let is_chosen = move || {
                choices.read().iter().any(|choice| choice.name == *name.read_value() && choice.form == form)
            };
            view! { <button class="small" aria-pressed=move || is_chosen().to_string() on:click=move |_| _ = layout.forms.write().insert(name.get_value(), form)>{form.title()}</button> }
        };
        view! { <div class="form-choice switch" role="group" aria-label=label><code>{name.get_value()}</code>{forms.into_iter().map(option).collect_view()}</div> }
    };
    view! {
        <Show when=move || !choices.read().is_empty()>
            <Menu id="form-menu" title="Draw as">
                <For each=move || choices.get() key=|choice| (choice.name.clone(), choice.forms.len()) children=row />
            </Menu>
        </Show>
    }
}

pub fn diagram_view(layout: Layout, diagram: Diagram) -> impl IntoView {
    let Diagram { title, size: (width, height), nodes, links, labels, legend, in_words } = diagram;
    let key = |(mark, meaning)| view! { <span class="key">{(mark != Mark::None).then(|| view! { <svg aria-hidden="true" width="12" height="12" class=class_of(mark)><rect x="1" y="1" width="10" height="10" rx="3" /></svg> })}{meaning}</span> };
    view! {
        <figure class="diagram" style=format!("flex-basis: {width}px; min-width: {}px; max-width: {}px", width * SMALLEST, width.max(240.0))>
            <figcaption><code>{title}</code>{legend.into_iter().map(key).collect_view()}</figcaption>
            <svg role="img" aria-label=in_words width=width viewBox=format!("0 0 {width} {height}")>
                {links.into_iter().map(link_view).collect_view()}
                {nodes.into_iter().map(|node| node_view(layout, node)).collect_view()}
                {labels.into_iter().map(label_view).collect_view()}
            </svg>
        </figure>
    }
}

fn class_of(mark: Mark) -> &'static str {
    match mark {
        Mark::None => "",
        Mark::Current => "current",
        Mark::Changed => "changed",
        Mark::Read => "read",
        Mark::Visited => "visited",
        Mark::Waiting => "waiting",
    }
}

fn node_view(layout: Layout, node: Node) -> impl IntoView {
    let Node { rect: Rect { x, y, width, height }, is_round, text, detail, mark, source } = node;
    let place = source.as_ref().map(|(name, ..)| name.clone());
    let ask_why = move |_| source.iter().for_each(|(name, place, value)| layout.ask_why(name, place, *value));
    view! {
        <g class=format!("datum {}", class_of(mark)) data-place=place on:click=ask_why>
            {leptos::svg::title().child(detail)}
            <rect x=x y=y width=width height=height rx={if is_round { height / 2.0 } else { 2.0 }} />
            <text x={x + width / 2.0} y={y + height / 2.0 + 4.0}>{text}</text>
        </g>
    }
}

fn link_view(Link { points, has_head, mark }: Link) -> impl IntoView {
    let [from, through, to] = points.map(|(x, y)| format!("{x:.1} {y:.1}"));
    view! { <g class=format!("arrow {}", class_of(mark))><path d=format!("M{from}Q{through} {to}") />{has_head.then(|| arrowhead(&points))}</g> }
}

fn label_view(Label { at: (x, y), text, is_pointer }: Label) -> impl IntoView {
    view! { <text class={if is_pointer { "pointer" } else { "annotation" }} x=x y={y + 3.5}>{text}</text> }
}
