//! Under the editor: the error that ended the run, in plain words, with a one-click mend where there is one.

use blockwise_recording::explain::explain;
use blockwise_recording::program::{Source, Span};
use blockwise_running::parser::{Parser, Slip};
use blockwise_running::suite::TestResult;
use leptos::prelude::*;

use super::source::text_in;
use crate::state::State;
use crate::widgets::{Glyph, Icon};

#[component]
pub fn Problem() -> impl IntoView {
    let state = State::get();
    let offer = move |source: Source, slip: Slip| {
        let Slip { problem, remedy, line, mended } = slip;
        let mend = move |_| {
            state.workspace.edit(|task| text_in(task, source).clone_from(&mended));
            state.run();
        };
        view! { <p class="slip"><span>{format!("{problem} (line {line}).")}</span><button class="small" on:click=mend>{remedy}</button></p> }
    };
    move || {
        let shown = state
            .runs
            .shown
            .get()
            .filter(|shown| state.runs.is_current.get() && !shown.task.code.trim().is_empty())?;
        let (tone, headline, detail) = match &shown.result {
            TestResult::Unavailable(_) => ("warning", shown.result.summary(), None),
            TestResult::Raised(error) => {
                let place = error.frames.last().map(|frame| match frame.span.map(|span| span.source) {
                    Some(Source::Code) => format!("Line {}: ", frame.line),
                    _ => format!("{}, line {}: ", frame.file, frame.line),
                });
                // These are looked for only in source that does not parse, where they are sure to be faults.
                let unparsed = error.span().filter(|_| error.is_syntax_error());
                let explanation = explain(error).map(|sentence| view! { <p>{sentence}</p> });
                let detail = match unparsed {
                    None => explanation.into_any(),
                    Some(Span { source, .. }) => {
                        let text = text_in(&mut shown.task.clone(), source).clone();
                        let offers = async move {
                            let slips = state.python.parse::<Slip>(&text).await.unwrap_or_default();
                            let explanation = explanation.filter(|_| slips.is_empty());
                            (explanation, slips.into_iter().map(|slip| offer(source, slip)).collect_view())
                        };
                        Suspend::new(offers).into_any()
                    }
                };
                ("failed", place.unwrap_or_default() + &shown.result.summary(), Some(detail))
            }
            _ => return None,
        };
        Some(view! {
            <div class=format!("problem-strip {tone}") role="alert">
                <Icon glyph=Glyph::Warning />
                <div><p class="headline">{headline}</p>{detail}</div>
            </div>
        })
    }
}
