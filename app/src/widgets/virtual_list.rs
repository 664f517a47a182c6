//! A scrolling list that draws only the rows in sight, so a million cost no more than thirty.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;

use super::size::observe_size;

/// Browsers cannot lay out anything much taller, so a longer list scrolls at a scale.
const TALLEST: f64 = 8_000_000.0;
/// Drawn beyond each edge, so that fast scrolling shows no gap.
const OVERSCAN: f64 = 120.0;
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

/// A [`VirtualList`] whose rows are all of one height.
#[component]
pub fn EvenList<V: IntoView + 'static>(
    label: &'static str,
    height: u32,
    #[prop(into)] count: Signal<usize>,
    /// The row to keep in sight.
    #[prop(into)]
    current: Signal<usize>,
    row: impl Fn(usize) -> V + Clone + Send + 'static,
) -> impl IntoView {
    let tops = Memo::new_with_compare(
        move |_| Arc::new((0..=count.get() as u32).map(|row| row * height).collect::<Vec<_>>()),
        |_, _| true,
    );
    let focus = Memo::new(move |_| (current.get() as u32 * height, (current.get() as u32 + 1) * height));
    view! { <VirtualList label tops focus width=RwSignal::new(0.0) row /> }
}
