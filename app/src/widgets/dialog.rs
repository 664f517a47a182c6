use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{Glyph, IconButton};

/// Open for as long as it is mounted.
#[component]
pub fn Modal(
    title: &'static str,
    is_wide: bool,
    #[prop(into)] on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    dialog.on_load(|dialog| request_animation_frame(move || _ = dialog.show_modal()));
    // The browser gives the keyboard back when a dialog is closed, but not when one is taken away.
    let opener = StoredValue::new_local(document().active_element());
    on_cleanup(move || {
        if let Some(opener) = opener
            .try_get_value()
            .flatten()
            .and_then(|element| element.dyn_into::<web_sys::HtmlElement>().ok())
        {
            request_animation_frame(move || {
                if document().active_element().is_none_or(|active| active.tag_name() == "BODY") {
                    _ = opener.focus();
                }
            });
        }
    });
    let close = move || dialog.get_untracked().into_iter().for_each(|dialog| dialog.close());
    let close_on_backdrop = move |event: leptos::ev::MouseEvent| {
        if event.target() == event.current_target() {
            close();
        }
    };
    view! {
        <dialog node_ref=dialog class:wide=is_wide aria-label=title on:close=move |_| on_close.run(()) on:mousedown=close_on_backdrop>
            <div class="dialog-body">
                <h2>{title}</h2>
                {children()}
                <IconButton glyph=Glyph::Cross label="Close" on:click=move |_| close() attr:data-close="" />
            </div>
        </dialog>
    }
}
