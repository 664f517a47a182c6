use leptos::prelude::*;

/// A labelled list to pick one value from.
#[component]
pub fn Choice<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: &'static [(T, &'static str)],
    value: RwSignal<T>,
) -> impl IntoView {
    let choose = move |event| {
        let chosen = options.iter().find(|(_, name)| *name == event_target_value(&event));
        chosen.into_iter().for_each(|(own, _)| value.set(*own));
    };
    let option = move |&(own, name): &(T, &'static str)| view! { <option prop:selected=move || value.get() == own>{name}</option> };
    view! { <label>{label}<select on:change=choose>{options.iter().map(option).collect_view()}</select></label> }
}
