//! One round: what it is about, what the model was shown, and what came of it.

use blockwise_models::conversation::Partner;
use blockwise_project::text::{count, thousands};
use blockwise_repair::methods::Method;
use blockwise_repair::transcript::{Evidence, Round, ShownBlock, Stage};
use leptos::prelude::*;

use super::candidate::CandidateView;
use super::doubts::DoubtView;
use super::exchange::ExchangeView;
use super::remark::{GoTo, steps_view};
use crate::state::conversation::Conversation;
use crate::state::conversations::Conversations;
use crate::state::layout::Layout;
use crate::state::workspace::Workspace;
use crate::views::findings::sentence_view;
use crate::views::marks;
use crate::widgets::CopyButton;

/// One part of a round, as a signal that wakes its readers only when that part changes.
pub fn part<T: Default + PartialEq + Send + Sync + 'static>(
    conversation: Conversation,
    round: usize,
    pick: impl Fn(&Round) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new(move |_| {
        conversation.with_transcript(|transcript| transcript.rounds.get(round).map(&pick).unwrap_or_default())
    })
}

#[component]
pub fn RoundView(conversation: Conversation, index: usize) -> impl IntoView {
    let layout = expect_context::<Layout>();
    let conversations = expect_context::<Conversations>();
    let workspace = expect_context::<Workspace>();

    let failure = part(conversation, index, |round| round.failure.clone());
    let blocks = part(conversation, index, |round| round.blocks.clone());
    let exchanges = part(conversation, index, |round| round.exchanges.len());
    let tokens = part(conversation, index, |round| {
        Some(round.tokens()).filter(|tokens| tokens.count > 0).map(|tokens| tokens.to_string())
    });
    let stage = part(conversation, index, |round| Some(round.stage));
    let title = move || stage.get().map(|stage| stage.to_string());
    // A failure is not told twice running, as it would be for every sample of a round.
    let has_new_failure = Memo::new(move |_| {
        conversation.with_transcript(|transcript| {
            let (round, before) =
                (transcript.rounds.get(index), index.checked_sub(1).and_then(|at| transcript.rounds.get(at)));
            round.is_some_and(|round| match round.stage {
                Stage::Repair(_) if transcript.method == Method::Grounded => {
                    before.is_none_or(|before| before.project != round.project)
                }
                stage => matches!(
                    stage,
                    Stage::Search | Stage::Finish(_) | Stage::Repair(_) | Stage::Sample { number: 1, .. }
                ),
            })
        })
    });
    let evidence = part(conversation, index, |round| round.evidence.clone());
    let question = part(conversation, index, |round| round.question.clone());
    let remarks = part(conversation, index, |round| round.remarks.clone());
    let is_running = Signal::derive(move || conversation.is_running());
    let go_to: GoTo = Callback::new(move |(entry, step)| {
        conversations.inspect_round(conversation, index, entry, step);
        layout.bring_up(layout.view.get_untracked());
    });
    let show = move |step| go_to.run((None, step));
    let judged = move |wanted: fn(Option<bool>) -> bool| {
        let is_wanted =
            move |block: &ShownBlock| block.verdict.as_ref().is_some_and(|verdict| wanted(verdict.correct));
        let item = move |block: ShownBlock| {
            view! {
                <li>
                    <button class="judged" title="Go to this block" on:click=move |_| show(Some(block.step))>
                        <span class="judged-code"><span class="number">{block.place.trim_start_matches("Line ").to_owned()}</span><code>{block.code}</code></span>
                    </button>
                    {block.verdict.as_ref().map(marks::verdict_view)}
                </li>
            }
        };
        blocks.get().into_iter().filter(is_wanted).map(item).collect::<Vec<_>>()
    };
    let is_other: fn(Option<bool>) -> bool = |correct| correct != Some(false);
    let others = Memo::new(move |_| {
        blocks
            .read()
            .iter()
            .filter_map(|block| block.verdict.as_ref())
            .filter(|verdict| is_other(verdict.correct))
            .count()
    });
    let is_unread = part(conversation, index, |round| {
        !round.blocks.is_empty()
            && round.blocks.iter().all(|block| block.verdict.is_none())
            && round.exchanges.iter().any(|exchange| exchange.tokens.is_some())
    });
    let has_authors = Memo::new(move |_| conversation.with(|plain| plain.replay_authors().is_some()));
    let project = part(conversation, index, |round| Some(round.project.clone()));
    let is_outdated = Memo::new(move |_| {
        conversation.partner == Partner::Tutor
            && project.read().as_ref().is_some_and(|then| !workspace.task.read().has_code_of(then))
    });
    view! {
        <article class="round" aria-label=title>
            <h3>{title}<Show when=move || { has_authors.get() && index < conversation.replayed_rounds.get() }><span class="tag">"replay"</span></Show><Show when=move || is_outdated.get()><span class="tag">"earlier code"</span></Show><span class="aside">{tokens}</span></h3>
            <Show when=move || !question.read().is_empty()><p class="question">{question}</p></Show>
            <Show when=move || matches!(stage.get(), Some(Stage::Restart(_)))>
                <p class="aside">"A fresh start: the model is told what has been ruled out, and plans anew."</p>
            </Show>
            <Show when=move || has_new_failure.get()>
                <p class="round-failure">{failure}" "<button class="link" on:click=move |_| show(None)>"Show its blocks"</button></p>
            </Show>
            {move || remarks.get().into_iter().map(|remark| sentence_view(&remark.text, remark.step, move |step| show(Some(step)))).collect_view()}
            {move || evidence.get().map(|evidence| evidence_view(evidence, go_to, is_running))}
            <ul class="verdicts">{move || judged(|correct| correct == Some(false))}</ul>
            <Show when=move || { others.get() > 0 }>
                <details>
                    <summary>{move || format!("{} not judged wrong", count(others.get(), "block"))}</summary>
                    <ul class="verdicts">{move || judged(is_other)}</ul>
                </details>
            </Show>
            <Show when=move || is_unread.get()><p class="aside">"The model's reply has no verdict that could be read."</p></Show>
            <For each=move || 0..exchanges.get() key=|exchange| *exchange children=move |exchange| view! { <ExchangeView conversation round=index exchange go_to /> } />
            <CandidateView conversation round=index />
        </article>
    }
}

