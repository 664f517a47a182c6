//! An editor for the code or the tests, marked with the current step and the run's error.

use blockwise_analysis::steps;
use blockwise_project::task::Task;
use blockwise_project::text::utf16_offset;
use blockwise_recording::ending::Ending;
use blockwise_recording::program::{Source, Span};
use blockwise_repair::trace::InlineTrace;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{Editor, Marks};

/// A copy of the trace has its values as long as a model would get them.
const INLINE_VALUE: usize = 120;

pub fn text_in(task: &mut Task, source: Source) -> &mut String {
    if source == Source::Tests { &mut task.tests } else { &mut task.code }
}

#[component]
pub fn SourceEditor(source: Source, label: &'static str, hint: &'static str) -> impl IntoView {
    let state @ State { workspace, runs, exploring, .. } = State::get();
    let predicting = exploring.predicting;
    let text = Memo::new(move |_| std::mem::take(text_in(&mut workspace.task.get(), source)));
    let comments = Memo::new(move |_| {
        let is_wanted =
            source == Source::Code && exploring.shows_inline_trace.get() && !predicting.is_on.get();
        let shown = runs.shown.get().filter(|_| is_wanted);
        let trace = shown.map(|shown| InlineTrace::new(&shown.recording, shown.test(), INLINE_VALUE));
        trace.map(|trace| trace.comments.into_iter().collect::<Vec<_>>()).unwrap_or_default()
    });
    let marks = Memo::new(move |_| {
        let is_code = source == Source::Code;
        let breakpoints =
            if is_code { exploring.breakpoints.get().into_iter().collect() } else { Vec::new() };
        let Some(shown) = runs.shown.get().filter(|_| runs.is_current.get()) else {
            return Marks { breakpoints, ..Marks::default() };
        };
        let (recording, text) = (&shown.recording, text.read());
        let offsets = |span: Span| {
            (span.source == source)
                .then(|| (utf16_offset(&text, span.start as usize), utf16_offset(&text, span.end as usize)))
        };
        let error = match recording.ending() {
            Ending::Raised(error)
                if error.unavailable.is_none() && !predicting.hides(recording.fatal_step().unwrap_or(0)) =>
            {
                error
                    .span()
                    .or_else(|| recording.fatal_step().map(|step| recording.span(step)))
                    .and_then(offsets)
            }
            _ => None,
        };
        let asked = predicting.asked_step().filter(|&step| step < recording.steps().len());
        let step = asked
            .or(runs.at_cursor().map(|(_, step)| step))
            .filter(|&step| !recording.span(step).range().is_empty());
        let current = step.and_then(|step| offsets(recording.span(step)));
        Marks {
            current,
            note: step
                .filter(|_| current.is_some() && comments.read().is_empty())
                .map(|step| {
                    if asked.is_some() || predicting.hides_effects(recording, step) {
                        "?".to_owned()
                    } else {
                        steps::summary(recording, step)
                    }
                })
                .unwrap_or_default(),
            error,
            comments: comments.get(),
            breakpoints,
            heat: if is_code { exploring.heat().into_iter().collect() } else { Vec::new() },
        }
    });
    view! {
        <Editor
            label
            hint
            text
            document=workspace.opened
            marks
            tidy=blockwise_project::paste::tidy
            on_change=move |text| workspace.edit(|task| *text_in(task, source) = text)
            on_line=move |line| runs.go_to_line(source, line)
            on_gutter=move |line| if source == Source::Code { exploring.toggle_breakpoint(line) }
            describe=move |offset| state.values_under(source, offset)
        />
    }
}
