//! The Compare view: the run on show beside another, opened where they part.

use std::sync::Arc;

use blockwise_analysis::alignment::{self, Alignment, Parting, Track};
use blockwise_analysis::steps;
use blockwise_repair::transcript::Stage;
use blockwise_running::runner::{EngineError, Entry, Runner};
use blockwise_running::suite::TestResult;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::marks;
use crate::state::State;
use crate::state::runs::{Shown, runs_alike};
use crate::widgets::EvenList;

const ROW: u32 = 42;

/// A run that the one on show can be compared with.
#[derive(Clone, PartialEq)]
struct Rival {
    label: String,
    code: String,
    entry: Entry,
    stage: Option<Stage>,
}

/// The likeliest first: other versions of the program, and then other tests, those with the opposite result first.
fn rivals(state: State, shown: &Shown) -> Vec<Rival> {
    let version =
        |label, code: &String, stage| Rival { label, code: code.clone(), entry: shown.entry, stage };
    let mut all = Vec::new();
    if let Some(task) = state
        .repair
        .task
        .get()
        .filter(|task| runs_alike(&task.with_code(shown.task.code.clone()), &shown.task))
    {
        all.push(version("Before the repair".to_owned(), &task.code, None));
        for round in state.repair.transcript.read().rounds.iter().rev() {
            all.extend(round.candidate.iter().map(|own| {
                version(format!("After the repair: {}", round.stage), &own.code, Some(round.stage))
            }));
        }
        all.retain(|own| own.code != shown.task.code && !own.code.trim().is_empty());
    }
    let tested = state.runs.tested.read();
    let passes = |index: usize| {
        tested.results.get(index).filter(|_| runs_alike(&tested.task, &shown.task)).map(TestResult::is_ok)
    };
    let mut tests: Vec<usize> =
        (0..shown.suite.tests.len()).filter(|&index| Entry::Test(index) != shown.entry).collect();
    // Neighbouring tests tend to be the most alike.
    let own = if let Entry::Test(own) = shown.entry { own } else { 0 };
    tests.sort_by_key(|&index| (passes(index) == Some(shown.result.is_ok()), index.abs_diff(own)));
    let test = |index: usize| {
        let result = passes(index).map_or("", |passes| if passes { "Passes: " } else { "Fails: " });
        Rival {
            entry: Entry::Test(index),
            ..version(
                format!("{result}{}", shown.suite.tests[index].name),
                &shown.task.code,
                shown.candidate_of_round,
            )
        }
    };
    all.into_iter().chain(tests.into_iter().map(test)).collect()
}

#[component]
pub fn CompareView(shown: Arc<Shown>) -> impl IntoView {
    let (state, shown) = (State::get(), StoredValue::new(shown));
    let all = Memo::new(move |_| rivals(state, &shown.read_value()));
    let rival = Memo::new(move |_| {
        let (all, wanted) = (all.read(), state.exploring.rival.read());
        all.iter()
            .find(|own| wanted.as_ref().is_some_and(|(code, entry)| (code, entry) == (&own.code, &own.entry)))
            .or(all.first())
            .cloned()
    });
    let recorded = RwSignal::new(None::<Result<Arc<Shown>, EngineError>>);
    Effect::new(move || {
        recorded.set(None);
        let Some(wanted) = rival.get() else { return };
        let task = shown.read_value().task.with_code(wanted.code.clone());
        if let Some(kept) = state.runs.tested.read_untracked().kept_run(&task, wanted.entry) {
            return recorded.set(Some(Ok(kept)));
        }
        spawn_local(async move {
            let run = async {
                state.record(task.clone(), wanted.entry, &state.python.discover(&task).await?.into()).await
            }
            .await;
            if rival.try_get_untracked().flatten() == Some(wanted) {
                recorded.set(Some(run.map(Arc::new)));
            }
        });
    });
    let choose = move |event| {
        let chosen = event_target_value(&event)
            .parse()
            .ok()
            .and_then(|at: usize| all.read_untracked().get(at).cloned());
        state.exploring.rival.set(chosen.map(|own| (own.code, own.entry)));
    };
    let swap = move |_| {
        let (Some(other), own) = (rival.get_untracked(), shown.get_value()) else { return };
        state.exploring.rival.set(Some((own.task.code.clone(), own.entry)));
        state.inspect(own.task.with_code(other.code), other.entry, other.stage, None);
    };
    let option = move |(at, own): (usize, Rival)| view! { <option value=at prop:selected={rival.read().as_ref() == Some(&own)}>{own.label.clone()}</option> };
    let body = move || match recorded.get() {
        None => {
            view! { <p class="empty"><span class="aside working">"Running the other"</span></p> }.into_any()
        }
        Some(Err(error)) => view! { <p class="empty" role="alert">{error.0}</p> }.into_any(),
        Some(Ok(other)) => view! { <SideBySide sides=[shown.get_value(), other] /> }.into_any(),
    };
    view! {
        <Show when=move || !all.read().is_empty() fallback=|| view! { <p class="empty">"There is no other run to compare with. Add a second test, or have a model repair the program."</p> }>
            <div class="tools">
                <label>"With"<select aria-label="Compare with" on:change=choose>{move || all.get().into_iter().enumerate().map(option).collect_view()}</select></label>
                <span class="spacer"></span>
                <button class="small quiet" title="Step through the other run" on:click=swap>"Swap sides"</button>
            </div>
            {body}
        </Show>
    }
}

