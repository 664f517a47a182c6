//! What is said of the current step: its pinned note, and a sentence for a screen reader.

use blockwise_project::text::thousands;
use leptos::prelude::*;

use crate::state::predicting::Phase;
use crate::state::{Dialog, State};
use crate::widgets::{Glyph, Icon};

/// It is there for all of a run that has notes, so that the panes keep their size from step to step.
#[component]
pub fn PinnedNote() -> impl IntoView {
    let state @ State { runs, pins, .. } = State::get();
    let other = move || {
        let (pins, cursor) = (pins.read(), runs.cursor.get());
        let (step, word) = match pins.range(cursor + 1..).next() {
            Some((&step, _)) => (step, "Next"),
            None => (*pins.keys().next().filter(|&&first| first != cursor)?, "First"),
        };
        Some(
            view! { <button class="link" on:click=move |_| runs.go_to(step)>{format!("{word} note: step {}", thousands(step + 1))}</button> },
        )
    };
    let note = Memo::new(move |_| state.note_here());
    view! {
        <Show when=move || !pins.read().is_empty()>
            <section class="pinned-note" class:filled=move || note.read().is_some() aria-label="Pinned note">
                <Icon glyph=Glyph::Pin />
                <p tabindex="0">{move || note.get().unwrap_or_else(|| "No note at this step.".to_owned())}</p>
                <Show when=move || note.read().is_some() && !state.presenting.is_staged()>
                    <button class="link" on:click=move |_| state.dialog.set(Some(Dialog::Notes))>"Edit"</button>
                </Show>
                {other}
            </section>
        </Show>
    }
}

#[component]
pub fn Announcer() -> impl IntoView {
    let state @ State { runs, exploring, .. } = State::get();
    let words = move || {
        // Speech cannot keep up with Play, and goes on from where that stops.
        let (shown, step) = runs.at_cursor().filter(|_| !exploring.is_playing.get())?;
        let verdict = match exploring.predicting.phase.get() {
            // For an instant, the question may be about a longer recording than this one.
            Some(Phase::Asked(asked)) if asked.step >= shown.recording.steps().len() => return None,
            Some(Phase::Asked(asked)) => return Some(super::stage::question(&shown.recording, &asked)),
            Some(Phase::Revealed(asked, guess)) => super::stage::verdict(&asked, guess.as_deref()) + " ",
            None => String::new(),
        };
        let note = state.note_here().map(|note| format!(". Note: {note}")).unwrap_or_default();
        Some(format!(
            "{verdict}Step {}. {}{note}",
            thousands(step + 1),
            exploring.predicting.narration(&shown.recording, step)
        ))
    };
    view! { <p class="unseen" aria-live="polite" aria-atomic="true">{words}</p> }
}
