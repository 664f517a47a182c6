use leptos::html;
use leptos::prelude::*;

/// Once what has just been added is laid out.
pub fn scroll_to_end(scroller: NodeRef<html::Div>) {
    request_animation_frame(move || {
        if let Some(scroller) = scroller.try_get_untracked().flatten() {
            scroller.set_scroll_top(scroller.scroll_height());
        }
    });
}
