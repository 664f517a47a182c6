//! Under the editor: the error that ended the run, in plain words, with a one-click mend where there is one.

use blockwise_models::sources;
use blockwise_recording::explain::explain;
use blockwise_recording::program::{Source, Span};
use blockwise_running::parser::{Parser, Slip};
use blockwise_running::suite::TestResult;
use leptos::prelude::*;

use crate::engine::Python;
use crate::state::cursor::Cursor;
use crate::state::runs::Runs;
use crate::widgets::{Glyph, Icon};

#[component]
pub fn Problem() -> impl IntoView {
    let cursor = expect_context::<Cursor>();
    let runs = expect_context::<Runs>();
    let python = expect_context::<Python>();
    let offer = move |source: Source, slip: Slip| {
        let Slip { problem, remedy, line, mended } = slip;
        let mend = move |_| {
            runs.edit_and_run(|task| sources::text_mut(task, source).clone_from(&mended));
        };
        view! { <p class="slip"><span>{format!("{problem} (line {line}).")}</span><button class="small" on:click=mend>{remedy}</button></p> }
    };
    move || {
        let run =
            cursor.run.get().filter(|run| cursor.is_current.get() && !run.task.code.trim().is_empty())?;
        let (tone, headline, detail) = match &run.result {
            TestResult::Unavailable(_) => ("warning", run.result.summary(), None),
            TestResult::Raised(error) => {
                let place = error.frames.last().map(|frame| match frame.span.map(|span| span.source) {
                    Some(source) if sources::is_program(source) => format!("Line {}: ", frame.line),
                    _ => format!("{}, line {}: ", frame.file, frame.line),
                });
                // These are looked for only in source that does not parse, where they are sure to be faults.
                let unparsed = error.span().filter(|_| error.is_syntax_error());
                let explanation = explain(error).map(|sentence| view! { <p>{sentence}</p> });
                let detail = match unparsed {
                    None => explanation.into_any(),
                    Some(Span { source, .. }) => {
                        let text = sources::text(&run.task, source).to_owned();
                        let offers = async move {
                            let slips = python.parse::<Slip>(&text).await.unwrap_or_default();
                            let explanation = explanation.filter(|_| slips.is_empty());
                            (explanation, slips.into_iter().map(|slip| offer(source, slip)).collect_view())
                        };
                        Suspend::new(offers).into_any()
                    }
                };
                ("failed", place.unwrap_or_default() + &run.result.summary(), Some(detail))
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
