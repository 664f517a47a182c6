//! Predict, then reveal: stepping forward stops to ask what the next step will do.

use blockwise_analysis::predict::Prediction;
use blockwise_analysis::steps;
use blockwise_recording::Recording;
use blockwise_repair::trace;
use leptos::prelude::*;

use super::runs::Runs;

#[derive(Clone, PartialEq)]
pub enum Phase {
    /// The cursor is on the step before.
    Asked(Prediction),
    /// The cursor is on its step. With the guess, if one was given.
    Revealed(Prediction, Option<String>),
}

#[derive(Clone, Copy)]
pub struct Predicting {
    pub is_on: RwSignal<bool>,
    pub phase: RwSignal<Option<Phase>>,
    /// What has been typed so far.
    pub guess: RwSignal<String>,
    /// How many guesses at this run were right, and of how many.
    pub score: RwSignal<(usize, usize)>,
    runs: Runs,
}

impl Predicting {
    pub fn new(runs: Runs) -> Self {
        let own = Self {
            is_on: RwSignal::new(false),
            phase: RwSignal::new(None),
            guess: RwSignal::default(),
            score: RwSignal::default(),
            runs,
        };
        Effect::new(move || {
            let (shown, is_on) = (runs.shown.get(), own.is_on.get());
            own.phase.set(None);
            own.score.set((0, 0));
            // A run that opens at its end, or at its error, has nothing left to predict.
            let is_over = |last: usize| runs.cursor.get_untracked() >= last;
            if let Some(shown) = shown.filter(|_| is_on) {
                let recording = &shown.recording;
                let first = trace::first_work(recording, shown.test()).unwrap_or(0);
                let last = recording.fatal_step().unwrap_or(recording.steps().len().saturating_sub(1));
                if is_over(last) || runs.cursor.get_untracked() == first {
                    runs.go_to(first.saturating_sub(1));
                }
            }
        });
        Effect::new(move || {
            let cursor = runs.cursor.get();
            let is_left = own.phase.with_untracked(|phase| match phase {
                Some(Phase::Asked(asked)) => asked.step != cursor + 1,
                Some(Phase::Revealed(asked, _)) => asked.step != cursor,
                None => false,
            });
            if is_left {
                own.phase.set(None);
            }
        });
        own
    }

    pub fn asked_step(self) -> Option<usize> {
        if let Some(Phase::Asked(asked)) = &*self.phase.read() { Some(asked.step) } else { None }
    }

    /// Whether a step is still to come, and so must not be shown.
    pub fn hides(self, step: usize) -> bool {
        self.is_on.get() && step > self.runs.cursor.get()
    }

    /// What a statement does is known only once the calls in it are over.
    pub fn hides_effects(self, recording: &Recording, step: usize) -> bool {
        self.is_on.get() && self.hides(recording.completion(step) - 1)
    }

    /// A step in words, less what is hidden of it.
    pub fn narration(self, recording: &Recording, step: usize) -> String {
        match self.hides_effects(recording, step) {
            true => format!("Line {}: {}", recording.span(step).line, steps::code(recording, step)),
            false => steps::narration(recording, step),
        }
    }

    /// Asks about the next step, reveals it, or goes to it if there is nothing to ask.
    pub fn advance(self) {
        let Some((shown, step)) = untrack(|| self.runs.at_cursor()) else { return };
        match (untrack(|| self.asked_step()), Prediction::of(&shown.recording, step + 1)) {
            (Some(_), _) => self.reveal(self.guess.get_untracked()),
            (None, Some(asked)) => {
                self.guess.set(String::new());
                self.phase.set(Some(Phase::Asked(asked)));
            }
            (None, None) => self.runs.go_to(step + 1),
        }
    }

    pub fn reveal(self, guess: String) {
        let Some(Phase::Asked(asked)) = self.phase.get_untracked() else { return };
        let guess = Some(guess).filter(|guess| !guess.trim().is_empty());
        if let Some(guess) = &guess {
            self.score.update(|(right, all)| {
                (*right, *all) = (*right + usize::from(asked.is_met_by(guess)), *all + 1);
            });
        }
        self.runs.go_to(asked.step);
        self.phase.set(Some(Phase::Revealed(asked, guess)));
    }
}
