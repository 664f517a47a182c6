//! Under the editor: the error that ended the run, in plain words, with a one-click mend where there is one.

use std::sync::Arc;

use blockwise_recording::ending::Phase;
use blockwise_recording::explain::explain;
use blockwise_recording::program::{Source, SourceFile};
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
    let offer = move |path: Arc<str>, slip: Slip| {
        let Slip { problem, remedy, line, mended } = slip;
        let mend = move |_| {
            runs.edit_and_run(|task| task.project.write(&path, &mended));
        };
        view! { <p class="slip"><span>{format!("{problem} (line {line}).")}</span><button class="small" on:click=mend>{remedy}</button></p> }
    };
    move || {
        let run =
            cursor.ordinary_run().filter(|run| cursor.is_current.get() && run.task.project.has_code())?;
        let (tone, headline, detail) = match &run.result {
            TestResult::Unavailable(_) => ("warning", run.result.summary(), None),
            TestResult::Raised(error) => {
                let place = error.frames.last().map(|frame| match frame.span.map(|span| span.source) {
                    Some(Source::Code) if !run.task.project.has_modules() => format!("Line {}: ", frame.line),
                    _ => format!("{}, line {}: ", frame.file, frame.line),
                });
                // The summary of an error in collection has its place already.
                let (place, summary) =
                    (place.filter(|_| error.phase != Phase::Collection), run.result.summary());
                // These are looked for only in source that does not parse, where they are sure to be faults.
                let unparsed =
                    error.span().filter(|span| error.is_syntax_error() && span.source != Source::Doctest);
                let (explanation, paragraph) = (explain(error), |sentence| view! { <p>{sentence}</p> });
                let detail = match unparsed.and_then(|span| run.recording.program().file(span.file)).cloned()
                {
                    None => explanation.map(paragraph).into_any(),
                    Some(SourceFile { path, text, .. }) => {
                        let slips = LocalResource::new(move || {
                            let text = Arc::clone(&text);
                            async move { python.parse::<Slip>(&text).await.unwrap_or_default() }
                        });
                        let offers = move || {
                            let slips = slips.get()?;
                            let explanation = explanation.clone().filter(|_| slips.is_empty()).map(paragraph);
                            Some((
                                explanation,
                                slips.into_iter().map(|slip| offer(Arc::clone(&path), slip)).collect_view(),
                            ))
                        };
                        offers.into_any()
                    }
                };
                ("failed", place.unwrap_or_default() + &summary, Some(detail))
            }
            _ => return None,
        };
        Some(view! {
            <div class=format!("problem-strip {tone}") role="alert" tabindex="0">
                <Icon glyph=Glyph::Warning />
                <div><p class="headline">{headline}</p>{detail}</div>
            </div>
        })
    }
}
