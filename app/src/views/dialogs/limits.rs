//! How long a run may go on, and how much it may print.

use blockwise_project::limits::{Limits, MAX_MEMORY_BYTES, MAX_SOURCE_BYTES};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::layout::Layout;
use crate::state::runs::Runs;
use crate::state::settings::Settings;
use crate::widgets::NumberField;

#[component]
pub fn LimitsForm() -> impl IntoView {
    let settings = expect_context::<Settings>();
    let layout = expect_context::<Layout>();
    let runs = expect_context::<Runs>();
    let now = settings.preferences.read_untracked().limits;
    let [steps, seconds, output_bytes] = [now.steps, now.seconds, now.output_bytes].map(RwSignal::new);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        settings.preferences.write().limits = Limits {
            steps: steps.get_untracked(),
            seconds: seconds.get_untracked(),
            output_bytes: output_bytes.get_untracked(),
        };
        layout.close_dialog();
        runs.run();
    };
    view! {
        <form class="form" on:submit=save>
            <p class="aside">"A run that reaches a limit stops there, and keeps its trace so far."</p>
            <NumberField label="Recorded steps" value=steps most=Limits::CEILING.steps />
            <NumberField label="Seconds" value=seconds most=Limits::CEILING.seconds />
            <NumberField label="Bytes of output" value=output_bytes most=Limits::CEILING.output_bytes />
            <p class="aside">{format!("Memory is fixed at {} GB, and each Python file at {} KB.", MAX_MEMORY_BYTES >> 30, MAX_SOURCE_BYTES / 1000)}</p>
            <p class="actions"><button class="primary">"Save"</button></p>
        </form>
    }
}
