use leptos::html;
use leptos::prelude::*;

#[component]
pub fn FileButton(
    class: &'static str,
    on_files: impl Fn(web_sys::FileList) + 'static,
    children: Children,
) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    view! {
        <button type="button" class=class on:click=move |_| input.get_untracked().into_iter().for_each(|input| input.click())>{children()}</button>
        <FileInput input on_files />
    }
}

/// It is never seen. A click on it opens the browser's dialog.
#[component]
pub fn FileInput(
    input: NodeRef<html::Input>,
    #[prop(optional)] takes_folder: bool,
    on_files: impl Fn(web_sys::FileList) + 'static,
) -> impl IntoView {
    let chosen = move |_| {
        let Some(input) = input.get_untracked() else { return };
        input.files().into_iter().for_each(&on_files);
        // So that choosing the same file again is a change too.
        input.set_value("");
    };
    view! { <input type="file" multiple hidden node_ref=input on:change=chosen /> }
        .attr("webkitdirectory", takes_folder)
}
