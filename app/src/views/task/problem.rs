//! Under the editor: the error that ended the run, in plain words, with a one-click mend where there is one.

use blockwise_project::paste::{Slip, slips};
use blockwise_recording::explain::explain;
use blockwise_recording::program::Source;
use blockwise_running::suite::TestResult;
use leptos::prelude::*;

use super::source::text_in;
use crate::state::State;
use crate::widgets::{Glyph, Icon};

#[component]
pub fn Problem() -> impl IntoView {
    let state = State::get();
    let offer = move |source: Source, slip: Slip| {
        let mend = move |_| {
            state.workspace.edit(|task| text_in(task, source).clone_from(&slip.mended));
            state.run();
        };
        view! { <p class="slip"><span>{format!("{} (line {}).", slip.problem, slip.line)}</span><button class="small" on:click=mend>{slip.remedy}</button></p> }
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
                let found = unparsed.map_or_else(Vec::new, |span| {
                    slips(text_in(&mut shown.task.clone(), span.source))
                        .into_iter()
                        .map(|slip| offer(span.source, slip))
                        .collect()
                });
                let explanation =
                    explain(error).filter(|_| found.is_empty()).map(|sentence| view! { <p>{sentence}</p> });
                ("failed", place.unwrap_or_default() + &shown.result.summary(), Some((explanation, found)))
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
