//! The form for the next race or batch.

use blockwise_lab::batch::MethodChoice;
use blockwise_lab::setup::{Endpoints, Numbers, RACE_ROUNDS, RACE_TRIES};
use blockwise_llm::Endpoint;
use blockwise_project::text::thousands;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::dataset::DatasetFields;
use super::variant::Variant;
use crate::state::lab::Lab;
use crate::state::lab::form::Tab;
use crate::state::layout::{Dialog, Layout};
use crate::state::settings::Settings;
use crate::state::workspace::Workspace;
use crate::views::classroom;
use crate::widgets::{Choice, OptionalNumber, TabList, TabPanel};

const TABS: [(Tab, &str); 4] =
    [(Tab::Race, "Race"), (Tab::Batch, "Batch"), (Tab::Exercise, "Exercise"), (Tab::Class, "Class")];
const ENDPOINTS: [(Endpoints, &str); 3] = [
    (Endpoints::First, "The page's model"),
    (Endpoints::Second, "The second model"),
    (Endpoints::Both, "Both"),
];

#[component]
pub fn Setup() -> impl IntoView {
    let selected = expect_context::<Lab>().form.tab;
    let fields = |tab| match tab {
        Tab::Race | Tab::Batch => view! { <Fields is_race={tab == Tab::Race} /> }.into_any(),
        Tab::Exercise => view! { <classroom::ExerciseFields /> }.into_any(),
        Tab::Class => view! { <classroom::ClassFields /> }.into_any(),
    };
    let panel = move |tab: (Tab, &'static str)| {
        let is_shown = Memo::new(move |_| selected.get() == tab.0);
        view! { <TabPanel tab selected>{move || is_shown.get().then(|| fields(tab.0))}</TabPanel> }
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
        Some(settings.second.get()).filter(Endpoint::is_set).map_or("none".to_owned(), |endpoint| {
            if endpoint.model.is_empty() { endpoint.url } else { endpoint.model }
        })
    };
    view! {
        <form class="form" on:submit=start>
            {match is_race {
                true => view! { <p>"Each method has the same budget, and starts from the playground's task: "<strong>{move || workspace.task.read().title()}</strong></p> }.into_any(),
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
            <Variant />
            <div class="start">
                <p role="status" class:warning-text=move || outlook.read().is_err()>{move || outlook.get().unwrap_or_else(|why| why)}</p>
                <button class="primary" disabled=move || lab.is_busy() || outlook.read().is_err()>"Start"</button>
            </div>
        </form>
    }
}
