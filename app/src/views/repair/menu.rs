//! The menu beside Repair: which method it uses.

use blockwise_project::task::TaskKind;
use blockwise_project::text::count;
use blockwise_repair::methods::Method;
use blockwise_repair::trace::Granularity;
use leptos::prelude::*;

use crate::state::layout::{Dialog, Layout};
use crate::state::settings::Settings;
use crate::state::workspace::Workspace;
use crate::widgets::Menu;

const METHODS: [(Method, &str); 5] = [
    (Method::Grounded, "Shows the steps that matter, and checks what the model says."),
    (Method::Ldb, "Judges a failing run block by block, then fixes it."),
    (Method::PyCapsule, "Works from the error alone, in short requests."),
    (Method::Next, "Reads values beside the code. The tests pick among its samples."),
    (Method::Plain, "Sees the failing test and no trace: the baseline."),
];
const GRANULARITIES: [(Granularity, &str); 3] =
    [(Granularity::Block, "Block"), (Granularity::Line, "Line"), (Granularity::Function, "Function")];

/// `method` is the one to name: the one at work, or else the one chosen.
#[component]
pub fn MethodMenu(method: Signal<Method>) -> impl IntoView {
    let settings = expect_context::<Settings>();
    let layout = expect_context::<Layout>();
    let chosen = Memo::new(move |_| settings.preferences.read().repair);
    let method_choice = move |(option, summary): (Method, &'static str)| {
        view! {
            <label class="choice">
                <input type="radio" name="method" prop:checked=move || chosen.get().method == option on:change=move |_| settings.preferences.write().repair.method = option />
                {option.title()}
                <span class="aside">{summary}</span>
            </label>
        }
    };
    let granularity_choice = move |(option, name): (Granularity, &'static str)| {
        view! {
            <label class="choice">
                <input type="radio" name="granularity" prop:checked=move || chosen.get().granularity == option on:change=move |_| settings.preferences.write().repair.granularity = option />
                {name}
            </label>
        }
    };
    let workspace = expect_context::<Workspace>();
    let needs_draft = Memo::new(move |_| workspace.task.read().first_job() != TaskKind::Repair);
    let ceiling = move || chosen.get().resolved().call_ceiling(needs_draft.get());
    let calls = move || format!("up to {}", count(ceiling().try_into().unwrap_or(usize::MAX), "call"));
    // The default's name would mean nothing to someone who has no model.
    let is_named = move || settings.has_model() || method.get() != Method::Grounded;
    let title = Signal::derive(move || if is_named() { method.get().title() } else { "Method" }.to_owned());
    let spoken = Signal::derive(move || format!("Method: {}", method.get().title()));
    view! {
        <Menu id="methods" title spoken>
            <fieldset aria-label="Method">{METHODS.map(method_choice)}</fieldset>
            <Show when=move || chosen.get().method == Method::Grounded>
                <hr />
                <label class="choice">
                    <input type="checkbox" prop:checked=move || !chosen.get().skips_search on:change=move |event| settings.preferences.write().repair.skips_search = !event_target_checked(&event) />
                    "Try small edits first"
                    <span class="aside">"With no model. It takes seconds, or longer for a project."</span>
                </label>
            </Show>
            <Show when=move || chosen.get().method == Method::Ldb>
                <hr />
                <fieldset>
                    <legend class="aside">"The model judges each"</legend>
                    <div class="choices-in-a-row">{GRANULARITIES.map(granularity_choice)}</div>
                </fieldset>
            </Show>
            <hr />
            <button on:click=move |_| layout.open_dialog(Dialog::Method)>"Settings…"<span class="aside">{calls}</span></button>
        </Menu>
    }
}
