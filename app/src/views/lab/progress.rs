//! How far the batch on show has got, and pausing and resuming it.

use blockwise_lab::trial::Halt;
use blockwise_project::text::{count, thousands};
use leptos::prelude::*;

use crate::state::State;
use crate::state::lab::running::Phase;
use crate::widgets::{Glyph, Icon};

fn duration(seconds: f64) -> String {
    match seconds.ceil() as usize {
        seconds @ ..90 => count(seconds, "second"),
        seconds @ ..5400 => count(seconds.div_ceil(60), "minute"),
        seconds => format!("{:.1} hours", seconds as f64 / 3600.0),
    }
}

#[component]
pub fn Progress() -> impl IntoView {
    let lab = State::get().lab;
    let (name, size) =
        lab.shown.get_untracked().map(|own| (own.batch.name.clone(), own.batch.size())).unwrap_or_default();
    let budget = move || lab.shown.read().as_ref().and_then(|own| own.batch.token_budget);
    let is_done = move || lab.pace.read().finished >= size;
    let figures = move || {
        let pace = lab.pace.get();
        let left = pace
            .seconds_left
            .filter(|_| lab.phase.get() == Phase::Running)
            .map(|own| format!(", about {} left", duration(own)));
        let budget = budget().map(|own| format!(" of {}", thousands(own))).unwrap_or_default();
        format!(
            "{} of {}, {}{budget} tokens{}",
            thousands(pace.finished),
            count(size, "run"),
            thousands(pace.tokens),
            left.unwrap_or_default()
        )
    };
    let word = Memo::new(move |_| match (lab.chore.get(), lab.phase.get()) {
        (Some(chore), _) => chore,
        (_, Phase::Running) => "Running",
        (_, Phase::Pausing) => "Pausing, once the calls under way are answered",
        (_, phase) if phase.goes_on() => "Waiting for the endpoint",
        _ if is_done() => "Finished",
        _ => "Paused",
    });
    let goes_on = Memo::new(move |_| lab.phase.read().goes_on());
    let trouble = Memo::new(move |before: Option<&Option<String>>| match lab.phase.get() {
        Phase::Halted(Halt::Paused) => None,
        Phase::Halted(halt) if goes_on.get() => {
            Some(format!("{halt} It goes on by itself when the endpoint answers."))
        }
        Phase::Halted(halt) => Some(halt.to_string()),
        Phase::Idle => {
            let scores = lab.scores.read();
            let failures: Vec<&String> =
                scores.values().filter_map(|own| own.endpoint_failure.as_ref()).collect();
            failures.first().map(|why| {
                format!(
                    "The endpoint failed {}, which Resume tries again. {why}",
                    count(failures.len(), "run")
                )
            })
        }
        // Not for the instant of each new try.
        _ => before.cloned().flatten().filter(|_| lab.pace.read().seconds_left.is_none() && goes_on.get()),
    });
    let raise = move |event| {
        lab.set_budget(event_target_value(&event).parse::<f64>().ok().map(|tokens| tokens as usize));
    };
    view! {
        <div class="lab-head">
            <h2>{name}</h2>
            <span role="status" class="aside" class:working=move || lab.is_busy()>{word}</span>
            <span class="spacer"></span>
            <button hidden=move || is_done() && !goes_on.get() class:primary=move || !goes_on.get() disabled=move || lab.is_busy() && !goes_on.get()
                on:click=move |_| if goes_on.get_untracked() { lab.pause() } else { lab.resume() }
            >{move || if goes_on.get() { "Pause" } else { "Resume" }}</button>
        </div>
        <div class="lab-progress">
            <progress aria-label="Runs finished" max=size value=move || lab.pace.read().finished></progress>
            <p class="aside">{figures}</p>
        </div>
        {move || trouble.get().map(|words| view! { <div class="outcome-box warning" role="alert"><Icon glyph=Glyph::Warning /><p>{words}</p></div> })}
        <Show when=move || lab.phase.get() == Phase::Halted(Halt::OutOfTokens)>
            <label class="inline budget">"A new budget"<input type="number" min="1" placeholder="no cap" value=untrack(budget) on:change=raise /></label>
        </Show>
    }
}
