//! A proposed program: its diff, its test results, what speaks against it, and Apply.

use blockwise_models::comparison;
use blockwise_models::workspace::Proposal;
use blockwise_project::diff;
use blockwise_repair::methods::Method;
use blockwise_repair::transcript::{Candidate, Stage, Standing};
use blockwise_sharing::bundle::View;
use leptos::prelude::*;

use super::apply::Apply;
use super::diff::diff_view;
use super::doubts::DoubtView;
use super::hunks::HunkChoice;
use super::round::part;
use super::score::score;
use crate::state::assistant::Assistant;
use crate::state::conversation::Conversation;
use crate::state::conversations::Conversations;
use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::view_options::ViewOptions;
use crate::views::marks::Status;
use crate::widgets::Glyph;

#[component]
pub fn CandidateView(conversation: Conversation, round: usize) -> impl IntoView {
    let assistant = expect_context::<Assistant>();
    let candidate = part(conversation, round, |round| round.candidate.clone());
    let is_searched = part(conversation, round, |round| round.stage == Stage::Search);
    move || {
        let Candidate { project, report, standing, doubts } = candidate.get()?;
        let task = conversation.task.get()?;
        let original = task.project.clone();
        let proposal = Proposal { original: original.clone(), candidate: project.clone() };
        let is_unchanged =
            proposal.patch().files().iter().all(|change| diff::hunks(&change.old, &change.new).is_empty());
        let objection = standing.objection().unwrap_or_default();
        let (tone, glyph, word, is_offered) = match standing {
            _ if is_unchanged => {
                return Some(
                    view! { <p class="warning-text">"The model gave your program back unchanged."</p> }
                        .into_any(),
                );
            }
            Standing::Repeat(_) => {
                return Some(
                    view! { <p class="warning-text">{objection}" It was not run again."</p> }.into_any(),
                );
            }
            Standing::Refused(_) => ("failed", Glyph::Cross, "Refused", false),
            Standing::SpecialCased(_) => ("warning", Glyph::Warning, "Flagged", true),
            Standing::Offered => ("", Glyph::Tick, "", true),
        };
        let passes = standing == Standing::Offered
            && report.as_ref().is_some_and(|report| report.visible_failures().is_empty());
        let score = match &report {
            Some(report) => is_offered.then(|| score(report, &task)).into_any(),
            None => view! { <p class="aside" class:working=move || conversation.is_running()>"Not tested yet"</p> }
                .into_any(),
        };
        let warning = (!word.is_empty()).then(|| view! {
            <p class="score"><span aria-hidden="true"><Status tone glyph word /></span><span><strong>{word}". "</strong>{objection}</span></p>
        });
        let proposed = project.clone();
        let is_best = move || {
            conversation.with_transcript(|transcript| {
                transcript.method == Method::Grounded
                    && !passes
                    && word.is_empty()
                    && transcript.program.as_ref() == Some(&proposed)
            })
        };
        let choice = (is_offered && report.is_some() && original.has_code())
            .then(|| view! { <HunkChoice task candidate=project.clone() /> });
        let searched = is_searched.get().then(|| view! {
            <p class="aside">
                "Found by search, with no model. It fits your tests, which does not make it right. "
                <button class="link" on:click=move |_| assistant.start_repair_without_search()>"Ask the model instead"</button>
            </p>
        });
        Some(
            view! {
                {diff_view(&original, &project, if is_offered { "Proposed change" } else { "Refused change" })}
                {searched}
                {score}
                <Show when=is_best><p class="aside">"This is the best so far."</p></Show>
                {warning}
                {is_offered.then(|| view! { <Actions round proposal passes /> })}
                {choice}
                {doubts.into_iter().map(|doubt| view! { <DoubtView doubt /> }).collect_view()}
            }
            .into_any(),
        )
    }
}

#[component]
fn Actions(round: usize, proposal: Proposal, passes: bool) -> impl IntoView {
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let options = expect_context::<ViewOptions>();
    let conversations = expect_context::<Conversations>();
    // Puts the user's failing run beside the same run of the candidate.
    let compare = move || {
        if let Some((request, rival)) =
            conversations.repair.peek(|repair| comparison::around_round(repair, round))
        {
            options.rival.set(rival);
            runs.inspect(request, None);
            layout.bring_up(View::Compare);
        }
    };
    let has_runs = proposal.original.has_code();
    view! {
        <Apply label="Apply" proposal passes>
            {has_runs.then(|| view! { <button on:click=move |_| compare()>"Compare runs"</button> })}
        </Apply>
    }
}
