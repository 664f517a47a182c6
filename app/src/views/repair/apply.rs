//! The button that makes a proposal the user's code, and the one that undoes that.

use blockwise_models::workspace::{Fit, Proposal};
use leptos::prelude::*;

use crate::state::assistant::Assistant;
use crate::state::workspace::Workspace;

/// Its children stand beside the button.
#[component]
pub fn Apply(
    label: &'static str,
    proposal: Proposal,
    passes: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let assistant = expect_context::<Assistant>();
    let workspace = expect_context::<Workspace>();
    let proposal = StoredValue::new(proposal);
    let fit = Memo::new(move |_| {
        proposal.read_value().fit(&workspace.task.read(), workspace.applied.read().as_ref())
    });
    let caveat = move || match fit.get() {
        Fit::WouldReplaceEdits => Some(
            "You have edited the code since. This would replace your edits, and Undo brings them back."
                .to_owned(),
        ),
        Fit::LacksFile(path) => {
            Some(format!("This changes {path}, which you have since renamed or deleted. Press Repair again."))
        }
        Fit::IsApplied | Fit::Applies => None,
    };
    let action = move || {
        match fit.get() == Fit::IsApplied {
        true => view! {
            <span class="aside">"This is now your code."</span>
            <Show when=move || workspace.applied.read().is_some()><button on:click=move |_| assistant.undo_apply()>"Undo"</button></Show>
        }.into_any(),
        false => view! { <button class:primary=passes disabled=move || matches!(fit.get(), Fit::LacksFile(_)) on:click=move |_| assistant.apply(&proposal.get_value())>{label}</button> }.into_any(),
    }
    };
    view! {
        <p class="inline">{action}{children.map(|children| children())}</p>
        {move || caveat().map(|text| view! { <p class="aside">{text}</p> })}
    }
}
