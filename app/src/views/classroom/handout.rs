//! The starter code, and the link for students.

use blockwise_sharing::bundle::{Bundle, Help};
use leptos::prelude::*;

use super::classroom;
use super::exercise::TextField;
use crate::state::sharing::Sharing;
use crate::widgets::{Choice, CopyButton, Glyph, Icon};

const HELP: [(Help, &str); 3] =
    [(Help::Hints, "Hints only"), (Help::None, "None"), (Help::All, "Hints and repairs")];

#[component]
pub fn Handout() -> impl IntoView {
    let (classroom, sharing, help) = (classroom(), expect_context::<Sharing>(), RwSignal::new(Help::Hints));
    let trouble = |words: String| {
        view! { <div class="outcome-box warning" role="alert"><Icon glyph=Glyph::Warning /><p>{words}</p></div> }.into_any()
    };
    let outcome = move || {
        let Some((exercise, task)) =
            classroom.checked.get().filter(|(checked, _)| *checked == *classroom.exercise.read())
        else {
            return view! { <p><button class="primary" disabled=move || classroom.job.is_busy() on:click=move |_| classroom.check()>"Make the link"</button></p> }.into_any();
        };
        let bundle = match task {
            Ok(task) => Bundle { help: help.get(), ..task.into() },
            Err(flaw) => return trouble(flaw),
        };
        let (files, keys) = (exercise.remark_on_files(), sharing.remark_on_keys(&bundle));
        match sharing.link_to(&bundle, false).map_err(|error| error.to_string()) {
            Err(why) => trouble(why),
            Ok(link) => view! {
                <p class="inline handout-link">
                    <input readonly aria-label="Link for students" value=link.clone() />
                    <CopyButton label="Copy the link" text=link primary=true />
                    <button on:click=move |_| sharing.download_for_others(&bundle, &bundle.task.title())>"Save as a file"</button>
                </p>
                {files.map(|remark| view! { <p class="aside">{remark}</p> })}
                {keys.map(|remark| view! { <p class="warning-text">{remark}</p> })}
            }.into_any(),
        }
    };
    view! {
        <div class="form handout">
            <h3>"For your students"</h3>
            <TextField label="Starter code" rows=4 read=|all| &all.starter write=|all, text| all.starter = text />
            <Choice label="Help in the page" options=&HELP value=help />
            <p class="aside">"The link holds the description, the starter code and the ticked tests, and never your solution. A hidden test is kept out of sight and from models, but it is in the link: a determined student can read it."</p>
            {outcome}
        </div>
    }
}
