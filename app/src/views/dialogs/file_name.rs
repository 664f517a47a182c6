//! Naming a new file, or the one in the editor.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::layout::Layout;
use crate::state::workspace::Workspace;

#[component]
pub fn FileNameForm(is_new: bool) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let old = workspace.open_file.get_untracked();
    let (typed, refusal) =
        (RwSignal::new(if is_new { String::new() } else { old.clone() }), RwSignal::new(None));
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = typed.get_untracked();
        match if is_new { workspace.add_file(&typed) } else { workspace.rename_file(&old, &typed) } {
            Ok(()) => layout.close_dialog(),
            Err(error) => refusal.set(Some(error.to_string())),
        }
    };
    view! {
        <form class="form" on:submit=save>
            <label>
                "File name"
                <input class="mono" autofocus autocomplete="off" autocapitalize="off" spellcheck="false" placeholder="helpers.py" bind:value=typed on:input=move |_| refusal.set(None) />
            </label>
            <p class="aside">"A name that ends in .py can be imported, and any other can be opened. A / puts it in a folder, as in shop/cart.py."</p>
            {move || refusal.get().map(|why| view! { <p class="warning-text" role="alert">{why}</p> })}
            <p class="actions"><button class="primary">{if is_new { "Add" } else { "Rename" }}</button></p>
        </form>
    }
}
