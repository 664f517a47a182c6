//! A proposed program: its diff, its test results, what speaks against it, and Apply.

use blockwise_models::comparison;
use blockwise_models::workspace::Fit;
use blockwise_project::diff::{self, Line, Mark};
use blockwise_repair::methods::Method;
use blockwise_repair::transcript::{Candidate, Stage, Standing};
use blockwise_running::runner::Report;
use blockwise_sharing::bundle::View;
use leptos::prelude::*;

use super::doubts::DoubtView;
use super::round::part;
use crate::state::assistant::Assistant;
use crate::state::conversation::Conversation;
use crate::state::conversations::Conversations;
use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::view_options::ViewOptions;
use crate::state::workspace::Workspace;
use crate::views::marks::{self, Status};
use crate::widgets::Glyph;

#[component]
pub fn CandidateView(conversation: Conversation, round: usize) -> impl IntoView {
    let assistant = expect_context::<Assistant>();
    let candidate = part(conversation, round, |round| round.candidate.clone());
    let is_searched = part(conversation, round, |round| round.stage == Stage::Search);
    move || {
        let Candidate { code, report, standing, uncut, doubts } = candidate.get()?;
        let original = conversation.task.read().as_ref()?.code.clone();
        let is_unchanged = diff::hunks(&original, &code).is_empty();
        let objection = standing.objection().unwrap_or_default();
        let (tone, glyph, word, is_offered) = match standing {
            _ if is_unchanged => {
                return Some(
                    view! { <p class="exchange-problem">"The model gave your program back unchanged."</p> }
                        .into_any(),
                );
            }
            Standing::Repeat(_) => {
                return Some(
                    view! { <p class="exchange-problem">{objection}" It was not run again."</p> }.into_any(),
                );
            }
            Standing::Refused(_) => ("failed", Glyph::Cross, "Refused", false),
            Standing::SpecialCased(_) => ("warning", Glyph::Warning, "Flagged", true),
            Standing::Offered => ("", Glyph::Tick, "", true),
        };
        let passes = standing == Standing::Offered
            && report.as_ref().is_some_and(|report| report.visible_failures().is_empty());
        let score = match &report {
            Some(report) => is_offered.then(|| score(report)).into_any(),
            None => view! { <p class="aside" class:working=move || conversation.is_running()>"Not tested yet"</p> }
                .into_any(),
        };
        let warning = (!word.is_empty()).then(|| view! {
            <p class="score"><span aria-hidden="true"><Status tone glyph word /></span><span><strong>{word}". "</strong>{objection}</span></p>
        });
        let proposed = code.clone();
        let is_best = move || {
            conversation.with_transcript(|transcript| {
                transcript.method == Method::Grounded
                    && !passes
                    && word.is_empty()
                    && transcript.program.as_ref() == Some(&proposed)
            })
        };
        let uncut = uncut.map(|whole| view! {
            <details>
                <summary>"Cut to what the tests need. See all that the model changed"</summary>
                {diff_view(&original, &whole, "All that the model changed")}
                <p><button class="small" on:click=move |_| assistant.apply(whole.clone())>"Use all of it"</button></p>
            </details>
        });
        let searched = is_searched.get().then(|| view! {
            <p class="aside">
                "Found by search, with no model. It fits your tests, which does not make it right. "
                <button class="link" on:click=move |_| assistant.start_repair_without_search()>"Ask the model instead"</button>
            </p>
        });
        Some(
            view! {
                {diff_view(&original, &code, if is_offered { "Proposed change" } else { "Refused change" })}
                {searched}
                {score}
                <Show when=is_best><p class="aside">"This is the best so far."</p></Show>
                {warning}
                {is_offered.then(|| view! { <Actions round code original passes /> })}
                {uncut}
                {doubts.into_iter().map(|doubt| view! { <DoubtView doubt /> }).collect_view()}
            }
            .into_any(),
        )
    }
}

#[component]
fn Actions(round: usize, code: String, original: String, passes: bool) -> impl IntoView {
    let assistant = expect_context::<Assistant>();
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let options = expect_context::<ViewOptions>();
    let conversations = expect_context::<Conversations>();
    let has_runs = !original.trim().is_empty();
    let (code, original) = (StoredValue::new(code), StoredValue::new(original));
    let fit = move || {
        Fit::of(
            &workspace.task.read(),
            workspace.applied.read().as_ref(),
            &original.read_value(),
            &code.read_value(),
        )
    };
    let is_applied = move || fit() == Fit::IsApplied;
    let is_edited = move || fit() == Fit::WouldReplaceEdits;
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
    let action = move || {
        match is_applied() {
        true => view! {
            <span class="aside">"This is now your code."</span>
            <Show when=move || workspace.applied.read().is_some()><button on:click=move |_| assistant.undo_apply()>"Undo"</button></Show>
        }.into_any(),
        false => view! { <button class:primary=passes on:click=move |_| assistant.apply(code.get_value())>"Apply"</button> }.into_any(),
    }
    };
    view! {
        <p class="inline">{action}{has_runs.then(|| view! { <button on:click=move |_| compare()>"Compare runs"</button> })}</p>
        <Show when=is_edited><p class="aside">"You have edited the code since. This would replace your edits, and Undo brings them back."</p></Show>
    }
}

pub fn diff_view(old: &str, new: &str, label: &'static str) -> impl IntoView + use<> {
    let hunk = |lines: Vec<Line>| view! { <div class="hunk">{lines.into_iter().map(diff_line).collect_view()}</div> };
    view! { <div class="diff" role="group" aria-label=label tabindex="0">{diff::hunks(old, new).into_iter().map(hunk).collect_view()}</div> }
}

fn diff_line(line: Line) -> impl IntoView {
    let number = view! { <span class="number">{line.number}</span> };
    match line.mark {
        Mark::Kept => view! { <div>{number}"  "{line.text}</div> }.into_any(),
        Mark::Removed => view! { <del>{number}"- "{line.text}</del> }.into_any(),
        Mark::Added => view! { <ins>{number}"+ "{line.text}</ins> }.into_any(),
    }
}

fn score(report: &Report) -> impl IntoView + use<> {
    let line = |hidden: bool| {
        let (passed, all) = report.score(hidden);
        let mut results = report
            .results
            .iter()
            .enumerate()
            .filter(|(index, _)| report.is_hidden(*index) == hidden)
            .map(|(_, result)| result);
        let telling = results.clone().find(|result| !result.is_ok()).or(results.next())?;
        let mut text = match (report.suite.tests.is_empty(), hidden) {
            (true, _) if telling.is_ok() => "It runs to its end".to_owned(),
            (true, _) => "It still fails".to_owned(),
            (false, true) => format!("{passed} of {all} hidden tests pass"),
            (false, false) => format!("{passed} of {all} tests pass"),
        };
        if !telling.is_ok() {
            text += &format!(": {}", telling.summary());
        }
        Some(view! { <p class="score">{marks::result_status(Some(telling))}<span>{text}</span></p> })
    };
    (line(false), line(true))
}
