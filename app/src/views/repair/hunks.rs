//! Taking only some of a proposal's changes. Each choice is tested before it can be applied.

use std::sync::Arc;

use blockwise_models::workspace::Proposal;
use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use leptos::prelude::*;

use super::apply::Apply;
use super::diff::diff_view;
use super::score::score;
use crate::state::runs::Runs;

/// More than this is a new program, whose lines make no sense one by one.
const MOST_HUNKS: usize = 40;

#[component]
pub fn HunkChoice(task: Arc<Task>, candidate: Project) -> impl IntoView {
    let patch = Patch::between(&task.project, &candidate);
    let count = Some(patch.hunk_count()).filter(|count| (2..=MOST_HUNKS).contains(count))?;
    let (change, was_opened) = (StoredValue::new((task, patch)), RwSignal::new(false));
    Some(view! {
        <details class="hunk-choice" on:toggle=move |_| was_opened.set(true)>
            <summary>{format!("Choose among its {count} changes")}</summary>
            <Show when=move || was_opened.get()><Hunks change count /></Show>
        </details>
    })
}

#[component]
fn Hunks(change: StoredValue<(Arc<Task>, Patch)>, count: usize) -> impl IntoView {
    let runs = expect_context::<Runs>();
    let original = move || change.read_value().0.project.clone();
    let with = move |hunks: &[usize]| change.read_value().1.with_hunks(&original(), hunks);
    let left_out = RwSignal::new(Vec::<usize>::new());
    let chosen =
        Memo::new(move |_| Vec::from_iter((0..count).filter(|hunk| !left_out.read().contains(hunk))));
    let tested = runs.report_on(Memo::new(move |_| {
        let hunks = chosen.get();
        (1..count).contains(&hunks.len()).then(|| change.read_value().0.with_project(with(&hunks)))
    }));
    let row = move |hunk: usize| {
        let toggle = move |event| match event_target_checked(&event) {
            true => left_out.write().retain(|&other| other != hunk),
            false => left_out.write().push(hunk),
        };
        view! {
            <label><input type="checkbox" checked on:change=toggle />{format!("Change {}", hunk + 1)}</label>
            {diff_view(&original(), &with(&[hunk]), "One of the changes")}
        }
    };
    let result = move || match (chosen.read().len(), tested.get()) {
        (0, _) => view! { <p class="aside">"No change is chosen."</p> }.into_any(),
        (all, _) if all == count => {
            view! { <p class="aside">"Untick a change to test the program without it."</p> }.into_any()
        }
        (_, None) => view! { <p class="aside working">"Testing your choice"</p> }.into_any(),
        (_, Some(Err(error))) => view! { <p class="warning-text">{error.0}</p> }.into_any(),
        (_, Some(Ok(report))) => {
            let proposal = Proposal { original: original(), candidate: with(&chosen.read()) };
            let passes = report.visible_failures().is_empty();
            (score(&report, &change.read_value().0), view! { <Apply label="Apply these" proposal passes /> })
                .into_any()
        }
    };
    view! {
        {(0..count).map(row).collect_view()}
        <div class="chosen" role="status">{result}</div>
    }
}
