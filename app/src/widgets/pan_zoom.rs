//! A window on a drawing, which moves only when the user moves it.

use blockwise_analysis::drawing::{Point, Rect};
use leptos::ev::{PointerEvent, WheelEvent};
use leptos::html;
use leptos::prelude::*;

use super::size::{observe_size, zoom_of};

const SCALES: (f64, f64) = (0.05, 4.0);
/// At first a drawing is shown no smaller than this, even if it then does not fit.
const LEGIBLE: f64 = 0.8;
/// A press that moves less than this is a click.
const SLACK: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
struct Position {
    x: f64,
    y: f64,
    scale: f64,
}

#[derive(Clone, Copy)]
pub struct Camera {
    drawing: Signal<Point>,
    width: RwSignal<f64>,
    height: RwSignal<f64>,
    /// None until the user has moved it.
    chosen: RwSignal<Option<Position>>,
}

impl Camera {
    /// `drawing` is its width and height. A drawing of another size starts afresh.
    pub fn new(drawing: Memo<Point>) -> Self {
        let camera = Self {
            drawing: drawing.into(),
            width: RwSignal::new(0.0),
            height: RwSignal::new(0.0),
            chosen: RwSignal::new(None),
        };
        Effect::watch(move || drawing.get(), move |_, _, _| camera.chosen.set(None), false);
        camera
    }

    fn fitted(self, smallest: f64) -> Position {
        let ((width, height), window) = (self.drawing.get(), (self.width.get(), self.height.get()));
        let scale =
            (window.1 / height).max(smallest).min(window.0 / width).clamp(SCALES.0.max(0.75 * smallest), 1.2);
        Position { x: ((window.0 - width * scale) / 2.0).max(0.0), y: 0.0, scale }
    }

    fn position(self) -> Position {
        self.chosen.get().unwrap_or_else(|| self.fitted(LEGIBLE))
    }

    pub fn fit(self) {
        self.chosen.set(Some(untrack(|| self.fitted(0.0))));
    }

    /// It stops while some of the drawing is still in sight.
    fn pan(self, (right, down): Point) {
        let (now, (width, height)) = untrack(|| (self.position(), self.drawing.get()));
        let within = |at: f64, size: f64, window: f64| at.min(window - 60.0).max(60.0 - size * now.scale);
        let (x, y) = (
            within(now.x + right, width, self.width.get_untracked()),
            within(now.y + down, height, self.height.get_untracked()),
        );
        self.chosen.set(Some(Position { x, y, ..now }));
    }

    /// About a point of the window, or its middle.
    pub fn zoom(self, factor: f64, about: Option<Point>) {
        let now = untrack(|| self.position());
        let (x, y) = about.unwrap_or((self.width.get_untracked() / 2.0, self.height.get_untracked() / 2.0));
        let scale = (now.scale * factor).clamp(SCALES.0, SCALES.1);
        let grown = scale / now.scale;
        self.chosen.set(Some(Position { x: x - (x - now.x) * grown, y: y - (y - now.y) * grown, scale }));
    }

    pub fn sees(self, rect: Rect) -> bool {
        let Position { x, y, scale } = self.position();
        let (across, down) =
            (x + rect.x * scale..x + rect.right() * scale, y + rect.y * scale..y + rect.bottom() * scale);
        across.end > 0.0
            && across.start < self.width.get()
            && down.end > 12.0
            && down.start < self.height.get() - 12.0
    }

    pub fn centre_on(self, rect: Rect) {
        let now = untrack(|| self.position());
        let is_beside =
            now.x + rect.right() * now.scale < 0.0 || now.x + rect.x * now.scale > self.width.get_untracked();
        let right = if is_beside { 40.0 - now.x - rect.x * now.scale } else { 0.0 };
        self.pan((right, self.height.get_untracked() / 3.0 - now.y - rect.y * now.scale));
    }
}

/// Drag or scroll to pan, and pinch or Ctrl+scroll to zoom.
#[component]
pub fn PanZoom(camera: Camera, children: Children) -> impl IntoView {
    let window = NodeRef::<html::Div>::new();
    observe_size(window, camera.width, camera.height);
    let (fingers, travelled) = (StoredValue::new(Vec::<(i32, Point)>::new()), StoredValue::new(0.0));
    let inside = move |event: &web_sys::MouseEvent| {
        let corner = window
            .get_untracked()
            .map(|window| window.get_bounding_client_rect())
            .map_or((0.0, 0.0), |rect| (rect.left(), rect.top()));
        let zoom = window.get_untracked().map_or(1.0, |window| zoom_of(&window));
        ((f64::from(event.client_x()) - corner.0) / zoom, (f64::from(event.client_y()) - corner.1) / zoom)
    };
    let press = move |event: PointerEvent| {
        fingers.write_value().push((event.pointer_id(), inside(&event)));
        travelled.set_value(0.0);
    };
    let lift = move |event: PointerEvent| fingers.write_value().retain(|(id, _)| *id != event.pointer_id());
    let drag = move |event: PointerEvent| {
        let (mut fingers, now) = (fingers.write_value(), inside(&event));
        let Some(at) = fingers.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
        let (before, apart) =
            (std::mem::replace(&mut fingers[at].1, now), |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1));
        *travelled.write_value() += apart(before, now);
        match fingers.iter().find(|(id, _)| *id != event.pointer_id()) {
            Some(&(_, other)) => camera.zoom(apart(now, other) / apart(before, other).max(1.0), Some(other)),
            None if travelled.get_value() > SLACK => camera.pan((now.0 - before.0, now.1 - before.1)),
            None => {}
        }
    };
    let scroll = move |event: WheelEvent| {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
        match event.ctrl_key() || event.meta_key() {
            true => camera
                .zoom((-(event.delta_y() * unit).clamp(-30.0, 30.0) / 100.0).exp(), Some(inside(&event))),
            false => camera.pan((-event.delta_x() * unit, -event.delta_y() * unit)),
        }
    };
    let end_of_drag = move |event: leptos::ev::MouseEvent| {
        if travelled.get_value() > SLACK {
            event.stop_propagation();
        }
    };
    let transform = move || {
        let Position { x, y, scale } = camera.position();
        format!("translate({}px, {}px) scale({scale})", x.round(), y.round())
    };
    view! {
        <div class="pan-zoom" node_ref=window on:pointerdown=press on:pointermove=drag on:pointerup=lift on:pointerleave=lift on:pointercancel=lift on:wheel=scroll
            on:click:capture=end_of_drag
        >
            <div style:transform=transform>{children()}</div>
        </div>
    }
}
