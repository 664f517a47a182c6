//! One call to the model: its reply as it streams, and afterwards the exact request and reply.

use blockwise_core::transcript::{Exchange, Purpose};
use leptos::prelude::*;

use super::round::part;
use crate::state::State;
use crate::widgets::CopyButton;

const STREAMED_TAIL_LINES: usize = 6;

#[component]
pub fn ExchangeView(round: usize, exchange: usize) -> impl IntoView {
    let repair = State::get().repair;
    let text = move |pick: fn(&Exchange) -> String| {
        part(repair.transcript, round, move |own| own.exchanges.get(exchange).map(pick).unwrap_or_default())
    };
    let title = text(|own| if own.purpose == Purpose::Diagnosis { "Verdicts" } else { "Fix" }.to_owned());
    let (sent, reasoning, reply) =
        (text(|own| own.sent.clone()), text(|own| own.reasoning.clone()), text(|own| own.reply.clone()));
    let problem = text(|own| own.problem.clone().unwrap_or_default());
    let messages = text(|own| {
        own.messages.iter().map(|message| format!("[{:?}]\n{}\n\n", message.role, message.content)).collect()
    });
    let is_open = part(repair.transcript, round, move |own| {
        exchange + 1 == own.exchanges.len()
            && own.exchanges[exchange].tokens.is_none()
            && own.exchanges[exchange].problem.is_none()
    });
    let is_streaming = Memo::new(move |_| is_open.get() && repair.is_running());
    let tail = move || {
        let all = reasoning.get() + &reply.read();
        let lines: Vec<&str> = all.lines().collect();
        lines[lines.len().saturating_sub(STREAMED_TAIL_LINES)..].join("\n")
    };
    // While it waits to be tried again, the same words stand in the box below.
    let shows_problem = move || {
        !problem.read().is_empty()
            && repair.failed_call.read().as_ref().is_none_or(|error| error.message != *problem.read())
    };
    view! {
        <Show when=move || is_streaming.get()>
            <p class="aside working">{move || if reply.read().is_empty() && reasoning.read().is_empty() { "Waiting for the model" } else { "The model is writing" }}</p>
            <pre class="stream">{tail}</pre>
        </Show>
        <details class="exchange">
            <summary>{title}": request and reply"</summary>
            <h4>"Request"</h4>
            <pre tabindex="0">{messages}</pre>
            <details>
                <summary>"Exactly as sent, less your key"</summary>
                <pre tabindex="0">{sent}</pre>
                <CopyButton label="Copy" text=sent />
            </details>
            <Show when=move || !reasoning.read().is_empty()><h4>"Reasoning"</h4><pre tabindex="0">{reasoning}</pre></Show>
            <h4>"Reply"</h4>
            <pre tabindex="0">{move || Some(reply.get()).filter(|reply| !reply.is_empty()).unwrap_or_else(|| "(nothing came)".to_owned())}</pre>
        </details>
        <Show when=shows_problem><p class="exchange-problem">{problem}</p></Show>
    }
}
