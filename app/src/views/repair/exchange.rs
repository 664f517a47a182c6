//! One call to the model: its words as they stream, what the recording says to them, and the exact request and reply.

use blockwise_repair::methods::Method;
use blockwise_repair::reply::without_reasoning;
use blockwise_repair::transcript::{Exchange, Purpose};
use leptos::prelude::*;

use super::doubts::suggestions_view;
use super::remark::{GoTo, answered_view, caveat_view, citations_view, markdown_view};
use super::round::part;
use crate::state::chosen_model::Wait;
use crate::state::conversation::Conversation;
use crate::state::conversations::Conversations;
use crate::widgets::CopyButton;

const STREAMED_TAIL_LINES: usize = 6;

fn field<T: Default + PartialEq + Send + Sync + 'static>(
    conversation: Conversation,
    round: usize,
    exchange: usize,
    pick: fn(&Exchange) -> T,
) -> Memo<T> {
    part(conversation, round, move |round| round.exchanges.get(exchange).map(pick).unwrap_or_default())
}

#[component]
pub fn ExchangeView(conversation: Conversation, round: usize, exchange: usize, go_to: GoTo) -> impl IntoView {
    let model = expect_context::<Conversations>().model;
    let text = move |pick: fn(&Exchange) -> String| field(conversation, round, exchange, pick);
    let title = text(|call| {
        match call.purpose {
            Purpose::Draft => "Program",
            Purpose::Diagnosis => "Verdicts",
            Purpose::Fix => "Fix",
            Purpose::Explanation => "Explanation",
            Purpose::Hint => "Hint",
            Purpose::Tests => "Tests",
        }
        .to_owned()
    });
    let (sent, messages) = (text(|call| call.sent.clone()), text(Exchange::request));
    // A hint's own reply and reasoning may hold the code that its remark leaves out.
    let reasoning =
        text(|call| if call.purpose == Purpose::Hint { String::new() } else { call.all_reasoning() });
    let reply = text(|call| {
        if call.purpose == Purpose::Hint {
            call.remark.clone()
        } else {
            without_reasoning(&call.reply).trim().to_owned()
        }
    });
    let remark = text(|call| call.remark.clone());
    let shows_stream = field(conversation, round, exchange, |call| {
        !matches!(call.purpose, Purpose::Hint | Purpose::Explanation)
    });
    let (citations, answered) = (
        field(conversation, round, exchange, |call| call.citations.clone()),
        field(conversation, round, exchange, |call| call.answered.clone()),
    );
    let suggested = field(conversation, round, exchange, |call| call.suggested_tests.clone());
    let is_uncited = field(conversation, round, exchange, |call| {
        call.purpose == Purpose::Explanation
            && call.tokens.is_some()
            && !call.remark.is_empty()
            && call.citations.is_empty()
    });
    // Only our own method numbers steps as the timeline does.
    let step_links = Some(go_to)
        .filter(|_| conversation.peek(|conversation| conversation.transcript.method) == Method::Grounded);
    let problem = text(|call| call.problem.clone().unwrap_or_default());
    let waiting = text(|call| call.waiting.clone().unwrap_or_default());
    let notes = field(conversation, round, exchange, |call| call.notes.clone());
    let is_open = part(conversation, round, move |round| {
        exchange + 1 == round.exchanges.len()
            && round.exchanges[exchange].tokens.is_none()
            && round.exchanges[exchange].problem.is_none()
    });
    let is_streaming =
        Memo::new(move |_| is_open.get() && conversation.is_running() && model.wait.read().is_none());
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
        {move || notes.get().into_iter().map(|note| view! { <p class="warning-text">{note}</p> }).collect_view()}
        <Show when=move || !remark.read().is_empty()><div class="remark">{move || markdown_view(&remark.read(), step_links)}</div></Show>
        <Show when=move || is_streaming.get()>
            <p class="aside working">{activity}</p>
            <Show when=move || shows_stream.get()><pre class="stream">{tail}</pre></Show>
        </Show>
        {move || citations_view(citations.get(), go_to)}
        <Show when=move || is_uncited.get()><p class="aside">"It cites no value, so none of this was checked."</p></Show>
        {move || caveat_view(citations.read().iter())}
        {move || answered.get().into_iter().map(|answered| answered_view(answered, go_to)).collect_view()}
        {move || suggestions_view(suggested.get())}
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
        <Show when=shows_problem><p class="warning-text">{problem}</p></Show>
    }
}
