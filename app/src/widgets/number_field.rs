use leptos::prelude::*;

#[component]
pub fn NumberField(label: &'static str, value: RwSignal<u32>, most: u32) -> impl IntoView {
    let read = move |event| {
        value.set(event_target_value(&event).parse::<f64>().map_or(1, |number| number as u32).clamp(1, most));
    };
    view! { <label>{label}<input type="number" required min="1" max=most value=value.get_untracked() on:input=read /></label> }
}

/// A number that may be left empty, when `default` says what is used. The form checks its range.
#[component]
pub fn OptionalNumber(
    label: &'static str,
    value: Option<f64>,
    default: String,
    range: std::ops::RangeInclusive<u32>,
    #[prop(default = "1")] step: &'static str,
    on_change: impl Fn(Option<f64>) + 'static,
) -> impl IntoView {
    view! {
        <label>
            {label}
            <input type="number" min=*range.start() max=*range.end() step=step value=value placeholder=default
                on:input=move |event| on_change(event_target_value(&event).parse().ok()) />
        </label>
    }
}
