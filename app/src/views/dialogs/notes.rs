//! Pinning a note to the current step, and the list of all the task's notes.

use blockwise_analysis::notes::Note;
use blockwise_analysis::steps;
use blockwise_project::text::thousands;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{Glyph, IconButton};

#[component]
pub fn NoteForm() -> impl IntoView {
    let state @ State { runs, workspace, pins, .. } = State::get();
    let text = RwSignal::new(untrack(|| state.note_here()).unwrap_or_default());
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        state.pin(&text.get_untracked());
        state.dialog.set(None);
    };
    let form = untrack(|| runs.at_cursor().filter(|_| state.can_pin())).map(|(shown, step)| view! {
        <form class="form" on:submit=save>
            <label>{format!("Note at step {}", thousands(step + 1))}<textarea class="words" maxlength="2000" autofocus bind:value=text></textarea></label>
            <p class="aside clipped mono">{steps::narration(&shown.recording, step)}</p>
            <p class="actions"><span class="aside">"It shows at this step, and goes into links."</span><button class="primary">"Save"</button></p>
        </form>
    });
    let row = move |(index, note): (usize, Note)| {
        let step = pins.read().iter().find(|(_, own)| **own == index).map(|(step, _)| *step);
        let place = match step {
            Some(step) => format!("Step {}", thousands(step + 1)),
            None if note.test.is_empty() => "In the whole program's run, if it still gets there".to_owned(),
            None => format!("In the run of {}, if it still gets there", note.test),
        };
        let go = move |_| {
            step.into_iter().for_each(|step| runs.go_to(step));
            state.dialog.set(None);
        };
        view! {
            <li>
                <button class="card" disabled=step.is_none() on:click=go><span class="card-title"><span>{note.text}</span></span><span class="aside">{place}</span></button>
                <IconButton glyph=Glyph::Cross label="Remove this note" on:click=move |_| workspace.edit_notes(|notes| _ = notes.remove(index)) />
            </li>
        }
    };
    view! {
        {form}
        <Show when=move || !workspace.notes.read().is_empty()>
            <h3>"All notes"</h3>
            <ul class="saved">{move || workspace.notes.get().into_iter().enumerate().map(row).collect_view()}</ul>
        </Show>
    }
}
