//! How far a batch has got, and what the user is told of it.

use blockwise_project::text::{count, thousands};
use blockwise_repair::model::{ModelError, ModelErrorKind};

use crate::batch::Batch;
use crate::batch_run::Score;
use crate::scheduler::{Halt, Stop};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BatchProgress {
    /// Not counting those that the endpoint failed.
    pub finished: usize,
    pub tokens: usize,
    /// None until a run has ended since the batch was started or resumed.
    pub seconds_left: Option<f64>,
}

impl BatchProgress {
    /// The tokens of a run that is not finished are counted when it is begun again.
    pub fn of<'a>(scores: impl IntoIterator<Item = &'a Score>) -> Self {
        let mut progress = Self::default();
        for score in scores.into_iter().filter(|score| score.is_finished()) {
            progress.finished += 1;
            progress.tokens = progress.tokens.saturating_add(score.tokens);
        }
        progress
    }

    pub fn summary(&self, batch: &Batch, phase: &Phase) -> String {
        let budget =
            batch.token_budget.map(|tokens| format!(" of {}", thousands(tokens))).unwrap_or_default();
        let time_left = match (self.seconds_left, phase) {
            (Some(seconds), Phase::Running) => format!(", about {} left", duration(seconds)),
            _ => String::new(),
        };
        let (finished, tokens) = (thousands(self.finished), thousands(self.tokens));
        format!("{finished} of {}, {tokens}{budget} tokens{time_left}", count(batch.size(), "run"))
    }
}

fn duration(seconds: f64) -> String {
    match seconds.ceil() as usize {
        seconds @ ..90 => count(seconds, "second"),
        seconds @ ..5400 => count(seconds.div_ceil(60), "minute"),
        seconds => format!("{:.1} hours", seconds as f64 / 3600.0),
    }
}

/// What a batch that can be paused and resumed is doing.
#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Idle,
    Running,
    /// Calls that are under way are seen to their end, since they are paid for.
    Pausing,
    Halted(Halt),
}

impl From<Stop> for Phase {
    fn from(stop: Stop) -> Self {
        stop.halt.filter(|_| stop.runs_left > 0).map_or(Self::Idle, Self::Halted)
    }
}

impl Phase {
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Running | Self::Pausing)
    }

    pub fn waits_for_endpoint(&self) -> bool {
        matches!(self, Self::Halted(Halt::Endpoint(ModelError { kind: ModelErrorKind::Unreachable, .. })))
    }

    /// It is running, or will again as soon as the endpoint can be reached.
    pub fn goes_on(&self) -> bool {
        *self == Self::Running || self.waits_for_endpoint()
    }

    pub fn pause(&mut self) {
        *self = if self.is_busy() { Self::Pausing } else { Self::Halted(Halt::Paused) };
    }

    pub fn title(&self, is_finished: bool) -> &'static str {
        match self {
            Self::Running => "Running",
            Self::Pausing => "Pausing, once the calls under way are answered",
            _ if self.waits_for_endpoint() => "Waiting for the endpoint",
            _ if is_finished => "Finished",
            _ => "Paused",
        }
    }

    /// What keeps a batch that is at rest from being finished, unless that is the user.
    pub fn trouble<'a>(&self, scores: impl IntoIterator<Item = &'a Score>) -> Option<String> {
        match self {
            Self::Running | Self::Pausing | Self::Halted(Halt::Paused) => None,
            Self::Halted(halt) if self.waits_for_endpoint() => {
                Some(format!("{halt} It goes on by itself when the endpoint answers."))
            }
            Self::Halted(halt) => Some(halt.to_string()),
            Self::Idle => {
                let mut failures = scores.into_iter().filter_map(|score| score.endpoint_failure.as_ref());
                let why = failures.next()?;
                let runs = count(1 + failures.count(), "run");
                Some(format!("The endpoint failed {runs}, which Resume tries again. {why}"))
            }
        }
    }
}
