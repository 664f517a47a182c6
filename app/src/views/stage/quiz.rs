//! The strip under the stage: the current step in words, or the question about the next.

use blockwise_analysis::predict::{Prediction, Subject, Verdict};
use blockwise_analysis::steps;
use blockwise_models::quiz::{Phase, Score};
use blockwise_recording::Recording;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::views::marks::Status;
use crate::views::trace::RunStatus;
use crate::widgets::Glyph;

pub fn question(recording: &Recording, asked: &Prediction) -> String {
    format!(
        "Line {}: {}. {}",
        recording.span(asked.step).line,
        steps::code(recording, asked.step),
        asked.question
    )
}

#[component]
pub fn StepStrip() -> impl IntoView {
    let cursor = expect_context::<Cursor>();

    let narration =
        move || cursor.position().map(|(run, step)| cursor.horizon.get().narration(&run.recording, step));
    let is_at_end = move || cursor.step.get() + 1 >= cursor.step_count();
    let content = move || match cursor.phase.get() {
        Some(Phase::Asked(asked)) => view! { <Question asked /> }.into_any(),
        Some(Phase::Revealed(asked, guess)) => {
            let mark = guess.as_ref().map(|guess| match asked.judge(guess) == Verdict::Right {
                true => view! { <Status tone="passed" glyph=Glyph::Tick word="right" /> },
                false => view! { <Status tone="failed" glyph=Glyph::Cross word="wrong" /> },
            });
            view! { {mark}<p><span class="aside">{asked.question.clone()}</span>" "<strong>{asked.reply_to(guess.as_deref())}</strong></p> }.into_any()
        }
        None => view! { <p class="narration mono">{narration}</p> }.into_any(),
    };
    let score = move || {
        let Score { right, guesses } = cursor.score.get();
        (guesses > 0).then(|| format!("{right} of {guesses} right"))
    };
    view! {
        <section class="step-strip" aria-label="This step">
            {content}
            <RunStatus />
            <Show when=move || cursor.is_predicting.get() && !cursor.is_asking()>
                <span class="aside">{score}</span>
                <button class="small" disabled=is_at_end on:click=move |_| cursor.advance_quiz()>"Go on"</button>
            </Show>
        </section>
    }
}

#[component]
fn Question(asked: Prediction) -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let (guess, form) = (cursor.guess, NodeRef::<html::Form>::new());
    form.on_load(|form| {
        request_animation_frame(move || {
            // Not a choice: Space, which steps, would then answer.
            let field = form.query_selector("input").ok().flatten().unwrap_or_else(|| form.into());
            _ = wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(field).focus();
        });
    });
    // Once it has been clicked, a space is typed into it, as output may start with one.
    let is_chosen = RwSignal::new(false);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        cursor.advance_quiz();
    };
    let choice = move |word: &'static str| view! { <button type="button" class="small" on:click=move |_| cursor.reveal(word.to_owned())>{word}</button> };
    let answer = match asked.subject {
        Subject::Branch(choices) => choices.map(choice).into_any(),
        Subject::Value | Subject::Output => view! { <input class="mono" class:chosen=is_chosen on:pointerdown=move |_| is_chosen.set(true) aria-label="Your prediction" placeholder="Your prediction" autocomplete="off" autocapitalize="off" spellcheck="false" prop:value=guess on:input=move |event| cursor.type_guess(event_target_value(&event)) /> }.into_any(),
    };
    view! {
        <form class="asking" tabindex="-1" node_ref=form on:submit=submit>
            <p><strong>{asked.question}</strong></p>
            {answer}
            <button class="small primary">{move || if guess.read().trim().is_empty() { "Reveal" } else { "Check" }}</button>
        </form>
    }
}
