//! Which steps of a run are worth showing. It is also what keeps hidden tests out of every trace.

use blockwise_recording::program::{ScopeKind, Source, Span};
use blockwise_recording::{Recording, StepKind};
use blockwise_running::suite::{TestCase, TestKind, is_marked_hidden};

/// The part of a run that is worth showing: the user's code, and of that, what the test itself set off.
#[derive(Clone, Copy)]
pub struct Focus<'a> {
    recording: &'a Recording,
    /// Functions that ran before this step may have been called by a hidden test.
    first_step: usize,
    has_top_level: bool,
}

impl<'a> Focus<'a> {
    pub fn new(recording: &'a Recording, test: Option<&TestCase>) -> Self {
        let steps = recording.steps().len();
        let first_step = match test.map(|test| test.kind) {
            Some(TestKind::Written(span)) => test_start(recording, span),
            _ => steps,
        };
        let tested = Self { recording, first_step, has_top_level: false };
        if test.is_some() && replays_hidden_test(recording, first_step) {
            return tested;
        }
        // With no test, or one that the run never reached, all of the run is to be explained.
        if first_step == steps {
            return Self { recording, first_step: 0, has_top_level: true };
        }
        // An assertion that calls nothing checks what its set-up did.
        let is_idle = !(first_step..steps).any(|step| tested.includes(step));
        if is_idle { Self { recording, first_step: 0, has_top_level: true } } else { tested }
    }

    pub fn steps(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.recording.steps().len()).filter(move |&step| self.includes(step))
    }

    pub fn includes(&self, step: usize) -> bool {
        let scope = self.recording.scope_of(self.recording.step(step).frame);
        scope.span.source == Source::Code
            && if scope.kind == ScopeKind::Function { step >= self.first_step } else { self.has_top_level }
    }
}

fn replays_hidden_test(recording: &Recording, test_start: usize) -> bool {
    let program = recording.program();
    let is_hidden = |span: Span| {
        let rest = program.file_text(span.file).get(span.start as usize..).unwrap_or_default();
        let is_definition = ["def ", "class ", "@"].iter().any(|start| rest.starts_with(start));
        !is_definition && rest.lines().take(program.text(span).lines().count()).any(is_marked_hidden)
    };
    let hidden: Vec<bool> = program.sites.iter().map(|site| is_hidden(site.span)).collect();
    let mut before = recording.steps().iter().take(if hidden.contains(&true) { test_start } else { 0 });
    before.any(|step| matches!(step.kind, StepKind::Site { site, .. } if hidden[site as usize]))
}

/// Set-up, and the earlier tests that it may replay, come before this step. Those may be hidden ones.
fn test_start(recording: &Recording, test: Span) -> usize {
    let span_at = |step| recording.site(step).map(|site| site.span);
    let mut steps = 0..recording.steps().len();
    let example = recording
        .program()
        .sites
        .iter()
        .filter(|site| site.span.source == Source::Doctest)
        .map(|site| site.span)
        .max_by_key(|span| span.start);
    let is_test = |span: Span| {
        example.map_or(span.file == test.file && test.range().contains(&span.range().start), |example| {
            span == example
        })
    };
    steps.find(|&step| span_at(step).is_some_and(is_test)).unwrap_or(recording.steps().len())
}
