//! PyCapsule's error handler: a failure in as few words as name it.

use blockwise_project::limits::Limit;
use blockwise_project::task::Task;
use blockwise_project::text::clip_middle;
use blockwise_recording::ending::{Ending, ErrorFrame, PythonError};
use blockwise_recording::program::Source;

use crate::methods::attempt::Failure;
use crate::methods::prompts::{self, fenced, fenced_as, fill, paragraphs};

const MOST_FRAMES: usize = 8;
const LONGEST_MESSAGE: usize = 800;

/// `missing` is the modules that the program's author asked for, and that are not there.
pub fn of(failure: &Failure, task: &Task, mut missing: Vec<String>) -> String {
    let cause = match (failure.recording.ending(), &failure.test) {
        (Ending::Limit(Limit::Steps(_) | Limit::Seconds(_)), _) => fill(prompts::PYCAPSULE_TIMEOUT, &[]),
        (Ending::Raised(PythonError { unavailable: Some(what), .. }), _) => {
            match what.strip_prefix("The module ") {
                Some(module) => {
                    missing.push(module.to_owned());
                    String::new()
                }
                None => failure.summary.clone(),
            }
        }
        (Ending::Raised(error), test) => match (error.class.as_str(), test) {
            ("AssertionError", Some(test)) => fill(
                prompts::PYCAPSULE_ASSERTION,
                &[("test", &fenced(&test.text)), ("traceback", &traceback(error))],
            ),
            ("NameError", _) => fill(prompts::PYCAPSULE_NAME, &[("error", &error.summary())]),
            ("RecursionError", _) => fill(prompts::PYCAPSULE_RECURSION, &[]),
            (class, _) => {
                fill(prompts::PYCAPSULE_OTHER, &[("class", class), ("traceback", &traceback(error))])
            }
        },
        // Wrong output has no exception to report.
        _ => failure.describe(task),
    };
    missing.sort();
    missing.dedup();
    let modules =
        (!missing.is_empty()).then(|| fill(prompts::PYCAPSULE_MODULES, &[("modules", &missing.join(", "))]));
    paragraphs(modules.into_iter().chain([cause]))
}

/// One traceback, from the first frame that is the program's own.
fn traceback(error: &PythonError) -> String {
    let is_harness = |frame: &&ErrorFrame| frame.span.is_none_or(|span| span.source != Source::Code);
    let frames: Vec<ErrorFrame> = error.frames.iter().skip_while(is_harness).cloned().collect();
    let trimmed = PythonError {
        frames: frames[frames.len().saturating_sub(MOST_FRAMES)..].to_vec(),
        message: clip_middle(&error.message, LONGEST_MESSAGE),
        cause: None,
        ..error.clone()
    };
    fenced_as("text", &trimmed.traceback())
}
