use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

#[component]
pub fn CopyButton(
    label: &'static str,
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] primary: bool,
    #[prop(optional)] small: bool,
) -> impl IntoView {
    let shown = RwSignal::new(label);
    let copy = move |_| {
        let text = text.get_untracked();
        spawn_local(async move {
            // Browsers give no clipboard to a page on plain http.
            let clipboard =
                Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
            shown.try_set(match clipboard {
                _ if text.is_empty() => "Nothing to copy",
                Some(clipboard) if JsFuture::from(clipboard.write_text(&text)).await.is_ok() => "Copied",
                _ => "Select it and copy by hand",
            });
            TimeoutFuture::new(2000).await;
            shown.try_set(label);
        });
    };
    view! { <button type="button" class:primary=primary class:small=small on:click=copy aria-live="polite">{shown}</button> }
}
