//! Setting an exercise: the teacher's solution, and the tests that are proposed from it.

use blockwise_classroom::exercise::{self, Exercise, Row};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::handout::Handout;
use super::{Activity, classroom};
use crate::state::workspace::Workspace;
use crate::views::marks::with_code;

#[component]
pub fn TextField(
    label: &'static str,
    #[prop(optional)] hint: &'static str,
    rows: u32,
    #[prop(default = true)] is_code: bool,
    read: fn(&Exercise) -> &str,
    write: fn(&mut Exercise, String),
) -> impl IntoView {
    let exercise = classroom().exercise;
    view! {
        <label>{label}
            <textarea class:words=!is_code rows=rows placeholder=hint spellcheck=is_code.then_some("false") wrap=is_code.then_some("off") autocapitalize="off"
                prop:value=move || read(&exercise.read()).to_owned() on:input=move |event| write(&mut exercise.write(), event_target_value(&event))></textarea>
        </label>
    }
}

#[component]
pub fn ExerciseFields() -> impl IntoView {
    let (classroom, workspace) = (classroom(), expect_context::<Workspace>());
    let is_busy = move || classroom.job.is_busy();
    let start_from = move |task| {
        let is_blank = *classroom.exercise.read_untracked() == Exercise::default();
        if is_blank || window().confirm_with_message("Replace the exercise that is here?").unwrap_or(false) {
            classroom.start_from(task);
        }
    };
    let propose = move |event: SubmitEvent| {
        event.prevent_default();
        classroom.propose();
    };
    view! {
        <form class="form" on:submit=propose inert=is_busy>
            <p class="inline">
                <button type="button" on:click=move |_| start_from(workspace.task.get_untracked())>"Use the playground's program"</button>
                <button type="button" class="quiet" on:click=move |_| start_from(Default::default())>"Start afresh"</button>
            </p>
            <TextField label="What students should write" rows=3 is_code=false read=|all| &all.solved.description write=|all, text| all.solved.description = text />
            <TextField label="Your solution" hint="It stays in this browser." rows=10 read=|all| all.solved.code() write=|all, text| all.solved.project.set_code(&text) />
            <TextField label="Tests of your own, if any" hint="One assert shows what the inputs look like." rows=3 read=|all| all.solved.tests() write=|all, text| all.solved.project.set_tests(&text) />
            <p class="inline">
                <button class="primary" disabled=move || classroom.exercise.read().solved.code().trim().is_empty()>"Propose tests"</button>
                <button type="button" class="quiet" on:click=move |_| classroom.exercise.write().rows.push(Row::blank_pair())>"Add an input and its output"</button>
            </p>
        </form>
    }
}

#[component]
pub fn ExerciseTests() -> impl IntoView {
    let classroom = classroom();
    let length = Memo::new(move |_| (classroom.edition.get(), classroom.exercise.read().rows.len()));
    let has_tests =
        Memo::new(move |_| length.get().1 > 0 || exercise::has_tests(&classroom.exercise.read().solved));
    let remark = |remark: &String| view! { <p class="aside">{with_code(remark)}</p> };
    view! {
        <div class="lab-head"><h2>"Tests"</h2><span class="spacer"></span><Activity /></div>
        <div class="remarks" role="status">{move || classroom.remarks.read().iter().map(remark).collect_view()}</div>
        <Show when=move || has_tests.get() fallback=|| view! {
            <div class="empty">
                <p><strong>"Set an exercise from your own solution."</strong></p>
                <p>"Blockwise finds inputs that reach its branches and edges and catch small slips, and takes its answers as the expected ones. You choose the tests, and get a link for your students."</p>
            </div>
        }>
            <ol class="proposals" aria-label="Proposed tests" inert=move || classroom.job.is_busy()>
                {move || (0..length.get().1).map(|at| view! { <Proposal at /> }).collect_view()}
            </ol>
            <Handout />
        </Show>
    }
}

#[component]
fn Proposal(at: usize) -> impl IntoView {
    let exercise = classroom().exercise;
    let row = Memo::new(move |_| exercise.read().rows.get(at).cloned().unwrap_or_default());
    let change = move |change: &dyn Fn(&mut Row)| {
        exercise.write().rows.get_mut(at).into_iter().for_each(|row| {
            change(row);
            row.is_edited = true;
        });
    };
    let text = move |label: &str, hint: &'static str, read: fn(&Row) -> &str, write: fn(&mut Row, String)| {
        view! {
            <textarea class="mono" aria-label=format!("{label} {}", at + 1) placeholder=hint spellcheck="false" rows=move || read(&row.read()).lines().count().max(1)
                prop:value=move || read(&row.read()).to_owned() on:input=move |event| change(&|row| { write(row, event_target_value(&event)); row.reason = "Changed by you.".to_owned(); })></textarea>
        }
    };
    let is_case = row.read_untracked().output.is_some();
    view! {
        <li class:dropped=move || !row.read().is_kept>
            <input type="checkbox" aria-label=format!("Keep test {}", at + 1) prop:checked=move || row.read().is_kept on:change=move |_| change(&|row| row.is_kept ^= true) />
            <div class="proposal-texts">
                {text(if is_case { "Input" } else { "Test" }, if is_case { "What is typed" } else { "An assert" }, |row| &row.text, |row, text| row.text = text)}
                {is_case.then(|| text("Output", "What it prints, with its prompts", |row| row.output.as_deref().unwrap_or_default(), |row, text| row.output = Some(text)))}
            </div>
            <label class="check"><input type="checkbox" aria-label=format!("Hidden: test {}", at + 1) prop:checked=move || row.read().is_hidden on:change=move |_| change(&|row| row.is_hidden ^= true) />"Hidden"</label>
            <p class="aside">{is_case.then_some("Its input, and what it should print. ")}{move || row.get().reason}</p>
        </li>
    }
}
