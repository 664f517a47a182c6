//! The Compare view: the run on show beside another, opened where they part.

use std::sync::Arc;

use blockwise_analysis::alignment::{self, Alignment, Parting, Track};
use blockwise_analysis::steps;
use blockwise_models::comparison::Rival;
use blockwise_models::run::Run;
use blockwise_repair::trace;
use leptos::prelude::*;

use super::marks;
use crate::state::comparison::{Comparison, OtherRun};
use crate::state::conversations::Conversations;
use crate::state::cursor::Cursor;
use crate::state::view_options::ViewOptions;
use crate::widgets::EvenList;

const ROW: u32 = 42;

#[component]
pub fn CompareView(run: Arc<Run>) -> impl IntoView {
    let (choice, repair) = (expect_context::<ViewOptions>().rival, expect_context::<Conversations>().repair);
    let comparison = Comparison::new(Arc::clone(&run), choice, expect_context(), repair);
    let (run, Comparison { rivals, rival, .. }) = (StoredValue::new(run), comparison);
    let choose = move |event| _ = event_target_value(&event).parse().map(|at| comparison.choose(at));
    let option = move |(at, other): (usize, Rival)| view! { <option value=at prop:selected={rival.read().as_ref() == Some(&other)}>{other.label.clone()}</option> };
    let body = move || {
        match comparison.other.get() {
            OtherRun::Stopped => view! {
                <div class="empty"><p>"You stopped the other run."</p><button class="small" on:click=move |_| comparison.record()>"Run it again"</button></div>
            }.into_any(),
            OtherRun::Awaited => view! {
                <div class="empty"><p><span class="aside working">"Running the other"</span></p><button class="small" on:click=move |_| comparison.stop()>"Stop the other run"</button></div>
            }.into_any(),
            OtherRun::Failed(error) => view! { <p class="empty" role="alert">{error.0}</p> }.into_any(),
            OtherRun::Recorded(other) => view! { <SideBySide sides=[run.get_value(), other] /> }.into_any(),
        }
    };
    view! {
        <Show when=move || !rivals.read().is_empty() fallback=|| view! { <p class="empty">"There is no other run to compare with. Add a second test, or have a model repair the program."</p> }>
            <div class="tools">
                <label>"With"<select aria-label="Compare with" on:change=choose>{move || rivals.get().into_iter().enumerate().map(option).collect_view()}</select></label>
                <span class="spacer"></span>
                <button class="small quiet" title="Step through the other run" on:click=move |_| comparison.swap_sides()>"Swap sides"</button>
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
