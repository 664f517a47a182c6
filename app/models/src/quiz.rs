//! Predict, then reveal: stepping forward stops to ask what the next step will do.

use blockwise_analysis::predict::{Prediction, Verdict};
use blockwise_analysis::steps;
use blockwise_recording::Recording;

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    /// The cursor is on the step before.
    Asked(Prediction),
    /// The cursor is on its step. With the guess, if one was given.
    Revealed(Prediction, Option<String>),
}

/// How many guesses at this run were right, and of how many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub right: usize,
    pub guesses: usize,
}

#[derive(Default)]
pub struct Quiz {
    pub is_on: bool,
    pub phase: Option<Phase>,
    /// What has been typed so far.
    pub guess: String,
    pub score: Score,
}

impl Quiz {
    pub fn asked_step(&self) -> Option<usize> {
        if let Some(Phase::Asked(asked)) = &self.phase { Some(asked.step) } else { None }
    }

    pub(crate) fn ask(&mut self, prediction: Prediction) {
        self.guess.clear();
        self.phase = Some(Phase::Asked(prediction));
    }

    /// Returns the step that was asked about. A blank guess is not scored.
    pub(crate) fn reveal(&mut self, guess: String) -> Option<usize> {
        let Some(Phase::Asked(asked)) = self.phase.clone() else { return None };
        let (step, guess) = (asked.step, Some(guess).filter(|guess| !guess.trim().is_empty()));
        if let Some(guess) = &guess {
            self.score.right += usize::from(asked.judge(guess) == Verdict::Right);
            self.score.guesses += 1;
        }
        self.phase = Some(Phase::Revealed(asked, guess));
        Some(step)
    }

    /// A question, or its answer, lasts only while the cursor stays.
    pub(crate) fn follow_cursor(&mut self, step: usize) {
        self.phase.take_if(|phase| match phase {
            Phase::Asked(asked) => asked.step != step + 1,
            Phase::Revealed(asked, _) => asked.step != step,
        });
    }
}

/// The last step that may be shown, while those after it are still to be predicted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Horizon(pub(crate) Option<usize>);

impl Horizon {
    pub fn hides(self, step: usize) -> bool {
        self.0.is_some_and(|last| step > last)
    }

    /// What a statement does is known only once the calls in it are over.
    pub fn hides_effects(self, recording: &Recording, step: usize) -> bool {
        self.0.is_some_and(|last| recording.completion(step) - 1 > last)
    }

    /// A step in words, less what is hidden of it.
    pub fn narration(self, recording: &Recording, step: usize) -> String {
        match self.hides_effects(recording, step) {
            true => format!(
                "{}: {}",
                steps::place(recording.program(), recording.span(step)),
                steps::code(recording, step)
            ),
            false => steps::narration(recording, step),
        }
    }
}
