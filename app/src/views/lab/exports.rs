//! Saving the runs, and the files of NExT's self-training loop.

use blockwise_lab::self_training::ExportKind;
use leptos::prelude::*;

use crate::state::lab::Lab;
use crate::widgets::NumberField;

const KINDS: [(ExportKind, &str, &str); 4] = [
    (ExportKind::RepairSet, "Repair set", "First attempts that failed, up to 20 a task, as tasks to repair."),
    (
        ExportKind::HardTasks,
        "Hard tasks",
        "Those that pass in under a tenth of their runs. Sample NExT on them.",
    ),
    (
        ExportKind::Training,
        "Training data",
        "NExT's rationales whose fixes pass, as chats to tune a model on.",
    ),
    (ExportKind::Rationales, "Rationales", "For the proxy evaluation: run them on a smaller, second model."),
];

#[component]
pub fn Exports(is_race: bool) -> impl IntoView {
    let lab = expect_context::<Lab>();
    let is_barred = move || lab.busy_with.read().is_some() || lab.scores.read().is_empty();
    let most = RwSignal::new(ExportKind::Training.usual_cap() as u32);
    let row = move |(kind, title, about): (ExportKind, &'static str, &'static str)| {
        let is_training = kind == ExportKind::Training;
        let export = move |is_for_next| {
            lab.export_for_training(
                kind,
                if is_training { most.get_untracked() as usize } else { kind.usual_cap() },
                is_for_next,
            );
        };
        view! {
            <li aria-label=title>
                <p><strong>{title}</strong><br /><span class="aside">{about}</span></p>
                {is_training.then(|| view! { <NumberField label="Most a task" value=most most=1000 /> })}
                <button class="small" hidden=is_training disabled=is_barred on:click=move |_| export(true)>"Use as the data set"</button>
                <button class="small" disabled=is_barred on:click=move |_| export(false)>"Download"</button>
            </li>
        }
    };
    view! {
        <div class="lab-table">
            <h3>"Export"</h3>
            <p class="inline">
                <button disabled=is_barred on:click=move |_| lab.export_runs()>"Runs as JSON Lines"</button>
                <button disabled=is_barred on:click=move |_| lab.export_csv()>"Scores as CSV"</button>
                <span class="aside">"The first has every prompt, reply and setting, and opens here again."</span>
            </p>
        </div>
        <div class="lab-table" hidden=is_race>
            <h3>"NExT's self-training"</h3>
            <ol class="crops">{KINDS.map(row)}</ol>
        </div>
    }
}
