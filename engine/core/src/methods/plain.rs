//! The baseline: LDB's conversation with no trace, so that the trace is all that differs between them.

use super::attempt::Attempt;
use super::conversation::Conversation;
use super::prompts::{self, fill};
use super::session::Session;
use crate::model::{Model, Role};
use crate::runner::Runner;
use crate::transcript::{Journal, Outcome, Purpose, Stage};

pub async fn repair(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    mut attempt: Attempt,
) -> Result<Outcome, Outcome> {
    let mut talk = Conversation::about(&attempt);
    for round in 0..session.plan.rounds {
        let failure = session.record(&attempt, attempt.any_failure(round)).await?;
        session.open_round(Stage::Repair(round + 1), &attempt, &failure);
        talk.rewind();
        talk.say(Role::User, failure.describe(&attempt.task));
        talk.say(Role::User, fill(prompts::FIX, &[]));
        let entry = attempt.entry(failure.test.as_ref());
        let ask = async |budget| {
            session.ask_for_program(Purpose::Fix, talk.within(budget), &attempt, entry.as_deref()).await
        };
        let Some(next) = session.fitting(ask).await? else { continue };
        if let Some(outcome) = session.adopt(&next) {
            return Ok(outcome);
        }
        talk.show_program(&next);
        attempt = next;
    }
    Ok(Outcome::OutOfRounds)
}
