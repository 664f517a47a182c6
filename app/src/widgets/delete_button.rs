use leptos::prelude::*;

/// It takes two presses in a row.
#[component]
pub fn DeleteButton(#[prop(into)] disabled: Signal<bool>, on_delete: impl Fn() + 'static) -> impl IntoView {
    let is_doomed = RwSignal::new(false);
    let press = move |_| if is_doomed.get_untracked() { on_delete() } else { is_doomed.set(true) };
    view! {
        <button class="small quiet" class:doomed=is_doomed disabled=disabled on:click=press on:blur=move |_| _ = is_doomed.try_set(false)>
            {move || if is_doomed.get() { "Delete for good?" } else { "Delete" }}
        </button>
    }
}
