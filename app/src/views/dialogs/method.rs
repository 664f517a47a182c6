//! The chosen method's numbers.

use blockwise_project::text::thousands;
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::trace::Granularity;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::OptionalNumber;

const MOST_TOKENS: u32 = 100_000_000;

#[component]
pub fn MethodForm() -> impl IntoView {
    let state = State::get();
    let mut saved = state.settings.saved.read_untracked().repair;
    let (edited, defaults, method) = (StoredValue::new(saved), saved.defaults(), saved.method);
    let temperature = saved.temperature;
    let mut whole =
        move |label, field: fn(&mut Settings) -> &mut Option<u32>, default: Option<usize>, range| {
            let on_change =
                move |number: Option<f64>| *field(&mut edited.write_value()) = number.map(|own| own as u32);
            let default = default.map_or("no cap".to_owned(), thousands);
            view! { <OptionalNumber label value=field(&mut saved).map(f64::from) default range on_change /> }
        };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        state.settings.saved.write().repair = edited.get_value();
        state.dialog.set(None);
    };
    let kept = if defaults.granularity == Granularity::Block || method == Method::Grounded {
        "Blocks kept of a trace"
    } else {
        "Lines kept of a trace"
    };
    let fields = [
        Some(whole("Most rounds", |own| &mut own.rounds, Some(defaults.rounds as usize), 0..=50)),
        (method == Method::Next).then(|| {
            whole("Samples in a round", |own| &mut own.samples, Some(defaults.samples as usize), 1..=1000)
        }),
        matches!(method, Method::Grounded | Method::Ldb)
            .then(|| whole(kept, |own| &mut own.blocks, Some(defaults.blocks), 1..=1000)),
        matches!(method, Method::Grounded | Method::Ldb | Method::Next).then(|| {
            whole(
                "Characters to a value",
                |own| &mut own.value_length,
                Some(defaults.value_length),
                1..=100_000,
            )
        }),
        Some(whole(
            "Tokens in a request",
            |own| &mut own.prompt_tokens,
            Some(defaults.prompt_tokens),
            1..=MOST_TOKENS,
        )),
        Some(whole("Tokens in a reply", |own| &mut own.reply_tokens, defaults.reply_tokens, 1..=MOST_TOKENS)),
        Some(whole(
            "Tokens in all",
            |own| &mut own.token_budget,
            Some(defaults.token_budget),
            1..=MOST_TOKENS,
        )),
    ];
    view! {
        <form class="form" on:submit=save>
            <p class="aside">{format!("An empty field has {}'s own value, shown in grey. A value that you enter holds for every method.", method.title())}</p>
            <div class="columns">
                <OptionalNumber label="Temperature" value=temperature default=defaults.temperature.to_string() range=0..=2 step="any"
                    on_change=move |number| edited.write_value().temperature = number />
                {fields}
            </div>
            <p class="actions"><button class="primary">"Save"</button></p>
        </form>
    }
}
