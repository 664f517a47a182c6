//! The form for the next race or batch.

use blockwise_lab::batch::MethodChoice;
use blockwise_lab::dataset::Dataset;
use blockwise_lab::setup::{Endpoints, Numbers, RACE_ROUNDS, RACE_TRIES};
use blockwise_models::files::Destination;
use blockwise_project::text::{count, thousands};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::files::open_files;
use crate::state::lab::Lab;
use crate::state::layout::Dialog;
use crate::state::layout::Layout;
use crate::state::opening::Opener;
use crate::state::picked;
use crate::state::settings::Settings;
use crate::state::workspace::Workspace;
use crate::widgets::{Choice, FileButton, OptionalNumber, TabList, TabPanel};

/// By whether it is a race.
const TABS: [(bool, &str); 2] = [(true, "Race"), (false, "Batch")];
const ENDPOINTS: [(Endpoints, &str); 3] = [
    (Endpoints::First, "The page's model"),
    (Endpoints::Second, "The second model"),
    (Endpoints::Both, "Both"),
];
const MOST_BAD_ROWS: usize = 50;

#[component]
pub fn Setup() -> impl IntoView {
    let selected = expect_context::<Lab>().form.is_race;
    let panel = move |tab: (bool, &'static str)| {
        view! { <TabPanel tab selected>{move || (selected.get() == tab.0).then(|| view! { <Fields is_race=tab.0 /> })}</TabPanel> }
    };
    view! { <div class="bar"><TabList label="Kind of trial" tabs=&TABS selected /></div>{TABS.map(panel)} }
}

