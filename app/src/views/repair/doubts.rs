//! Tests that only the user can decide on: the answer to a doubt, and those that a model suggests.

use blockwise_repair::distrust::{Behaviour, Doubt};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::assistant::Assistant;

/// Without `is_offered`, the change that it is about is not on show.
#[component]
pub fn DoubtView(doubt: Doubt, #[prop(default = true)] is_offered: bool) -> impl IntoView {
    let assistant = expect_context::<Assistant>();
    let (typed, is_unreadable, is_skipped) =
        (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(false));
    // The test that was added, and whether the change passes it.
    let answered = RwSignal::new(None::<(String, bool)>);
    let stored = StoredValue::new(doubt.clone());
    let answer = move |answer: Behaviour| {
        let test = stored.read_value().test_for(&answer);
        is_unreadable.set(test.is_none());
        if let Some(test) = test {
            assistant.add_test(&test);
            answered.set(Some((test, stored.read_value().fix.agrees_with(&answer))));
        }
    };
    let choices = move || {
        let doubt = stored.get_value();
        let choice = |behaviour: &Behaviour| {
            let title = match behaviour {
                Behaviour::Raises { class, .. } => format!("It should raise {class}"),
                Behaviour::Gives(value) => value.clone(),
                Behaviour::NeverEnds => return None,
            };
            let (behaviour, is_value) = (behaviour.clone(), matches!(behaviour, Behaviour::Gives(_)));
            doubt.test_for(&behaviour)?;
            Some(
                view! { <button type="button" class="small" class:mono=is_value on:click=move |_| answer(behaviour.clone())>{title}</button> },
            )
        };
        [&doubt.fix].into_iter().chain(&doubt.others).filter_map(choice).collect_view()
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        answer(Behaviour::Gives(typed.get_untracked()));
    };
    let others: Vec<String> = doubt.others.iter().map(ToString::to_string).collect();
    let rivals = (!others.is_empty())
        .then(|| format!(" Another change that passes your tests {}.", others.join(", and another ")));
    let subject = if is_offered { "this change" } else { "one change" };
    let finding = format!("With {subject} it {}.{}", doubt.fix, rivals.unwrap_or_default());
    let progress = move || {
        match answered.get().filter(|(test, _)| assistant.has_test(test)) {
        Some((_, true)) if is_offered => view! { <p class="aside">"Your answer is now a test, which this change passes."</p> }.into_any(),
        Some(_) => view! {
            <p class="aside">{if is_offered { "Your answer is now a test, which this change fails." } else { "Your answer is now a test." }}</p>
            <p><button type="button" class="small" on:click=move |_| assistant.start_repair()>"Try again with it"</button></p>
        }.into_any(),
        None => view! {
            <p class="inline">{choices}<button type="button" class="small quiet" on:click=move |_| is_skipped.set(true)>"It does not matter"</button></p>
            <div class="inline">
                <input class="mono" aria-label="Another answer" placeholder="Another answer" spellcheck="false" bind:value=typed />
                <button class="small" disabled=move || typed.read().trim().is_empty()>"Add as a test"</button>
            </div>
            <Show when=move || is_unreadable.get()><p class="warning-text" role="alert">"Write a plain Python value, such as 3, 'abc', [1, 2] or None."</p></Show>
        }.into_any(),
    }
    };
    view! {
        <form class="doubt" aria-label=format!("What should {} give?", doubt.call) hidden=move || is_skipped.get() on:submit=submit>
            <p>"What should "<code>{doubt.call.clone()}</code>" give?"</p>
            <p class="aside">{finding}</p>
            {progress}
        </form>
    }
}

pub fn suggestions_view(tests: Vec<String>) -> Option<impl IntoView> {
    let assistant = expect_context::<Assistant>();
    let row = move |test: String| {
        let stored = StoredValue::new(test.clone());
        let is_added = move || assistant.has_test(&stored.read_value());
        view! {
            <div class="suggestion">
                <code>{test}</code>
                <button class="small" disabled=is_added on:click=move |_| assistant.add_test(&stored.get_value())>{move || if is_added() { "Added" } else { "Accept" }}</button>
            </div>
        }
    };
    (!tests.is_empty()).then(|| view! {
        <div class="doubt" role="group" aria-label="Suggested tests">
            <p class="aside">"The model suggests these tests. They may be wrong, and none counts until you accept it."</p>
            {tests.into_iter().map(row).collect_view()}
        </div>
    })
}
