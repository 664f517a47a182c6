//! What running a test showed.

use blockwise_project::text::{clip_middle, is_name_character};
use blockwise_recording::ending::{Ending, Phase, PythonError};
use blockwise_recording::{Mismatch, Recording};
use serde::{Deserialize, Serialize};

pub const LONGEST_VALUE: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestResult {
    Passed,
    Skipped(String),
    /// It failed as its mark said that it would, for this reason.
    ExpectedFailure(String),
    /// It is marked as bound to fail, and did not.
    UnexpectedPass,
    /// It ran to a wrong answer.
    Wrong(Mismatch),
    Raised(PythonError),
    /// It needs something that the playground lacks, so it says nothing about the program.
    Unavailable(PythonError),
    /// It was stopped before it could pass or fail, for this reason.
    Unfinished(String),
    /// It never started, for this reason.
    NotRun(String),
}

/// A result in pytest's words. Of two for one test, the greater counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Xpassed,
    Skipped,
    Xfailed,
    NotRun,
    Failed,
    Error,
}

impl TestResult {
    /// Of a run that was the whole test.
    pub fn of_run(recording: &Recording) -> Self {
        match (Self::of_ending(recording.ending()), recording.exit_status()) {
            (Self::Passed, Some(status)) if status != 0 => {
                Self::Unfinished(format!("The program exited with status {status}."))
            }
            (raised @ Self::Raised(_), _) => recording.mismatch(LONGEST_VALUE).map_or(raised, Self::Wrong),
            (result, _) => result,
        }
    }

    /// Of a run that was to print this, whatever status it exits with.
    pub fn of_output(recording: &Recording, expected: &str) -> Self {
        match recording.ending() {
            Ending::Finished if !same_output(&recording.stdout(), expected) => {
                Self::wrong_output("the program", &recording.stdout(), expected)
            }
            ending => Self::of_ending(ending),
        }
    }

    pub fn of_ending(ending: &Ending) -> Self {
        match ending {
            Ending::Finished => Self::Passed,
            Ending::WrongOutput { actual, expected } => Self::wrong_output("the example", actual, expected),
            Ending::Raised(error) => Self::of_error(error.clone()),
            Ending::Limit(limit) => Self::Unfinished(limit.message()),
            Ending::NeedsInput => Self::Unfinished("Waiting for input.".to_owned()),
            Ending::NeedsEvent { .. } => Self::Unfinished("Its window is still open.".to_owned()),
            Ending::Stopped => Self::Unfinished("Stopped by you.".to_owned()),
            Ending::Crashed(reason) => Self::Unfinished(format!("The Python interpreter crashed: {reason}")),
        }
    }

    pub fn of_error(error: PythonError) -> Self {
        if error.unavailable.is_some() { Self::Unavailable(error) } else { Self::Raised(error) }
    }

    pub fn wrong_output(subject: &str, actual: &str, expected: &str) -> Self {
        let [actual, expected] = [actual, expected].map(|text| match text.trim_end() {
            "" => "nothing".to_owned(),
            text => clip_middle(text, LONGEST_VALUE),
        });
        Self::Wrong(Mismatch { subject: subject.to_owned(), actual, expected })
    }

    pub fn error(&self) -> Option<&PythonError> {
        match self {
            Self::Raised(error) | Self::Unavailable(error) => Some(error),
            _ => None,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Passed => Status::Passed,
            Self::Skipped(_) => Status::Skipped,
            Self::ExpectedFailure(_) => Status::Xfailed,
            Self::UnexpectedPass => Status::Xpassed,
            Self::Raised(error) | Self::Unavailable(error) if error.phase != Phase::Call => Status::Error,
            Self::Wrong(_) | Self::Raised(_) | Self::Unfinished(_) => Status::Failed,
            Self::Unavailable(_) | Self::NotRun(_) => Status::NotRun,
        }
    }

    /// Whether a suite with it can succeed. That is less than having passed.
    pub fn is_ok(&self) -> bool {
        self.status() < Status::NotRun
    }

    /// Whether it passed or failed, and so tells which lines to trust.
    pub fn is_evidence(&self) -> bool {
        matches!(self, Self::Passed | Self::Wrong(_) | Self::Raised(_) | Self::Unfinished(_))
    }

    pub fn summary(&self) -> String {
        let with_reason = |what: &str, reason: &str| match reason {
            "" => what.to_owned(),
            reason => format!("{what}: {reason}"),
        };
        match self {
            Self::Passed => "Passed".to_owned(),
            Self::Skipped(reason) => with_reason("Skipped", reason),
            Self::ExpectedFailure(reason) => with_reason("Expected to fail", reason),
            Self::UnexpectedPass => "Expected to fail, and did not".to_owned(),
            Self::Wrong(Mismatch { subject, actual, expected }) => {
                let verb = if subject.chars().all(is_name_character) { "was" } else { "gave" };
                format!("{subject} {verb} {actual}, expected {expected}")
            }
            Self::Raised(error) => {
                let when = match (error.phase, error.frames.last()) {
                    (Phase::Collection, Some(frame)) => format!("{}, line {}: ", frame.file, frame.line),
                    (Phase::TearDown, _) => "In its tear-down: ".to_owned(),
                    _ => String::new(),
                };
                when + &clip_middle(&error.summary(), 2 * LONGEST_VALUE)
            }
            Self::Unavailable(error) => {
                let what = error.unavailable.as_deref().unwrap_or_default();
                format!(
                    "{what} is not available in this playground. That is a limit of Blockwise, not a mistake in the program."
                )
            }
            Self::Unfinished(reason) => reason.clone(),
            Self::NotRun(reason) => with_reason("Not run", reason),
        }
    }
}

/// As course graders compare: spaces at a line's end and blank lines at the very end do not count.
fn same_output(actual: &str, expected: &str) -> bool {
    actual.trim_end().lines().map(str::trim_end).eq(expected.trim_end().lines().map(str::trim_end))
}
