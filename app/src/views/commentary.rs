//! What is said of the current step: its pinned note, and a sentence for a screen reader.

use blockwise_models::quiz::Phase;
use blockwise_project::text::thousands;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::layout::{Dialog, Layout};
use crate::state::notes::Notes;
use crate::state::workspace::Workspace;
use crate::widgets::{Glyph, Icon};

/// In characters. On the stage, a longer note is given more lines.
const SHORT_NOTE: usize = 160;

/// It is there for all of a run that has notes, so that the panes keep their size from step to step.
#[component]
pub fn PinnedNote() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let notes = expect_context::<Notes>();
    let other = move || {
        let here = cursor.step.get();
        let step = notes.pins.read().after(here)?;
        let word = if step > here { "Next" } else { "First" };
        Some(
            view! { <button class="link" on:click=move |_| cursor.go_to(step)>{format!("{word} note: step {}", thousands(step + 1))}</button> },
        )
    };
    let workspace = expect_context::<Workspace>();
    let has_long = move || {
        workspace
            .notes
            .read()
            .iter()
            .any(|note| note.text.chars().count() > SHORT_NOTE || note.text.lines().count() > 2)
    };
    let note = Memo::new(move |_| notes.text_here());
    view! {
        <Show when=move || !notes.pins.read().is_empty()>
            <section class="pinned-note" class:tall=has_long class:filled=move || note.read().is_some() aria-label="Pinned note">
                <Icon glyph=Glyph::Pin />
                <p tabindex="0">{move || note.get().unwrap_or_else(|| "No note at this step.".to_owned())}</p>
                <Show when=move || note.read().is_some() && !layout.is_staged.get()>
                    <button class="link" on:click=move |_| layout.open_dialog(Dialog::Notes)>"Edit"</button>
                </Show>
                {other}
            </section>
        </Show>
    }
}

#[component]
pub fn Announcer() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let notes = expect_context::<Notes>();
    let words = move || {
        // Speech cannot keep up with Play, and goes on from where that stops.
        let (run, step) = cursor.position().filter(|_| !cursor.is_playing.get())?;
        let verdict = match cursor.phase.get() {
            Some(Phase::Asked(asked)) => return Some(super::stage::question(&run.recording, &asked)),
            Some(Phase::Revealed(asked, guess)) => asked.reply_to(guess.as_deref()) + " ",
            None => String::new(),
        };
        let note = notes.text_here().map(|note| format!(". Note: {note}")).unwrap_or_default();
        Some(format!(
            "{verdict}Step {}. {}{note}",
            thousands(step + 1),
            cursor.horizon.get().narration(&run.recording, step)
        ))
    };
    view! { <p class="unseen" aria-live="polite" aria-atomic="true">{words}</p> }
}
