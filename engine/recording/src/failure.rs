//! Where a run that raised went wrong, and what its assertion saw.

use serde::{Deserialize, Serialize};

use super::{Recording, Step, StepKind};
use crate::ending::Ending;
use crate::log::{Assertion, Operand, TextId};

/// What an assertion wanted and what it got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub subject: String,
    pub actual: String,
    pub expected: String,
}

impl Recording {
    /// The step at which the exception that ended the run was first raised.
    pub fn fatal_step(&self) -> Option<usize> {
        let Ending::Raised(error) = &self.ending else { return None };
        let is_it = |text: &TextId| self.text(*text).starts_with(&error.class);
        // A test runner may go on after it, to tear down.
        let escaped = self.steps().iter().enumerate().rev().find_map(|(at, step)| match step.kind {
            StepKind::Unwind(text) if self.activation(at).caller.is_none() => Some(text).filter(is_it),
            _ => None,
        });
        // One in a `subTest` is caught on the spot.
        let summary = error.summary();
        let is_same = |step: Step| matches!(step.kind, StepKind::Raise(text) if self.text(text) == summary);
        let Some(fatal) = escaped else { return self.steps().iter().position(is_same) };
        self.steps().iter().position(|step| step.kind == StepKind::Raise(fatal))
    }

    /// Both sides of the assertion whose failure ended the run.
    pub fn mismatch(&self, longest: usize) -> Option<Mismatch> {
        let Ending::Raised(error) = &self.ending else { return None };
        let step = self.statement_of(self.fatal_step().filter(|_| error.class == "AssertionError")?)?;
        let StepKind::Site { site, .. } = self.step(step).kind else { return None };
        let assertion = self.assertions.iter().find(|assertion| assertion.site == site)?;
        let shown = |operand| {
            let seen =
                self.operands.iter().rfind(|seen| seen.step as usize == step && seen.operand == operand)?;
            Some(self.repr(seen.value, seen.time as usize, longest))
        };
        Some(Mismatch::new(assertion, shown(Operand::Actual)?, shown(Operand::Expected)))
    }
}

impl Mismatch {
    pub fn new(assertion: &Assertion, actual: String, expected: Option<String>) -> Self {
        let expected = format!("{} {}", assertion.relation, expected.unwrap_or_default());
        Self { subject: assertion.subject.clone(), actual, expected: expected.trim().to_owned() }
    }
}
