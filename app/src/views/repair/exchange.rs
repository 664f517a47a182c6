//! One call to the model: its words as they stream, what the recording says to them, and the exact request and reply.

use blockwise_repair::methods::Method;
use blockwise_repair::reply::without_reasoning;
use blockwise_repair::transcript::{Exchange, Purpose};
use leptos::prelude::*;

use super::doubts::suggestions_view;
use super::remark::{GoTo, answered_view, caveat_view, citations_view, markdown_view};
use super::round::part;
use crate::state::State;
use crate::state::model::Wait;
use crate::state::thread::Thread;
use crate::widgets::CopyButton;

const STREAMED_TAIL_LINES: usize = 6;

fn field<T: Default + PartialEq + Send + Sync + 'static>(
    thread: Thread,
    round: usize,
    exchange: usize,
    pick: fn(&Exchange) -> T,
) -> Memo<T> {
    part(thread.transcript, round, move |own| own.exchanges.get(exchange).map(pick).unwrap_or_default())
}

#[component]
pub fn ExchangeView(thread: Thread, round: usize, exchange: usize, go_to: GoTo) -> impl IntoView {
    let model = State::get().model;
    let text = move |pick: fn(&Exchange) -> String| field(thread, round, exchange, pick);
    let title = text(|own| {
        match own.purpose {
            Purpose::Draft => "Program",
            Purpose::Diagnosis => "Verdicts",
            Purpose::Fix => "Fix",
            Purpose::Explanation => "Explanation",
            Purpose::Hint => "Hint",
            Purpose::Tests => "Tests",
        }
        .to_owned()
    });
    let (sent, messages) = (text(|own| own.sent.clone()), text(Exchange::request));
    // A hint's own reply and reasoning may hold the code that its remark leaves out.
    let reasoning =
        text(|own| if own.purpose == Purpose::Hint { String::new() } else { own.all_reasoning() });
    let reply = text(|own| {
        if own.purpose == Purpose::Hint {
            own.remark.clone()
        } else {
            without_reasoning(&own.reply).trim().to_owned()
        }
    });
    let remark = text(|own| own.remark.clone());
    let shows_stream =
        field(thread, round, exchange, |own| !matches!(own.purpose, Purpose::Hint | Purpose::Explanation));
    let (citations, answered) = (
        field(thread, round, exchange, |own| own.citations.clone()),
        field(thread, round, exchange, |own| own.answered.clone()),
    );
    let suggested = field(thread, round, exchange, |own| own.suggested_tests.clone());
    let is_uncited = field(thread, round, exchange, |own| {
        own.purpose == Purpose::Explanation
            && own.tokens.is_some()
            && !own.remark.is_empty()
            && own.citations.is_empty()
    });
    // Only our own method numbers steps as the timeline does.
    let step_links = Some(go_to).filter(|_| thread.transcript.read_untracked().method == Method::Grounded);
    let problem = text(|own| own.problem.clone().unwrap_or_default());
    let waiting = text(|own| own.waiting.clone().unwrap_or_default());
    let notes = field(thread, round, exchange, |own| own.notes.clone());
    let is_open = part(thread.transcript, round, move |own| {
        exchange + 1 == own.exchanges.len()
            && own.exchanges[exchange].tokens.is_none()
            && own.exchanges[exchange].problem.is_none()
    });
    let is_streaming =
        Memo::new(move |_| is_open.get() && thread.is_running() && model.wait.read().is_none());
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
        <Show when=move || !remark.read().is_empty()><div class="remark">{move || markdown_view(&remark.read(), step_links)}</div></Show>
        <Show when=move || is_streaming.get()>
            <p class="aside working">{activity}</p>
            <Show when=move || shows_stream.get()><pre class="stream">{tail}</pre></Show>
        </Show>
        {move || citations_view(citations.get(), go_to)}
        <Show when=move || is_uncited.get()><p class="aside">"It cites no value, so none of this was checked."</p></Show>
        {move || caveat_view(citations.read().iter())}
        {move || answered.get().into_iter().map(|own| answered_view(own, go_to)).collect_view()}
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
        <Show when=shows_problem><p class="exchange-problem">{problem}</p></Show>
    }
}
