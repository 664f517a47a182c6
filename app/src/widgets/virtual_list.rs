//! A scrolling list that draws only the rows in sight, so a million cost no more than thirty.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// Browsers cannot lay out anything much taller, so a longer list scrolls at a scale.
const TALLEST: f64 = 8_000_000.0;
/// Drawn beyond each edge, so that fast scrolling shows no gap.
const OVERSCAN: f64 = 400.0;
const MARGIN: f64 = 40.0;

#[component]
pub fn VirtualList<V: IntoView + 'static>(
    label: &'static str,
    /// The top of each row in pixels, and last the bottom of the list.
    #[prop(into)]
    tops: Signal<Arc<Vec<u32>>>,
    /// A stretch to keep in sight: its top and bottom in pixels.
    #[prop(into)]
    focus: Signal<(u32, u32)>,
    /// Set to the list's width.
    width: RwSignal<f64>,
    row: impl Fn(usize) -> V + Clone + Send + 'static,
) -> impl IntoView {
    let scroller = NodeRef::<html::Div>::new();
    let (height, scrolled) = (RwSignal::new(0.0_f64), RwSignal::new(0.0_f64));
    // The top of the window in the list's own pixels; kept apart from `scrolled`, which is too coarse at a scale.
    let top = RwSignal::new(0.0_f64);
    let total = move || f64::from(tops.read().last().copied().unwrap_or(0));
    let scale = move || ((total() - height.get()) / (total().min(TALLEST) - height.get())).max(1.0);
    observe_size(scroller, width, height);
    Effect::new(move |placed: Option<Option<()>>| {
        let ((first, last), window) = (focus.get(), height.get());
        let scroller = scroller.get().filter(|_| window > 0.0)?;
        let now = top.get_untracked();
        let wanted = now.max(f64::from(last) + MARGIN - window).min(f64::from(first) - MARGIN);
        let is_jump = placed.flatten().is_none() || (wanted - now).abs() > window;
        let wanted = if is_jump { f64::from(first) - window / 3.0 } else { wanted };
        let wanted = wanted.min(untrack(total) - window).max(0.0);
        scroller.set_scroll_top((wanted / untrack(scale)) as i32);
        scrolled.set(f64::from(scroller.scroll_top()));
        top.set(wanted);
        Some(())
    });
    let follow_scroll = move |_| {
        let now = scroller.get_untracked().map_or(0.0, |scroller| f64::from(scroller.scroll_top()));
        if now != scrolled.get_untracked() {
            scrolled.set(now);
            top.set(now * untrack(scale));
        }
    };
    let in_sight = Memo::new(move |_| {
        let tops = tops.read();
        let rows_above = |y: f64| tops[1..].partition_point(|&bottom| f64::from(bottom) <= y);
        rows_above(top.get() - OVERSCAN)
            ..(rows_above(top.get() + height.get() + OVERSCAN) + 1).min(tops.len() - 1)
    });
    let shift = move || {
        f64::from(tops.read().get(in_sight.get().start).copied().unwrap_or(0)) - top.get() + scrolled.get()
    };
    view! {
        <div class="virtual-list" node_ref=scroller tabindex="0" role="group" aria-label=label on:scroll=follow_scroll>
            <div class="virtual-extent" style:height=move || format!("{}px", total().min(TALLEST))>
                <div role="list" style:transform=move || format!("translateY({}px)", shift().round())>
                    <For each=move || in_sight.get() key=|index| *index children=row />
                </div>
            </div>
        </div>
    }
}

fn observe_size(node: NodeRef<html::Div>, width: RwSignal<f64>, height: RwSignal<f64>) {
    let observing = StoredValue::new_local(None::<(web_sys::ResizeObserver, Closure<dyn Fn()>)>);
    node.on_load(move |element| {
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            // A hidden pane has no size, and keeps the last that it had.
            if measured.client_height() > 0 {
                width.try_set(f64::from(measured.client_width()));
                height.try_set(f64::from(measured.client_height()));
            }
        });
        if let Ok(observer) = web_sys::ResizeObserver::new(measure.as_ref().unchecked_ref()) {
            observer.observe(&element);
            observing.set_value(Some((observer, measure)));
        }
    });
    on_cleanup(move || {
        _ = observing.try_with_value(|own| own.iter().for_each(|(observer, _)| observer.disconnect()));
    });
}
