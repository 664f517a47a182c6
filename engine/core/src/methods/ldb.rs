//! LDB (Zhong, Wang and Shang, 2024): show the model a failing run block by block, have it judge
//! each block, then ask for the corrected program. docs/repair.md lists where we depart from it.

use super::block_trace::BlockTrace;
use super::conversation::Conversation;
use super::prompts::{self, fenced, fill};
use super::{Attempt, Failure, Session};
use crate::model::{Model, ModelErrorKind, Prompt, Role};
use crate::reply::program::{self, Subject};
use crate::reply::{verdicts, without_reasoning};
use crate::runner::Runner;
use crate::task::Task;
use crate::text::clip_middle;
use crate::transcript::{Journal, Outcome, Purpose, Round};

pub const DEFAULT_ROUNDS: u32 = 10;
const TEMPERATURE: f64 = 0.0;
const MOST_BLOCKS: usize = 10;
/// The input budget in tokens, and the one to fall back on when the model finds a prompt too long.
const BUDGETS: [usize; 2] = [3097, 2097];
/// How often in a round the model is asked for code before the round is given up.
const ASKS_FOR_CODE: usize = 2;
const LONGEST_QUOTE: usize = 600;

/// Writes every round and the outcome to the session's journal. Dropping the future stops it.
pub async fn repair<R: Runner, M: Model, J: Journal>(
    session: &Session<'_, R, M, J>,
    task: &Task,
    rounds: u32,
) {
    let (Ok(outcome) | Err(outcome)) = debug(session, task, rounds).await;
    session.journal.edit(|transcript| transcript.outcome = Some(outcome));
}

async fn debug<R: Runner, M: Model, J: Journal>(
    session: &Session<'_, R, M, J>,
    task: &Task,
    rounds: u32,
) -> Result<Outcome, Outcome> {
    let mut attempt = session.begin(task).await?;
    let description = Some(task.description.trim()).filter(|text| !text.is_empty());
    let description =
        description.unwrap_or("There is no description: go by the program's names, comments and tests.");
    let mut talk =
        Conversation::new(fill(prompts::SYSTEM, &[]), fill(prompts::TASK, &[("description", description)]));
    talk.show_program(fenced(&attempt.visible_code()));
    let mut budget = BUDGETS[0];
    for round in 0..rounds {
        let failure = session.pick_failure(&attempt, round).await?;
        session.journal.edit(|transcript| {
            let (code, entry, failure) = (attempt.task.code.clone(), failure.entry, failure.summary.clone());
            transcript.rounds.push(Round {
                code,
                entry,
                failure,
                blocks: Vec::new(),
                exchanges: Vec::new(),
                candidate: None,
            });
        });
        let next = loop {
            talk.rewind();
            let result = match judge_blocks(session, &mut talk, budget, &attempt, &failure).await {
                Ok(()) => ask_for_fix(session, &mut talk, budget, &attempt, &failure).await,
                Err(outcome) => Err(outcome),
            };
            match result {
                Err(Outcome::ModelFailed(error))
                    if error.kind == ModelErrorKind::PromptTooLong && budget == BUDGETS[0] =>
                {
                    budget = BUDGETS[1];
                }
                result => break result?,
            }
        };
        let Some(next) = next else { continue };
        if let Some(outcome) = next.success() {
            return Ok(outcome);
        }
        talk.show_program(fenced(&next.visible_code()));
        attempt = next;
    }
    Ok(Outcome::OutOfRounds)
}

async fn judge_blocks<R: Runner, M: Model, J: Journal>(
    session: &Session<'_, R, M, J>,
    talk: &mut Conversation,
    budget: usize,
    attempt: &Attempt,
    failure: &Failure,
) -> Result<(), Outcome> {
    let described = describe(failure, &attempt.task);
    let trace = BlockTrace::new(&failure.recording, failure.test.as_ref());
    if trace.is_empty() {
        talk.say(Role::User, described);
        return Ok(());
    }
    let mut most = MOST_BLOCKS;
    let blocks = loop {
        let (text, blocks) = trace.sample(most);
        talk.say(Role::User, fill(prompts::LDB_JUDGE, &[("failure", &described), ("trace", &text)]));
        if talk.required_tokens() <= budget || most <= 2 {
            break blocks;
        }
        talk.rewind();
        most -= 2;
    };
    session.journal.edit_round(|round| round.blocks = blocks);
    let show_verdicts = |round: &mut Round| {
        let mut verdicts =
            round.exchanges.last().map(|exchange| verdicts::parse(&exchange.reply)).unwrap_or_default();
        round
            .blocks
            .iter_mut()
            .enumerate()
            .for_each(|(number, block)| block.verdict = verdicts.remove(&number));
    };
    let prompt = Prompt { messages: talk.within(budget), temperature: TEMPERATURE };
    let reply = session.ask(Purpose::Diagnosis, prompt, show_verdicts).await?;
    // A model that rambled to its length limit must not crowd out the request that follows.
    talk.say(Role::Assistant, clip_middle(without_reasoning(&reply.text).trim(), budget));
    Ok(())
}

/// None if no reply held a usable program.
async fn ask_for_fix<R: Runner, M: Model, J: Journal>(
    session: &Session<'_, R, M, J>,
    talk: &mut Conversation,
    budget: usize,
    attempt: &Attempt,
    failure: &Failure,
) -> Result<Option<Attempt>, Outcome> {
    let entry = failure.test.as_ref().and_then(|test| program::entry_of(&attempt.task.code, &test.text));
    let subject = Subject { code: &attempt.task.code, suite: &attempt.report.suite, entry: entry.as_deref() };
    talk.say(Role::User, fill(prompts::LDB_FIX, &[]));
    for _ in 0..ASKS_FOR_CODE {
        let reply = session
            .ask(Purpose::Fix, Prompt { messages: talk.within(budget), temperature: TEMPERATURE }, |_| {})
            .await?;
        let problem = match program::candidate(&reply.text, reply.is_truncated, &subject) {
            Ok(code) => match session.try_candidate(attempt, code).await? {
                Some(next) => return Ok(Some(next)),
                None => "The reply's code breaks or removes tests that stand in the program.".to_owned(),
            },
            Err(unusable) => unusable.to_string(),
        };
        talk.say(Role::Assistant, clip_middle(without_reasoning(&reply.text).trim(), LONGEST_QUOTE));
        talk.say(Role::User, fill(prompts::NO_CODE, &[("problem", &problem)]));
        session.journal.edit_exchange(|exchange| exchange.problem = Some(problem));
    }
    Ok(None)
}

fn describe(failure: &Failure, task: &Task) -> String {
    if let Some(test) = &failure.test {
        return fill(prompts::FAILED_TEST, &[("test", &fenced(&test.text)), ("result", &failure.summary)]);
    }
    let quoted = |lead: &str, text: &str| match text.trim_end() {
        "" => String::new(),
        text => format!("{lead}{:?}", clip_middle(text, LONGEST_QUOTE)),
    };
    let (input, output) =
        (quoted(" with the input ", &task.stdin), quoted("\nIt printed ", &failure.recording.stdout()));
    fill(prompts::FAILED_SCRIPT, &[("input", &input), ("result", &failure.summary), ("output", &output)])
}
