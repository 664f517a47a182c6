use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

const SMALLEST: f64 = 15.0;
const LARGEST: f64 = 70.0;
const KEY_STEP: f64 = 2.0;

/// The side of the parent from which the resized pane is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Left,
    Right,
    Bottom,
}

/// A handle between two panes. `share` is one pane's percentage of the parent.
#[component]
pub fn Splitter(label: &'static str, edge: Edge, share: RwSignal<f64>) -> impl IntoView {
    let set = move |percent: f64| share.set(percent.clamp(SMALLEST, LARGEST));
    let handle =
        |event: &PointerEvent| event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let drag = move |event: PointerEvent| {
        let held = handle(&event).filter(|handle| handle.has_pointer_capture(event.pointer_id()));
        let Some(parent) = held.and_then(|handle| handle.parent_element()) else { return };
        let (area, x, y) =
            (parent.get_bounding_client_rect(), f64::from(event.client_x()), f64::from(event.client_y()));
        set(100.0
            * match edge {
                Edge::Left => (x - area.left()) / area.width(),
                Edge::Right => (area.right() - x) / area.width(),
                Edge::Bottom => (area.bottom() - y) / area.height(),
            });
    };
    let nudge = move |event: KeyboardEvent| {
        let step = match (edge, event.key().as_str()) {
            (Edge::Left, "ArrowRight") | (Edge::Right, "ArrowLeft") | (Edge::Bottom, "ArrowUp") => KEY_STEP,
            (Edge::Left, "ArrowLeft") | (Edge::Right, "ArrowRight") | (Edge::Bottom, "ArrowDown") => {
                -KEY_STEP
            }
            _ => return,
        };
        event.prevent_default();
        set(share.get_untracked() + step);
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if edge == Edge::Bottom { "horizontal" } else { "vertical" }
            aria-valuenow=move || share.get().round()
            on:pointerdown=move |event| {
                event.prevent_default();
                handle(&event).map(|handle| handle.set_pointer_capture(event.pointer_id()));
            }
            on:pointermove=drag
            on:keydown=nudge
        ></div>
    }
}
