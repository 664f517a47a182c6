//! PyCapsule (arXiv 2502.02928): no trace. A failure becomes short feedback, and a request
//! remembers one exchange. Its example-call detector is in `reply`, since every method uses it.

mod feedback;

use blockwise_running::parser::Parser;
use blockwise_running::runner::{EngineError, Runner};

use super::attempt::Attempt;
use super::draft::assignment;
use super::prompts::{self, fill, must_pass, paragraphs};
use super::session::Session;
use super::signature::{entry_of, signature_in};
use crate::model::{Message, Model, Role, tokens_in};
use crate::reply::requirements;
use crate::transcript::{Evidence, Journal, Outcome, Purpose, Stage};

const MOST_REQUIREMENTS: usize = 12;

pub async fn repair(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    mut attempt: Attempt,
) -> Result<Outcome, Outcome> {
    // The feedback that the current program was written in answer to.
    let mut remembered = None;
    for round in 1..=session.settings.rounds {
        let failure = session.record(&attempt, attempt.first_failure()).await?;
        session.open_round(Stage::Repair(round), &attempt, &failure);
        let feedback = feedback::of(&failure, &attempt.task, missing_modules(session, &attempt).await?);
        session.journal.edit_round(|round| round.evidence = Some(Evidence::Feedback(feedback.clone())));
        let entry = attempt.entry(session.runner, failure.test.as_ref()).await?;
        let usage = signature(session.runner, &attempt).await?;
        let fix = async |budget| {
            let whole = fix_request(&attempt, &usage, remembered.as_deref(), &feedback);
            let messages = if tokens_in(&whole) <= budget {
                whole
            } else {
                fix_request(&attempt, &usage, None, &feedback)
            };
            session.ask_for_program(Purpose::Fix, messages, &attempt, entry.as_deref()).await
        };
        let Some(next) = session.fitting(fix).await? else { continue };
        if let Some(outcome) = session.adopt(&next) {
            return Ok(outcome);
        }
        (attempt, remembered) = (next, Some(feedback));
    }
    Ok(Outcome::OutOfRounds)
}

/// The request of generation mode.
pub fn generation(start: &Attempt, usage: String) -> Vec<Message> {
    let system = system(prompts::PYCAPSULE_GENERATE_SYSTEM, "A few steps from the task to a solution.");
    vec![system, Message::new(Role::User, assignment(start, usage))]
}

/// How the function is called, if the task's own code does not show it. No expected value is in it.
pub async fn signature(parser: &impl Parser, start: &Attempt) -> Result<String, EngineError> {
    let Some(test) = start.visible_tests().next() else { return Ok(String::new()) };
    if entry_of(parser, &start.shown_files(), &test.text).await?.is_some() {
        return Ok(String::new());
    }
    Ok(match signature_in(parser, &test.text).await? {
        // One call does not show what a class or a script must do.
        Some(signature) if !signature.starts_with(char::is_uppercase) => {
            fill(prompts::PYCAPSULE_SIGNATURE, &[("signature", &signature)])
        }
        _ => must_pass([test]),
    })
}

fn system(template: &str, reasoning: &str) -> Message {
    let format = fill(prompts::PYCAPSULE_FORMAT, &[("reasoning", reasoning)]);
    Message::new(Role::System, fill(template, &[("format", &format)]))
}

fn fix_request(attempt: &Attempt, usage: &str, remembered: Option<&str>, feedback: &str) -> Vec<Message> {
    let memory = remembered.map(|earlier| fill(prompts::PYCAPSULE_MEMORY, &[("feedback", earlier)]) + "\n\n");
    let values = [
        ("task", &*paragraphs([prompts::brief(&attempt.task), usage.to_owned()])),
        ("memory", &memory.unwrap_or_default()),
        ("program", &attempt.listing()),
        ("feedback", feedback),
    ];
    let system = system(
        prompts::PYCAPSULE_FIX_SYSTEM,
        "What the task asks, what the error shows, and what to change.",
    );
    vec![system, Message::new(Role::User, fill(prompts::PYCAPSULE_FIX, &values))]
}

/// Those that the reply said it needs, and that cannot be imported. The paper would install them.
async fn missing_modules(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    attempt: &Attempt,
) -> Result<Vec<String>, Outcome> {
    let mut missing = Vec::new();
    for module in requirements(&attempt.reply).into_iter().take(MOST_REQUIREMENTS) {
        let package = module.split('.').next().unwrap_or_default();
        if session.runner.lacks_module(&attempt.task, package).await? {
            missing.push(package.to_owned());
        }
    }
    Ok(missing)
}