#[component]
fn Fields(is_race: bool) -> impl IntoView {
    let settings = expect_context::<Settings>();
    let workspace = expect_context::<Workspace>();
    let layout = expect_context::<Layout>();
    let lab = expect_context::<Lab>();
    let form = lab.form;
    let start = move |event: SubmitEvent| {
        event.prevent_default();
        if let Ok((batch, problems)) = untrack(|| lab.next_batch(workspace)) {
            lab.start(batch, problems);
        }
    };
    let outlook = Memo::new(move |_| {
        let (batch, problems) = lab.next_batch(workspace)?;
        Ok::<_, String>(batch.outlook(&problems))
    });
    let has = move |method| form.methods.read().contains(&method);
    let checkbox = move |choice: MethodChoice| {
        let toggle = move |_| {
            form.methods.update(|all| {
                if all.contains(&choice) { all.retain(|other| *other != choice) } else { all.push(choice) }
            });
        };
        let has_rationales = move || {
            form.dataset
                .read()
                .as_ref()
                .is_some_and(|set| set.1.problems.iter().any(|problem| !problem.rationales.is_empty()))
        };
        let is_apt = move || match choice {
            MethodChoice::First => !is_race,
            MethodChoice::Proxy => !is_race && has_rationales(),
            _ => true,
        };
        let title = if choice == MethodChoice::Proxy { "Proxy evaluation" } else { choice.title() };
        view! { <label class="check" hidden=move || !is_apt()><input type="checkbox" prop:checked=move || has(choice) on:change=toggle />{title}</label> }
    };
    let number = move |label, field: fn(&mut Numbers) -> &mut Option<u32>, default: &str, range| {
        let value = field(&mut form.numbers.get_untracked()).map(f64::from);
        let on_change =
            move |number: Option<f64>| *field(&mut form.numbers.write()) = number.map(|number| number as u32);
        view! { <OptionalNumber label value default=default.to_owned() range on_change /> }
    };
    let [rounds, tries] = if is_race {
        [RACE_ROUNDS, RACE_TRIES].map(|number| number.to_string())
    } else {
        ["its own", "32"].map(str::to_owned)
    };
    let each = thousands(settings.preferences.read_untracked().repair.resolved().token_budget);
    let second = move || {
        Some(settings.second.get()).filter(|endpoint| !endpoint.url.is_empty()).map_or(
            "none".to_owned(),
            |endpoint| if endpoint.model.is_empty() { endpoint.url } else { endpoint.model },
        )
    };
    view! {
        <form class="form" on:submit=start>
            {match is_race {
                true => view! { <p>"Each method starts from the playground's task, "<strong>{move || workspace.task.read().title()}</strong>", with the same budget."</p> }.into_any(),
                false => view! { <DatasetFields /> }.into_any(),
            }}
            <fieldset class="entrants"><legend>"Methods"</legend>{MethodChoice::ALL.map(checkbox)}</fieldset>
            <label class="check" hidden=move || !has(MethodChoice::Grounded)><input type="checkbox" bind:checked=form.searches />"Grounded tries small edits first"</label>
            <label class="check" hidden=move || !has(MethodChoice::Next)><input type="checkbox" bind:checked=form.shows_examples />"NExT gets worked examples"</label>
            <Choice label="Run on" options=&ENDPOINTS value=form.endpoints />
            <Show when=move || form.endpoints.get() != Endpoints::First>
                <button type="button" class="clipped" on:click=move |_| layout.open_dialog(Dialog::SecondModel)>"Second model: "{second}</button>
            </Show>
            <div class="columns">
                {(!is_race).then(|| (
                    number("Most tasks", |numbers| &mut numbers.tasks, "all", 1..=10_000_000),
                    number("Samples of each", |numbers| &mut numbers.samples, "1", 1..=1000),
                ))}
                {number("Most rounds", |numbers| &mut numbers.rounds, &rounds, 1..=50)}
                {number("NExT's tries a round", |numbers| &mut numbers.tries, &tries, 1..=1000)}
                <OptionalNumber label="Temperature" value=form.numbers.get_untracked().temperature default="its own".to_owned() range=0..=2 step="any"
                    on_change=move |number| form.numbers.write().temperature = number />
                {(!is_race).then(|| number("Runs at a time", |numbers| &mut numbers.jobs, "1", 1..=64))}
                {if is_race { number("Tokens for each", |numbers| &mut numbers.tokens, &each, 1..=u32::MAX) } else { number("Token budget", |numbers| &mut numbers.tokens, "no cap", 1..=u32::MAX) }}
            </div>
            <p role="status" class:exchange-problem=move || outlook.read().is_err()>{move || outlook.get().unwrap_or_else(|why| why)}</p>
            <button class="primary" disabled=move || lab.is_busy() || outlook.read().is_err()>"Start"</button>
        </form>
    }
}

#[component]
fn DatasetFields() -> impl IntoView {
    let opener = expect_context::<Opener>();
    let lab = expect_context::<Lab>();
    let form = lab.form;
    let summary = move || {
        let (name, dataset) = &*form.dataset.get()?;
        let bad_rows = (!dataset.bad_rows.is_empty()).then(|| view! {
            <details open class="bad-rows">
                <summary>{format!("{} left out", count(dataset.bad_rows.len(), "bad row"))}</summary>
                <pre tabindex="0">{dataset.bad_rows.iter().take(MOST_BAD_ROWS).map(|row| format!("{row}\n")).collect::<String>()}</pre>
            </details>
        });
        Some(view! {
            <p class="dataset"><strong>{name.clone()}</strong>{format!(": {}", count(dataset.problems.len(), "task"))}</p>
            {bad_rows}
            <label>"Only these ids or bug types"<input placeholder="all of them" spellcheck="false" bind:value=form.only /></label>
        })
    };
    view! {
        <p class="inline">
            <FileButton class="" on_files=move |files| open_files(opener, picked::chosen(&files), Destination::ByName)>"Choose a file"</FileButton>
            <button type="button" on:click=move |_| form.use_dataset("The examples".to_owned(), Dataset::of_examples())>"Use the examples"</button>
        </p>
        <p class="aside">"HumanEval, HumanEvalFix, MBPP, EvalPlus, LDB's seeds or your own tasks; or runs that the Lab exported."</p>
        {summary}
    }
}