fn evidence_view(evidence: Evidence, go_to: GoTo, is_running: Signal<bool>) -> AnyView {
    match evidence {
        Evidence::Searching(tried) => view! { <p class="aside" class:working=is_running>{format!("Trying small edits: {} so far", thousands(tried))}</p> }.into_any(),
        Evidence::Undecided(tried, doubt) => view! {
            <p class="aside">{format!("Tried {}. Some pass your tests, which are too few to show that one is right.", count(tried, "small edit"))}</p>
            {doubt.map(|doubt| view! { <DoubtView doubt is_offered=false /> })}
        }.into_any(),
        Evidence::EditsTried(tried) => view! { <p class="aside">{format!("Tried {} at the most suspect lines.", count(tried, "small edit"))}</p> }.into_any(),
        Evidence::Excerpt(text) => view! { <details><summary>"The evidence that the model reads"</summary>{steps_view(&text, go_to)}</details> }.into_any(),
        Evidence::Feedback(text) => {
            let lines: Vec<&str> =
                text.lines().filter(|line| !line.is_empty() && !line.starts_with("```")).collect();
            view! { <details open><summary>"Feedback to the model"</summary><pre tabindex="0">{lines.join("\n")}</pre></details> }.into_any()
        }
        Evidence::InlineTraces(text) => view! {
            <details>
                <summary>"The traces that the model reads"</summary>
                <pre class="unwrapped" tabindex="0">{text.clone()}</pre>
                <CopyButton label="Copy" text small=true />
            </details>
        }
        .into_any(),
    }
}
