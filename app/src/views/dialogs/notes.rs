//! Pinning a note to the current step, and the list of all the task's notes.

use blockwise_analysis::notes::Note;
use blockwise_analysis::steps;
use blockwise_project::text::thousands;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::layout::Layout;
use crate::state::notes::Notes;
use crate::state::workspace::Workspace;
use crate::widgets::{Glyph, IconButton};

#[component]
pub fn NoteForm() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let layout = expect_context::<Layout>();
    let notes = expect_context::<Notes>();
    let text = RwSignal::new(untrack(|| notes.text_here()).unwrap_or_default());
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        notes.pin(&text.get_untracked());
        layout.close_dialog();
    };
    let form = untrack(|| cursor.position().filter(|_| notes.can_pin())).map(|(run, step)| view! {
        <form class="form" on:submit=save>
            <label>{format!("Note at step {}", thousands(step + 1))}<textarea class="words" maxlength="2000" autofocus bind:value=text></textarea></label>
            <p class="aside clipped mono">{steps::narration(&run.recording, step)}</p>
            <p class="actions"><span class="aside">"It shows at this step, and goes into links."</span><button class="primary">"Save"</button></p>
        </form>
    });
    let row = move |(index, note): (usize, Note)| {
        let step = notes.pins.read().step_of(index);
        let place = match step {
            Some(step) => format!("Step {}", thousands(step + 1)),
            None if note.test.is_empty() => "In the whole program's run, if it still gets there".to_owned(),
            None => format!("In the run of {}, if it still gets there", note.test),
        };
        let go = move |_| {
            step.into_iter().for_each(|step| cursor.go_to(step));
            layout.close_dialog();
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
