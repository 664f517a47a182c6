//! One call to the model: its reply as it streams, and afterwards the exact request and reply.

use blockwise_core::reply::without_reasoning;
use blockwise_core::transcript::{Exchange, Purpose};
use leptos::prelude::*;

use super::round::part;
use crate::state::State;
use crate::state::model::Wait;
use crate::widgets::CopyButton;

const STREAMED_TAIL_LINES: usize = 6;

#[component]
pub fn ExchangeView(round: usize, exchange: usize) -> impl IntoView {
    let State { repair, model, .. } = State::get();
    let text = move |pick: fn(&Exchange) -> String| {
        part(repair.transcript, round, move |own| own.exchanges.get(exchange).map(pick).unwrap_or_default())
    };
    let title = text(|own| {
        match own.purpose {
            Purpose::Draft => "Program",
            Purpose::Diagnosis => "Verdicts",
            Purpose::Fix => "Fix",
        }
        .to_owned()
    });
    let (sent, messages) = (text(|own| own.sent.clone()), text(Exchange::request));
    let (reasoning, reply) =
        (text(Exchange::all_reasoning), text(|own| without_reasoning(&own.reply).trim().to_owned()));
    let problem = text(|own| own.problem.clone().unwrap_or_default());
    let waiting = text(|own| own.waiting.clone().unwrap_or_default());
    let notes = part(repair.transcript, round, move |own| {
        own.exchanges.get(exchange).map(|own| own.notes.clone()).unwrap_or_default()
    });
    let is_open = part(repair.transcript, round, move |own| {
        exchange + 1 == own.exchanges.len()
            && own.exchanges[exchange].tokens.is_none()
            && own.exchanges[exchange].problem.is_none()
    });
    let is_streaming =
        Memo::new(move |_| is_open.get() && repair.is_running() && model.wait.read().is_none());
    let tail = move || {
        let all = reply.read();
        let lines: Vec<&str> = all.lines().collect();
        lines[lines.len().saturating_sub(STREAMED_TAIL_LINES)..].join("\n")
    };
    // While it waits to be tried again, the same words stand in the box below.
    let shows_problem = move || {
        !problem.read().is_empty()
            && !matches!(&*model.wait.read(), Some(Wait::Retry(error)) if error.message == *problem.read())
    };
    let activity = move || match (waiting.get(), reply.read().is_empty(), reasoning.read().is_empty()) {
        (waiting, ..) if !waiting.is_empty() => waiting,
        (_, true, true) => "Waiting for the model".to_owned(),
        (_, true, false) => "The model is thinking".to_owned(),
        (_, false, _) => "The model is writing".to_owned(),
    };
    view! {
        {move || notes.get().into_iter().map(|note| view! { <p class="exchange-problem">{note}</p> }).collect_view()}
        <Show when=move || is_streaming.get()>
            <p class="aside working">{activity}</p>
            <pre class="stream">{tail}</pre>
        </Show>
        <Show when=move || !reasoning.read().is_empty()>
            <details><summary>"The model's reasoning"</summary><pre tabindex="0">{reasoning}</pre></details>
        </Show>
        <details class="exchange">
            <summary>{title}": request and reply"</summary>
            <h4>"Request"</h4>
            <pre tabindex="0">{messages}</pre>
            <details>
                <summary>"Exactly as sent, less your key"</summary>
                <pre tabindex="0">{sent}</pre>
                <CopyButton label="Copy" text=sent small=true />
            </details>
            <h4>"Reply"</h4>
            <pre tabindex="0">{move || Some(reply.get()).filter(|reply| !reply.is_empty()).unwrap_or_else(|| "(nothing came)".to_owned())}</pre>
        </details>
        <Show when=shows_problem><p class="exchange-problem">{problem}</p></Show>
    }
}
