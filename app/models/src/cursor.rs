//! The run on show, the step that the user is at, and every way of moving from there.

use std::sync::Arc;

use blockwise_analysis::moves::Move;
use blockwise_analysis::predict::Prediction;
use blockwise_analysis::slice::Input;
use blockwise_analysis::steps;
use blockwise_project::text::utf16_offset;
use blockwise_recording::Place;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Value;
use blockwise_recording::program::{DOCTEST_FILE, EARLIER_TESTS_FILE, Line, SiteId, Span};

use crate::line_marks::Breakpoints;
use crate::quiz::{Horizon, Quiz, Score};
use crate::reveal::Reveal;
use crate::run::Run;

#[derive(Default)]
pub struct Cursor {
    run: Option<Arc<Run>>,
    step: usize,
    is_playing: bool,
    /// The value that the Why view explains. With none, it explains the run's result.
    pub explained: Option<Input>,
    pub reveal: Reveal,
    quiz: Quiz,
}

/// What an editor shows of the cursor. Offsets are in UTF-16 units.
#[derive(Debug, Default, PartialEq)]
pub struct StepMarks {
    pub current: Option<(usize, usize)>,
    /// The stretch of its statement that an inner step is about.
    pub part: Option<(usize, usize)>,
    /// What the current statement did.
    pub note: String,
    pub error: Option<(usize, usize)>,
}

impl Cursor {
    pub fn run(&self) -> &Option<Arc<Run>> {
        &self.run
    }

