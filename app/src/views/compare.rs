//! The Compare view: the run on show beside another, opened where they part.

use std::sync::Arc;

use blockwise_analysis::alignment::{self, Alignment, Parting, Track};
use blockwise_analysis::steps;
use blockwise_models::comparison::{self, Rival, RivalId};
use blockwise_models::run::Run;
use blockwise_models::run::RunRequest;
use blockwise_repair::trace;
use blockwise_running::runner::EngineError;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::marks;
use crate::state::conversations::Conversations;
use crate::state::cursor::Cursor;
use crate::state::runs::Runs;
use crate::state::view_options::ViewOptions;
use crate::widgets::EvenList;

const ROW: u32 = 42;

#[component]
pub fn CompareView(run: Arc<Run>) -> impl IntoView {
    let runs = expect_context::<Runs>();
    let options = expect_context::<ViewOptions>();
    let conversations = expect_context::<Conversations>();
    let (run, repair, choice) = (StoredValue::new(run), conversations.repair, options.rival);
    let all = Memo::new(move |_| {
        repair.with(|repair| comparison::rivals(&run.read_value(), repair, &runs.results.read()))
    });
    let rival = Memo::new(move |_| comparison::chosen(&all.read(), choice.read().as_ref()).cloned());
    let recorded = RwSignal::new(None::<Result<Arc<Run>, EngineError>>);
    let (is_stopped, again) = (RwSignal::new(false), RwSignal::new(()));
    Effect::new(move || {
        again.with(|()| {});
        recorded.set(None);
        is_stopped.set(false);
        let Some(wanted) = rival.get() else { return };
        // Whose code it is matters only once it is on show.
        let request = RunRequest { candidate_of_round: None, ..wanted.request(&run.read_value()) };
        if let Some(kept) = runs.results.read_untracked().kept_run(&request) {
            return recorded.set(Some(Ok(kept)));
        }
        let job = runs
            .comparing
            .start(async move { request.record(&runs.python, &runs.results.get_untracked()).await });
        spawn_local(async move {
            match job.await {
                _ if rival.try_get_untracked().flatten() != Some(wanted) => {}
                Some(other) => recorded.set(Some(other.map(Arc::new).inspect(|other| runs.keep(other)))),
                None => is_stopped.set(!untrack(|| runs.comparing.is_busy())),
            }
        });
    });
    let choose = move |event| {
        let chosen = event_target_value(&event)
            .parse()
            .ok()
            .and_then(|at: usize| all.read_untracked().get(at).cloned());
        choice.set(chosen.map(|rival| rival.id));
    };
    let swap = move |_| {
        let (Some(other), run) = (rival.get_untracked(), run.get_value()) else { return };
        choice.set(Some(RivalId::of(&run)));
        runs.inspect(other.request(&run), None);
    };
    let option = move |(at, other): (usize, Rival)| view! { <option value=at prop:selected={rival.read().as_ref() == Some(&other)}>{other.label.clone()}</option> };
    let body = move || {
        match recorded.get() {
        None if is_stopped.get() => view! {
            <div class="empty"><p>"You stopped the other run."</p><button class="small" on:click=move |_| again.set(())>"Run it again"</button></div>
        }.into_any(),
        None => view! {
            <div class="empty"><p><span class="aside working">"Running the other"</span></p><button class="small" on:click=move |_| _ = runs.comparing.stop()>"Stop the other run"</button></div>
        }.into_any(),
        Some(Err(error)) => view! { <p class="empty" role="alert">{error.0}</p> }.into_any(),
        Some(Ok(other)) => view! { <SideBySide sides=[run.get_value(), other] /> }.into_any(),
    }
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
fn SideBySide(sides: [Arc<Run>; 2]) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let versions = (sides[0].task.project != sides[1].task.project)
        .then(|| Track::of_versions(sides.each_ref().map(|run| (&run.recording, run.test()))));
    let tracks = versions.as_ref().map_or_else(
        || sides.each_ref().map(|run| run.indexes.track(&run.recording, run.test())),
        <[Track; 2]>::each_ref,
    );
    let aligned =
        Alignment::new(sides.each_ref().map(|run| &run.recording), tracks, sides[0].entry == sides[1].entry);
    let (count, parting) = (aligned.row_count, aligned.parting);
    let heads = sides.each_ref().map(|run| view! {
        <div>{marks::result_status(Some(&run.result))}<p title=run.result.summary()><code>{run.title.clone()}</code><span class="aside">{run.result.summary()}</span></p></div>
    });
    let (sides, aligned) = (StoredValue::new(sides), StoredValue::new(aligned));
    // A row that only the other run has is not the cursor's, and is shown until the cursor moves.
    let picked = RwSignal::new(None::<(usize, usize)>);
    let go = move |row: usize| {
        aligned.read_value().step_at(row).into_iter().for_each(|step| cursor.go_to_numbered(step));
        picked.set(Some((row, cursor.step.get_untracked())));
    };
    let go_to_parting = move || parting.into_iter().for_each(|parting| go(parting.row()));
    Effect::new(move || untrack(go_to_parting));
    let current = Memo::new(move |_| match picked.get() {
        Some((row, step)) if step == cursor.step.get() => row,
        _ => aligned.read_value().row_of(cursor.ordinary_step()),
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
        let (has_other_code, has_other_effect) = (differs(|text| &text.0), differs(|text| &text.1));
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
        let words = |side: usize| {
            let recording = &sides.read_value()[side].recording;
            Some(trace::line_in_words(recording.program(), recording.span(steps[side]?)))
        };
        (0..2).find_map(words).unwrap_or_else(|| "the start".to_owned())
    };
    let verdict = match parting {
        Some(Parting::Path(row)) => format!("They first take different paths at {}.", line(row)),
        Some(Parting::Value(row)) => format!("Their values first differ at {}.", line(row)),
        None => "They take the same path, with the same values.".to_owned(),
    };
    view! {
        <div class="pair heads">{heads}</div>
        <p class="parting-note" role="status">{verdict}" "{parting.map(|_| view! { <button class="link" on:click=move |_| go_to_parting()>"Go there"</button> })}</p>
        <EvenList label="Aligned steps" height=ROW count=Signal::stored(count) current row />
    }
}
