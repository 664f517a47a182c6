//! The chosen method's numbers.

use blockwise_project::text::thousands;
use blockwise_repair::methods::{self, Method};
use blockwise_repair::trace::Granularity;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::layout::Layout;
use crate::state::settings::Settings;
use crate::widgets::OptionalNumber;

const MOST_TOKENS: u32 = 100_000_000;

#[component]
pub fn MethodForm() -> impl IntoView {
    let settings = expect_context::<Settings>();
    let layout = expect_context::<Layout>();
    let mut chosen = settings.preferences.read_untracked().repair;
    let (edited, defaults, method) = (StoredValue::new(chosen), chosen.defaults(), chosen.method);
    let temperature = chosen.temperature;
    let mut whole =
        move |label, field: fn(&mut methods::Settings) -> &mut Option<u32>, default: Option<usize>, range| {
            let on_change = move |number: Option<f64>| {
                *field(&mut edited.write_value()) = number.map(|number| number as u32);
            };
            let default = default.map_or("no cap".to_owned(), thousands);
            view! { <OptionalNumber label value=field(&mut chosen).map(f64::from) default range on_change /> }
        };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        settings.preferences.write().repair = edited.get_value();
        layout.close_dialog();
    };
    let kept = if defaults.granularity == Granularity::Block || method == Method::Grounded {
        "Blocks kept of a trace"
    } else {
        "Lines kept of a trace"
    };
    let fields = [
        Some(whole("Most rounds", |settings| &mut settings.rounds, Some(defaults.rounds as usize), 0..=50)),
        (method == Method::Next).then(|| {
            whole(
                "Samples in a round",
                |settings| &mut settings.samples,
                Some(defaults.samples as usize),
                1..=1000,
            )
        }),
        matches!(method, Method::Grounded | Method::Ldb)
            .then(|| whole(kept, |settings| &mut settings.blocks, Some(defaults.blocks), 1..=1000)),
        matches!(method, Method::Grounded | Method::Ldb | Method::Next).then(|| {
            whole(
                "Characters to a value",
                |settings| &mut settings.value_length,
                Some(defaults.value_length),
                1..=100_000,
            )
        }),
        Some(whole(
            "Tokens in a request",
            |settings| &mut settings.prompt_tokens,
            Some(defaults.prompt_tokens),
            1..=MOST_TOKENS,
        )),
        Some(whole(
            "Tokens in a reply",
            |settings| &mut settings.reply_tokens,
            defaults.reply_tokens,
            1..=MOST_TOKENS,
        )),
        Some(whole(
            "Tokens in all",
            |settings| &mut settings.token_budget,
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
