//! What the program is given: its input, arguments and seed, and inputs with the output that each should bring.

use blockwise_project::arguments;
use blockwise_project::task::OutputCase;
use leptos::prelude::*;

use super::TextField;
use crate::state::fresh;
use crate::state::runs::Runs;
use crate::state::workspace::Workspace;
use crate::widgets::{Glyph, IconButton};

#[component]
pub fn Input() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let runs = expect_context::<Runs>();

    let case = move |index: usize| {
        let is_veiled = move || workspace.task.read().cases.get(index).is_some_and(OutputCase::is_veiled);
        view! {
            <p class="aside" hidden=move || !is_veiled()>{format!("Input {} and its output are hidden.", index + 1)}</p>
            <Show when=move || !is_veiled()>
            <div class="output-case">
                <label>
                    {format!("Input {}", index + 1)}
                    <TextField read=move |task| Some(&task.cases.get(index)?.stdin) write=move |task| Some(&mut task.cases.get_mut(index)?.stdin) />
                </label>
                <label>
                    {format!("Expected output {}", index + 1)}
                    <TextField read=move |task| Some(&task.cases.get(index)?.expected) write=move |task| Some(&mut task.cases.get_mut(index)?.expected) />
                </label>
                <IconButton glyph=Glyph::Cross label="Remove this pair" on:click=move |_| workspace.edit(|task| _ = task.cases.remove(index)) />
            </div>
            </Show>
        }
    };
    let draw_seed = move |_| {
        workspace.edit(|task| task.project.seed = fresh::seed());
        runs.run();
    };
    view! {
        <div class="scrolls form">
            <label>
                "Lines for input()"
                <TextField read=|task| Some(&task.project.stdin) write=|task| Some(&mut task.project.stdin) attr:placeholder="When these run out, the Output tab asks for more." />
            </label>
            <Show when=move || workspace.task.read().project.ends_input>
                <p class="inline">
                    <span>"The input ends after these lines."</span>
                    <button class="small" on:click=move |_| workspace.edit(|task| task.project.ends_input = false)>"Ask for more"</button>
                </p>
            </Show>
            <Show when=move || !workspace.task.read().project.events.is_empty()>
                <label>
                    "Keys and clicks for the turtle's window"
                    <TextField read=|task| Some(&task.project.events) write=|task| Some(&mut task.project.events) attr:rows="4" />
                </label>
            </Show>
            <Arguments />
            <p class="inline">
                <span>"Seed for random: " <code>{move || workspace.task.read().project.seed}</code></span>
                <button class="small" on:click=draw_seed>"Draw a new seed"</button>
            </p>
            <For each=move || 0..workspace.task.read().cases.len() key=|index| *index children=case />
            <p class="inline">
                <button class="small" on:click=move |_| workspace.edit(|task| task.cases.push(OutputCase::default()))>"Add an input and its expected output"</button>
                <span class="aside">"Each pair is a test."</span>
            </p>
        </div>
    }
}

#[component]
fn Arguments() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let (typed, argv) =
        (RwSignal::new(String::new()), Memo::new(move |_| workspace.task.read().project.argv.clone()));
    // The user's own spacing and quotes stay for as long as they mean the same.
    Effect::new(move || {
        workspace.opened.track();
        if arguments::split(&typed.read_untracked()) != Ok(argv.get()) {
            typed.set(arguments::join(&argv.get()));
        }
    });
    let edit = move |event| {
        typed.set(event_target_value(&event));
        if let Ok(argv) = arguments::split(&typed.get_untracked()) {
            workspace.edit(|task| task.project.argv = argv);
        }
    };
    view! {
        <label>
            "Arguments for sys.argv"
            <input class="mono" autocomplete="off" autocapitalize="off" spellcheck="false" placeholder="As after the file's name: data.txt --top 3 \"two words\"" prop:value=typed on:input=edit />
        </label>
        {move || arguments::split(&typed.read()).err().map(|error| view! { <p class="warning-text" role="alert">{error.to_string()}</p> })}
    }
}
