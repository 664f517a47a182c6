//! The Cost view: the work of one or two functions, against the size of their input.

mod plot;

use std::sync::Arc;

use blockwise_analysis::cost::subjects::{self, INPUTS};
use blockwise_analysis::cost::{self, Curve};
use blockwise_models::run::Run;
use blockwise_project::text::thousands;
use blockwise_running::errand::Subject;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::marks;
use crate::state::cost::{Costs, MOST_SUBJECTS};
use crate::state::layout::Layout;

#[component]
pub fn CostView(run: Arc<Run>) -> impl IntoView {
    let (layout, costs) = (expect_context::<Layout>(), expect_context::<Costs>());
    let offered = subjects::of(run.recording.program());
    let is_offered = |subject: &Subject| offered.iter().any(|other| is_same_function(subject, other));
    let Some(first) = offered.first().cloned() else {
        return view! { <p class="empty">"Define a function with a parameter, to see how its work grows with its input."</p> }.into_any();
    };
    layout
        .measured
        .maybe_update(|measured| measured.extract_if(.., |subject| !is_offered(subject)).count() > 0);
    let measured = layout.measured.get_untracked();
    let rows: [_; MOST_SUBJECTS] =
        [measured.first().cloned().or(Some(first)), measured.get(1).cloned()].map(RwSignal::new);
    Effect::new(move || costs.keep_up(&run.task));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match untrack(|| costs.job.is_busy()) {
            true => costs.stop(),
            false => layout.measured.set(rows.iter().filter_map(RwSignal::get_untracked).collect()),
        }
    };
    let offered = StoredValue::new(offered);
    let result = move || {
        match costs.curves.get() {
        None if costs.job.is_busy() => view! { <p class="empty"><span class="working">"Measuring"</span></p> }.into_any(),
        None => view! { <p class="aside">"Write the arguments in terms of the size n, or pick some from the list. Work inside built-ins counts too."</p> }.into_any(),
        Some(Err(error)) => view! { <p class="empty" role="alert">{error.0}</p> }.into_any(),
        Some(Ok(curves)) => view! { <Results curves /> }.into_any(),
    }
    };
    view! {
        <div class="scrolls cost" tabindex="0">
            <form on:submit=submit>
                <SubjectRow offered subject=rows[0] like=None />
                <SubjectRow offered subject=rows[1] like=Some(rows[0]) />
                <button class="small primary">{move || if costs.job.is_busy() { "Stop measuring" } else { "Measure" }}</button>
                <datalist id="cost-inputs">{INPUTS.map(|(arguments, words)| view! { <option value=arguments>{words}</option> })}</datalist>
            </form>
            {result}
        </div>
    }
    .into_any()
}

fn is_same_function(a: &Subject, b: &Subject) -> bool {
    (&a.file, &a.function) == (&b.file, &b.function)
}

/// The second row may be left empty, and starts with the input of the row that it is `like`, if that fits.
#[component]
fn SubjectRow(
    offered: StoredValue<Vec<Subject>>,
    subject: RwSignal<Option<Subject>>,
    like: Option<RwSignal<Option<Subject>>>,
) -> impl IntoView {
    let choose = move |event| {
        let offered = offered.read_value();
        let mut chosen =
            event_target_value(&event).parse().ok().and_then(|at: usize| offered.get(at).cloned());
        if let Some((chosen, first)) = chosen.as_mut().zip(like.and_then(|like| like.get_untracked()))
            && offered
                .iter()
                .any(|other| is_same_function(other, &first) && other.arguments == chosen.arguments)
        {
            chosen.arguments = first.arguments;
        }
        subject.set(chosen);
    };
    let option = move |(at, other): (usize, Subject)| {
        let name = other.function.clone();
        view! { <option value=at prop:selected=move || subject.read().as_ref().is_some_and(|own| is_same_function(own, &other))>{name}</option> }
    };
    let (function, arguments) =
        if like.is_some() { ("Second function", "Its arguments") } else { ("Function", "Arguments") };
    view! {
        <select aria-label=function on:change=choose>
            {like.map(|_| view! { <option value="">"Beside…"</option> })}
            {offered.get_value().into_iter().enumerate().map(option).collect_view()}
        </select>
        <input class="mono" aria-label=arguments list="cost-inputs" autocomplete="off" autocapitalize="off" spellcheck="false"
            disabled=move || subject.read().is_none()
            prop:value=move || subject.get().map(|subject| subject.arguments).unwrap_or_default()
            on:input=move |event| subject.write().iter_mut().for_each(|subject| subject.arguments = event_target_value(&event))
        />
    }
}

#[component]
fn Results(curves: Vec<Curve>) -> impl IntoView {
    let reach = cost::shared_reach(&curves);
    let verdict = |(at, curve): (usize, &Curve)| {
        let growth = match curve.in_words() {
            Some(growth) => format!(" {growth}."),
            None if curve.points.is_empty() => " could not be measured.".to_owned(),
            None => " fits no simple growth.".to_owned(),
        };
        let problem = curve
            .problem
            .as_ref()
            .map(|problem| view! { " " <span class="aside">{marks::with_code(problem)}"."</span> });
        view! { <li>{plot::key(at)}<span><code>{curve.subject.function.clone()}</code>{growth}{problem}</span></li> }
    };
    let mut sizes = Vec::from_iter(curves.iter().flat_map(|curve| curve.points.keys().copied()));
    sizes.sort_unstable();
    sizes.dedup();
    let row = |size: u32| {
        let cell = |curve: &Curve| view! { <td>{curve.points.get(&size).map(|&work| cost::duration(work as f64))}</td> };
        view! { <tr><th scope="row">{thousands(size as usize)}</th>{curves.iter().map(cell).collect_view()}</tr> }
    };
    let heads = curves
        .iter()
        .map(|curve| view! { <th scope="col"><code>{curve.subject.function.clone()}</code></th> })
        .collect_view();
    let figures = (reach > 0).then(|| view! {
        <plot::Plot curves=curves.clone() />
        <p class="aside">"This holds for these inputs, each in a fresh run with empty caches. Other inputs may take longer."</p>
        <details>
            <summary>"The measurements"</summary>
            <table><thead><tr><th scope="col">"n"</th>{heads}</tr></thead><tbody>{sizes.into_iter().map(row).collect_view()}</tbody></table>
        </details>
    });
    view! { <ul class="growths" aria-label="Growth">{curves.iter().enumerate().map(verdict).collect_view()}</ul>{figures} }
}