    pub fn step(&self) -> usize {
        self.step
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn quiz(&self) -> &Quiz {
        &self.quiz
    }

    pub fn horizon(&self) -> Horizon {
        Horizon(self.quiz.is_on.then_some(self.step))
    }

    /// None unless there is a run, and it has a step.
    pub fn position(&self) -> Option<(&Arc<Run>, usize)> {
        self.run.as_ref().filter(|run| !run.recording.steps().is_empty()).map(|run| (run, self.step))
    }

    /// At `step`, or else where a reader would start. So does a quiz, unless nothing is left to predict there.
    pub fn show(&mut self, run: Arc<Run>, step: Option<usize>) {
        self.step = step.map_or_else(|| run.opening_step(), |step| step.min(run.last_step()));
        let (shared, last) = (step.filter(|_| self.quiz.is_on), run.final_step());
        self.replace_run(Some(run));
        self.go_to_if_some(shared.filter(|&step| step < last));
    }

    pub fn clear(&mut self) {
        self.replace_run(None);
    }

    fn replace_run(&mut self, run: Option<Arc<Run>>) {
        (self.run, self.explained, self.is_playing) = (run, None, false);
        self.reveal.arrive(false);
        self.set_predicting(self.quiz.is_on);
    }

    pub fn go_to(&mut self, step: usize) {
        let step = step.min(self.run.as_deref().map_or(0, Run::last_step));
        if std::mem::replace(&mut self.step, step) != step {
            self.reveal.arrive(false);
        }
        self.quiz.follow_cursor(self.step);
    }

    fn go_to_if_some(&mut self, step: Option<usize>) {
        if let Some(step) = step {
            self.go_to(step);
        }
    }

    pub fn target(&self, way: &Move, is_forward: bool) -> Option<usize> {
        let (run, step) = self.position()?;
        way.from(&run.recording, step, is_forward)
    }

    pub fn go(&mut self, way: &Move, is_forward: bool) {
        self.go_to_if_some(self.target(way, is_forward));
    }

    /// What an arrow key does. While predicting, it goes by single steps whatever the `stride`.
    pub fn take_step(&mut self, stride: &Move, is_forward: bool) {
        match self.quiz.is_on {
            true if is_forward => self.advance_quiz(),
            true if self.quiz.asked_step().is_some() => self.quiz.phase = None,
            true => self.go(&Move::Into, false),
            false if *stride == Move::Into && self.reveal.go(is_forward) => {}
            false => self.step_to(self.target(stride, is_forward), is_forward && *stride == Move::Into),
        }
    }

    fn step_to(&mut self, step: Option<usize>, by_stages: bool) {
        if let Some(step) = step {
            self.go_to(step);
            self.reveal.arrive(by_stages);
        }
    }

    /// Goes to the next time that a statement runs, or back to the first.
    pub fn go_to_site(&mut self, site: SiteId) {
        let Some((run, step)) = self.position() else { return };
        let steps = run.recording.site_steps(site);
        let next = steps.get(steps.partition_point(|&other| other as usize <= step)).or(steps.first());
        self.go_to_if_some(next.map(|&next| next as usize));
    }

    /// Goes to the next time that a line runs, or back to the first.
    pub fn go_to_line(&mut self, line: &Line) {
        let Some((run, step)) = self.position() else { return };
        let Some(file) = run.recording.program().file_at(&line.path) else { return };
        let is_on_line = |&other: &usize| {
            let span = run.recording.site_at(other).map(|site| run.recording.program().site(site).span);
            span.is_some_and(|span| (span.file, span.line) == (file.id, line.number))
        };
        self.go_to_if_some((step + 1..=run.last_step()).chain(0..=step).find(is_on_line));
    }

    /// At the end, playing starts again from the beginning.
    pub fn toggle_playing(&mut self, stride: &Move) {
        if !self.is_playing && self.target(stride, true).is_none() {
            self.go_to(0);
        }
        self.is_playing = !self.is_playing;
    }

    /// One beat of playing, which ends at a breakpoint or at the end of the run.
    pub fn play_one(&mut self, stride: &Move, breakpoints: &Breakpoints) {
        if *stride == Move::Into && self.reveal.go(true) {
            return;
        }
        let stop = if breakpoints.is_empty() { None } else { self.target(&breakpoints.to_move(), true) };
        let reached = self.target(stride, true).map(|next| stop.map_or(next, |stop| next.min(stop)));
        self.step_to(reached, *stride == Move::Into);
        if reached.is_none() || reached == stop {
            self.is_playing = false;
        }
    }

    /// A value that is on show, to be explained. None while predicting, since Why would give answers away.
    pub fn value_to_explain(&self, label: &str, place: &Place, value: Value) -> Option<Input> {
        let (run, step) = self.position().filter(|_| !self.quiz.is_on)?;
        Some(Input::of(&run.recording, label, place, value, step + 1))
    }

    /// Goes to the step that wrote the value.
    pub fn explain(&mut self, value: Input) {
        self.go_to_if_some(value.origin);
        self.explained = Some(value);
    }

    /// Starts the quiz afresh, or ends it.
    pub fn set_predicting(&mut self, is_on: bool) {
        (self.quiz.is_on, self.quiz.phase, self.quiz.score) = (is_on, None, Score::default());
        let Some(run) = self.run.as_ref().filter(|_| is_on) else { return };
        let first = run.first_work();
        // A run that opens at its end, or at its error, has nothing left to predict.
        if self.step >= run.final_step() || self.step == first {
            self.go_to(first.saturating_sub(1));
        }
    }

    pub fn type_guess(&mut self, guess: String) {
        self.quiz.guess = guess;
    }

    /// Asks about the next step, reveals it, or goes to it if there is nothing to ask.
    pub fn advance_quiz(&mut self) {
        let Some((run, step)) = self.position() else { return };
        if self.quiz.asked_step().is_some() {
            return self.reveal(self.quiz.guess.clone());
        }
        match Prediction::of(&run.recording, step + 1) {
            Some(prediction) => self.quiz.ask(prediction),
            None => self.go_to(step + 1),
        }
    }

    pub fn reveal(&mut self, guess: String) {
        let step = self.quiz.reveal(guess);
        self.go_to_if_some(step);
    }

    /// The file that the editor should show: the step's, or that of the syntax error which the run has come to.
    pub fn file_to_show(&self) -> Option<&str> {
        let run = self.run.as_ref()?;
        let unparsed = match run.recording.ending() {
            Ending::Raised(error) if error.is_syntax_error() && self.step >= run.final_step() => error.span(),
            _ => None,
        };
        let step = self.quiz.asked_step().or(self.position().map(|(_, step)| step));
        let span = unparsed
            .or(step.map(|step| run.recording.span(step)))
            .filter(|span| ![DOCTEST_FILE, EARLIER_TESTS_FILE].contains(&span.file))?;
        Some(run.recording.program().path(span.file))
            .filter(|path| Some(*path) != run.task.project.tests_path())
    }

    /// For an editor that holds the very text that was run.
    pub fn marks_in(&self, path: &str, wants_note: bool) -> StepMarks {
        let Some((run, file)) = self.run.as_ref().and_then(|run| Some((run, run.task.project.file(path)?)))
        else {
            return StepMarks::default();
        };
        let (recording, text, horizon) = (&run.recording, file.text, self.horizon());
        let offsets = |span: Span| {
            (span.file == file.id)
                .then(|| (utf16_offset(text, span.start as usize), utf16_offset(text, span.end as usize)))
        };
        let error = match recording.ending() {
            Ending::Raised(error)
                if error.unavailable.is_none() && !horizon.hides(recording.fatal_step().unwrap_or(0)) =>
            {
                error
                    .span()
                    .or_else(|| recording.fatal_step().map(|step| recording.span(step)))
                    .and_then(offsets)
            }
            _ => None,
        };
        let asked = self.quiz.asked_step();
        let step = asked
            .or(self.position().map(|(_, step)| step))
            .filter(|&step| !recording.span(step).range().is_empty());
        let current = step.and_then(|step| offsets(recording.span(step)));
        let note = match step.filter(|_| current.is_some() && wants_note) {
            Some(step) if asked.is_some() || horizon.hides_effects(recording, step) => "?".to_owned(),
            Some(step) => steps::summary(recording, step),
            None => String::new(),
        };
        let part = current.filter(|_| step.is_some_and(|step| recording.is_inner(step)));
        StepMarks { current, part, note, error }
    }
}
