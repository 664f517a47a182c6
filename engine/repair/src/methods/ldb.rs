//! LDB (Zhong, Wang and Shang, 2024): show the model a failing run block by block, have it judge
//! each block, then ask for the corrected program. The baseline, `plain`, is the same without the blocks.

use blockwise_running::runner::Runner;

use super::Method;
use super::attempt::{Attempt, Failure};
use super::conversation::Conversation;
use super::prompts::{self, fill};
use super::session::{Session, quote};
use crate::model::{Message, Model, Role};
use crate::reply::verdicts;
use crate::trace::{BlockTrace, Granularity};
use crate::transcript::{Journal, Outcome, Purpose, Round, Stage};

pub async fn repair(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    mut attempt: Attempt,
) -> Result<Outcome, Outcome> {
    let mut talk = Conversation::about(&attempt);
    for round in 0..session.settings.rounds {
        let failure = session.record(&attempt, attempt.any_failure(round)).await?;
        session.open_round(Stage::Repair(round + 1), &attempt, &failure);
        let entry = attempt.entry(session.runner, failure.test.as_ref()).await?;
        let debug = async |budget| {
            talk.rewind();
            match session.settings.method {
                Method::Plain => talk.say(Role::User, failure.describe(&attempt.task)),
                _ => judge_blocks(session, &mut talk, budget, &attempt, &failure).await?,
            }
            talk.say(Role::User, fill(prompts::FIX, &[]));
            session.ask_for_program(Purpose::Fix, talk.within(budget), &attempt, entry.as_deref()).await
        };
        let Some(next) = session.fitting(debug).await? else { continue };
        if let Some(outcome) = session.adopt(&next) {
            return Ok(outcome);
        }
        talk.show_program(&next);
        attempt = next;
    }
    Ok(Outcome::OutOfRounds)
}

async fn judge_blocks(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    talk: &mut Conversation,
    budget: usize,
    attempt: &Attempt,
    failure: &Failure,
) -> Result<(), Outcome> {
    let (settings, described) = (session.settings, failure.describe(&attempt.task));
    let trace = BlockTrace::new(&failure.recording, failure.test.as_ref(), settings.granularity);
    let unit = match settings.granularity {
        Granularity::Block => "",
        Granularity::Line => " of one line each",
        Granularity::Function => " of one call each",
    };
    let sampled = |most: usize| {
        let (text, blocks) = trace.sample(most, settings.value_length);
        let values = [("failure", described.as_str()), ("unit", unit), ("trace", &text)];
        (Message::new(Role::User, fill(prompts::LDB_JUDGE, &values)), blocks)
    };
    // A long program must not crowd out its trace, until the model itself says that there is no room.
    let is_strict = session.has_refused_a_prompt();
    let room = budget.saturating_sub(talk.required_tokens()).max(if is_strict { 0 } else { budget / 2 });
    let sizes = std::iter::successors(Some(settings.blocks), |&most| {
        (most > 2).then(|| (most - most.div_ceil(10).max(2)).max(2))
    });
    let fitted = sizes.map(sampled).find(|(request, _)| request.tokens() <= room);
    let Some((request, blocks)) =
        fitted.or_else(|| (!is_strict).then(|| sampled(2))).filter(|_| !trace.is_empty())
    else {
        talk.say(Role::User, described);
        session.journal.edit_round(|round| round.blocks.clear());
        return Ok(());
    };
    talk.say(Role::User, request.content);
    session.journal.edit_round(|round| round.blocks = blocks);
    let reply = session.ask(Purpose::Diagnosis, talk.within(budget), show_verdicts).await?;
    // A model that rambled to its length limit must not crowd out the request that follows.
    talk.say(Role::Assistant, quote(&reply, budget));
    Ok(())
}

fn show_verdicts(round: &mut Round) {
    let mut verdicts =
        round.exchanges.last().map(|exchange| verdicts::parse(&exchange.reply)).unwrap_or_default();
    for (number, block) in round.blocks.iter_mut().enumerate() {
        block.verdict = verdicts.remove(&number);
    }
}