#[component]
fn SideBySide(sides: [Arc<Shown>; 2]) -> impl IntoView {
    let runs = State::get().runs;
    let versions = (sides[0].task.code != sides[1].task.code)
        .then(|| Track::of_versions(sides.each_ref().map(|own| (&own.recording, own.test()))));
    let tracks = versions.as_ref().map_or_else(
        || sides.each_ref().map(|own| own.indexes.track(&own.recording, own.test())),
        <[Track; 2]>::each_ref,
    );
    let aligned =
        Alignment::new(sides.each_ref().map(|own| &own.recording), tracks, sides[0].entry == sides[1].entry);
    let (count, parting) = (aligned.row_count, aligned.parting);
    let heads = sides.each_ref().map(|own| view! {
        <div>{marks::result_status(Some(&own.result))}<p title=own.result.summary()><code>{own.title.clone()}</code><span class="aside">{own.result.summary()}</span></p></div>
    });
    let (sides, aligned) = (StoredValue::new(sides), StoredValue::new(aligned));
    // A row that only the other run has is not the cursor's, and is shown until the cursor moves.
    let picked = RwSignal::new(None::<(usize, usize)>);
    let go = move |row: usize| {
        aligned.read_value().step_at(row).into_iter().for_each(|step| runs.go_to(step));
        picked.set(Some((row, runs.cursor.get_untracked())));
    };
    let go_to_parting = move || parting.into_iter().for_each(|parting| go(parting.row()));
    Effect::new(move || untrack(go_to_parting));
    let current = Memo::new(move |_| match picked.get() {
        Some((row, cursor)) if cursor == runs.cursor.get() => row,
        _ => aligned.read_value().row_of(runs.cursor.get()),
    });
    let row = move |row: usize| {
        let (sides, steps) = (sides.get_value(), aligned.read_value().pair(row));
        let texts = [0, 1].map(|side| {
            steps[side].map(|step| {
                (steps::code(&sides[side].recording, step), alignment::effect(&sides[side].recording, step))
            })
        });
        let differs = |pick: fn(&(String, String)) -> &String| {
            texts[0].as_ref().map(pick) != texts[1].as_ref().map(pick)
        };
        let (has_other_code, has_other_effect) = (differs(|own| &own.0), differs(|own| &own.1));
        let cell = |side: usize| match steps[side].zip(texts[side].clone()) {
            Some((step, (code, effect))) => view! {
                <div title=format!("{code}\n{effect}")>
                    <span class="number">{sides[side].recording.span(step).line}</span>
                    <span class="code" class:differs=has_other_code>{code.clone()}</span>
                    <span class="effect" class:differs=has_other_effect>{effect.clone()}</span>
                </div>
            }
            .into_any(),
            None => view! { <div class="absent"></div> }.into_any(),
        };
        view! {
            <div role="listitem" class="pair" class:parting={parting.map(Parting::row) == Some(row)} aria-current=move || (current.get() == row).then_some("step") on:click=move |_| go(row)>
                {[0, 1].map(cell)}
            </div>
        }
    };
    let line = move |row: usize| {
        let steps = aligned.read_value().pair(row);
        (0..2).find_map(|side| Some(sides.read_value()[side].recording.span(steps[side]?).line)).unwrap_or(1)
    };
    let verdict = match parting {
        Some(Parting::Path(row)) => format!("They first take different paths at line {}.", line(row)),
        Some(Parting::Value(row)) => format!("Their values first differ at line {}.", line(row)),
        None => "They take the same path, with the same values.".to_owned(),
    };
    view! {
        <div class="pair heads">{heads}</div>
        <p class="parting-note" role="status">{verdict}" "{parting.map(|_| view! { <button class="link" on:click=move |_| go_to_parting()>"Go there"</button> })}</p>
        <EvenList label="Aligned steps" height=ROW count=Signal::stored(count) current row />
    }
}
