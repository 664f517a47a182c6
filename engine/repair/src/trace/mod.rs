//! A run as text, in the formats that the methods show to a model.

mod blocks;
pub mod excerpt;
mod inline;

pub use blocks::{BlockTrace, Granularity};
use blockwise_analysis::focus::Focus;
use blockwise_analysis::steps;
use blockwise_recording::Recording;
use blockwise_recording::program::{Program, SiteKind, Span};
use blockwise_running::suite::TestCase;
pub use inline::InlineTrace;

/// The first statement that is worth showing.
pub fn first_work(recording: &Recording, test: Option<&TestCase>) -> Option<usize> {
    Focus::new(recording, test).steps().find(|&step| working_site(recording, step).is_some())
}

/// The statement or header that a step runs, unless it only declares something.
fn working_site(recording: &Recording, step: usize) -> Option<(SiteKind, Span)> {
    let site = recording.program().site(recording.site_at(step)?);
    (site.kind != SiteKind::Declaration).then_some((site.kind, site.span))
}

/// `line 3`, or among modules `cart.py line 3`.
pub fn line_in_words(program: &Program, span: Span) -> String {
    match program.has_modules() {
        true => steps::place(program, span),
        false => format!("line {}", span.line),
    }
}
