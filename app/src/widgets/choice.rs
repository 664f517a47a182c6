use leptos::prelude::*;

/// A list to pick one value from.
#[component]
pub fn Select<T: Copy + PartialEq + Send + Sync + 'static>(
    options: &'static [(T, &'static str)],
    value: Signal<T>,
    on_choose: impl Fn(T) + 'static,
) -> impl IntoView {
    let choose = move |event| {
        let chosen = options.iter().find(|(_, name)| *name == event_target_value(&event));
        chosen.into_iter().for_each(|&(choice, _)| on_choose(choice));
    };
    let option = move |&(choice, name): &(T, &'static str)| view! { <option prop:selected=move || value.get() == choice>{name}</option> };
    view! { <select on:change=choose>{options.iter().map(option).collect_view()}</select> }
}

/// One with a label, bound to a signal.
#[component]
pub fn Choice<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: &'static [(T, &'static str)],
    value: RwSignal<T>,
) -> impl IntoView {
    view! { <label>{label}<Select options value={Signal::<T>::from(value)} on_choose=move |choice| value.set(choice) /></label> }
}
