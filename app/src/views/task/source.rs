//! An editor for the code or the tests, marked with the current step and the run's error.

use blockwise_models::cursor::StepMarks;
use blockwise_models::sources;
use blockwise_recording::program::Source;
use blockwise_repair::trace::InlineTrace;
use leptos::prelude::*;

use crate::state::cursor::Cursor;
use crate::state::values::Values;
use crate::state::view_options::ViewOptions;
use crate::state::workspace::Workspace;
use crate::widgets::{Editor, Marks};

/// A copy of the trace has its values as long as a model would get them.
const INLINE_VALUE: usize = 120;

#[component]
pub fn SourceEditor(source: Source, label: &'static str, hint: &'static str) -> impl IntoView {
    let values = expect_context::<Values>();
    let workspace = expect_context::<Workspace>();
    let cursor = expect_context::<Cursor>();
    let options = expect_context::<ViewOptions>();

    let text = Memo::new(move |_| sources::text(&workspace.task.read(), source).to_owned());
    let comments = Memo::new(move |_| {
        let is_wanted =
            sources::is_program(source) && options.shows_inline_trace.get() && !cursor.is_predicting.get();
        let run = cursor.run.get().filter(|_| is_wanted);
        let trace = run.map(|run| InlineTrace::new(&run.recording, run.test(), INLINE_VALUE));
        trace.map(|trace| trace.comments.into_iter().collect::<Vec<_>>()).unwrap_or_default()
    });
    let marks = Memo::new(move |_| {
        let breakpoints = workspace.breakpoints.read().lines_in(source);
        if cursor.run.read().is_none() || !cursor.is_current.get() {
            return Marks { breakpoints, ..Marks::default() };
        }
        let comments = comments.get();
        let StepMarks { current, note, error } = cursor.marks_in(source, comments.is_empty());
        Marks { current, note, error, comments, breakpoints, heat: options.heat().lines_in(source) }
    });
    view! {
        <Editor
            label
            hint
            text
            document=workspace.opened
            marks
            tidy=blockwise_project::paste::tidy
            on_change=move |text| workspace.edit(|task| *sources::text_mut(task, source) = text)
            on_line=move |line| cursor.go_to_line(source, line)
            on_gutter=move |line| workspace.toggle_breakpoint(source, line)
            describe=move |offset| values.values_under(source, offset)
        />
    }
}
