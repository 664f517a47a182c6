//! The variables as frames, objects and arrows.

use blockwise_analysis::drawing::diagram::Diagrams;
use blockwise_analysis::drawing::picture::{Action, Arrow, Folds, Item, Panel, Picture, Style};
use blockwise_analysis::drawing::{Rect, rounded_path};
use blockwise_recording::log::ObjectId;
use leptos::prelude::*;

use super::diagram::diagram_view;
use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::views::marks::arrowhead;

const INSET: f64 = 6.0;

#[component]
pub fn PictureView(diagrams: Memo<Diagrams>) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let folds = RwSignal::new(Folds::default());
    Effect::watch(move || cursor.run.track(), move |(), _, _| folds.set(Folds::default()), false);
    let picture = Memo::new(move |_| {
        cursor
            .position()
            .map(|(run, step)| {
                Picture::at(
                    &run.recording,
                    step,
                    &Folds { drawn_apart: diagrams.read().objects.clone(), ..folds.get() },
                )
            })
            .unwrap_or_default()
    });
    let drawing = move || {
        let Picture { panels, arrows, width, height } = picture.get();
        view! {
            <svg class="picture" role="img" aria-label="The variables as a picture. List has them as text." width=width height=height>
                {panels.into_iter().map(|panel| panel_view(layout, folds, panel)).collect_view()}
                {arrows.into_iter().map(arrow_view).collect_view()}
            </svg>
        }
    };
    let folded = Memo::new(move |_| {
        picture.with(|picture| {
            picture
                .panels
                .iter()
                .filter_map(|panel| Some((panel.object?, panel.name.clone(), panel.extent?)))
                .take(3)
                .collect::<Vec<_>>()
        })
    });
    view! {
        <div class="scrolls drawings" tabindex="0">
            {move || diagrams.get().drawn.into_iter().map(|diagram| diagram_view(layout, diagram)).collect_view()}
            {drawing}
        </div>
        <div class="jumps">
            <For each=move || folded.get() key=|(object, name, (_, columns))| (*object, name.clone(), *columns > 1) children=move |(object, name, (_, columns))| jump(folds, object, &name, columns > 1) />
            <Show when=move || *folds.read() != Folds::default()><button class="link" on:click=move |_| folds.set(Folds::default())>"Follow the run again"</button></Show>
        </div>
    }
}

/// A way to any element of an object that is too large to draw whole.
fn jump(folds: RwSignal<Folds>, object: ObjectId, name: &str, is_grid: bool) -> impl IntoView + use<> {
    let field = move |label: String, pick: fn(&mut (usize, usize)) -> &mut usize| {
        let turn = move |event| {
            event_target_value(&event)
                .parse()
                .into_iter()
                .for_each(|at| *pick(folds.write().starts.entry(object).or_default()) = at);
        };
        view! { "["<input type="number" min="0" aria-label=label placeholder="index" on:input=turn />"]" }
    };
    view! {
        <span>"Show "<code>{name.to_owned()}{field(format!("Index in {name}"), |start| &mut start.0)}{is_grid.then(|| field(format!("Column of {name}"), |start| &mut start.1))}</code></span>
    }
}

fn panel_view(layout: Layout, folds: RwSignal<Folds>, panel: Panel) -> impl IntoView {
    let Rect { x, y, width, height } = panel.rect;
    view! {
        <g class={if panel.object.is_some() { "object" } else { "call-frame" }} data-name=panel.name transform=format!("translate({x} {y})")>
            <rect width=width height=height rx="6" />
            {panel.items.into_iter().map(|item| item_view(layout, folds, item)).collect_view()}
        </g>
    }
}

fn item_view(layout: Layout, folds: RwSignal<Folds>, item: Item) -> impl IntoView {
    let Rect { x, y, width, height } = item.rect;
    let (class, has_box) = match item.style {
        Style::Title => ("title", false),
        Style::Name => ("name", false),
        Style::Index => ("index", false),
        Style::Pointer => ("pointer", false),
        Style::Value | Style::Reference => ("cell", true),
        Style::More => ("cell more", true),
    };
    // In one attribute: the element is used again for another item, and setting `class` drops any `class:`.
    let flag = |name, is_set| if is_set { name } else { "" };
    let classes = format!(
        "{class} {} {} {}",
        flag("changed", item.changed),
        flag("read", item.is_read),
        flag("centred", item.is_centred)
    );
    let place = if let Some(Action::Why(name, ..)) = &item.action { Some(name.clone()) } else { None };
    let act = move |_| match &item.action {
        Some(Action::Why(name, place, value)) => layout.ask_why(name, place, *value),
        Some(Action::Turn(object, start)) => _ = folds.write().starts.insert(*object, *start),
        Some(Action::Open(object)) => _ = folds.write().opened.insert(*object),
        None => {}
    };
    let (middle, baseline) = (x + width / 2.0, y + height / 2.0 + 4.0);
    view! {
        <g class=classes data-place=place on:click=act>
            {(!item.detail.is_empty()).then(|| leptos::svg::title().child(item.detail))}
            {has_box.then(|| view! { <rect x=x y=y width=width height=height /> })}
            {(item.style == Style::Reference).then(|| view! { <circle cx=middle cy={y + height / 2.0} r="3" /> })}
            <text x={if item.is_centred { middle } else { x + INSET }} y=baseline>{item.text}</text>
            {(!item.note.is_empty()).then(|| view! { <text class="note" x={x + width - 4.0} y=baseline>{item.note}</text> })}
        </g>
    }
}

fn arrow_view(arrow: Arrow) -> impl IntoView {
    view! { <g class="arrow" class:changed=arrow.changed data-from=arrow.from data-to=arrow.to><path d=rounded_path(&arrow.points) />{arrowhead(&arrow.points)}</g> }
}
