//! Our own method: evidence chosen from the recording, claims checked against it, and no round spent
//! on a program that has been seen before. docs/methods.md describes it.

mod ledger;
mod offer;
mod requests;

use blockwise_project::project::Project;
use blockwise_running::runner::Runner;
use ledger::Ledger;
pub use offer::distrust_draft;

use super::attempt::Attempt;
use super::inquiry::{self, MOST_FOLLOW_UPS};
use super::prompts::{self, fill, paragraphs};
use super::session::{Session, quote};
use super::settings::ResolvedSettings;
use super::study::{EvidenceBudget, Study};
use crate::model::{Message, Model, Role, as_one_message, tokens_in};
use crate::reply::program;
use crate::transcript::{Journal, Outcome, Purpose, Stage, Standing};

/// After so many rounds that pass no more tests than the best, the next is a fresh start.
const MOST_STALLS: u32 = 2;
/// A fresh start at a temperature of 0 would end where the last one did.
const RESTART_TEMPERATURE: f64 = 0.7;
const LONGEST_QUOTE: usize = 3000;

/// What a round opens with.
enum Opening {
    /// The least evidence that may do.
    First,
    /// All the evidence about a program that the model has not seen fail.
    Diagnosis,
    /// Why the last reply's change was not kept, after that reply.
    Refusal(Vec<Message>),
    /// A fresh start, with its number from 1.
    Restart(u32),
}

pub async fn repair(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    start: Attempt,
) -> Result<Outcome, Outcome> {
    if session.settings.rounds == 0 {
        return Ok(Outcome::OutOfRounds);
    }
    let mut study = Study::of_failure(session.runner, &start).await?;
    let mut ledger = Ledger::new(start);
    if session.settings.searches
        && let Some(outcome) = offer::by_search(session, &study).await?
    {
        return Ok(outcome);
    }
    let (mut opening, mut notes, mut restarts) = (Opening::First, String::new(), 0);
    let (mut has_seen_run, mut latest) = (true, None);
    for number in 1..=session.settings.rounds {
        session.require_model()?;
        // A flag may be a false alarm, so only one more round is spent on it.
        let is_last = number == session.settings.rounds || ledger.has_suspect_fix;
        let stage = if matches!(opening, Opening::Restart(_)) {
            Stage::Restart(number)
        } else {
            Stage::Repair(number)
        };
        session.open_round(stage, &study.attempt, &study.failure);
        let ask = async |budget| {
            let talk = request(session, &study, &ledger, &opening, &notes, budget);
            propose(session, &study, talk, has_seen_run).await
        };
        let proposal = session.fitting(ask).await?;
        let (standing, candidate) = match proposal.project {
            Ok(project) => offer::weigh(session, &mut ledger, stage, project).await?,
            Err(problem) => {
                ledger.stalls += 1;
                (Standing::Refused(problem), None)
            }
        };
        notes = proposal.notes;
        if let Some(outcome) =
            candidate.as_ref().and_then(Attempt::success).filter(|_| standing == Standing::Offered)
        {
            return Ok(outcome);
        }
        latest = candidate.clone().filter(|next| ledger.can_go_on_from(next)).or(latest);
        let is_stuck = matches!(standing, Standing::Repeat(_)) || ledger.stalls >= MOST_STALLS;
        opening = match (standing.objection(), candidate) {
            _ if is_last => break,
            _ if is_stuck => {
                (restarts, ledger.stalls) = (restarts + 1, 0);
                session.vary(RESTART_TEMPERATURE, restarts);
                if study.attempt.task != ledger.base().task {
                    study = Study::of_failure(session.runner, ledger.base()).await?;
                }
                has_seen_run = false;
                Opening::Restart(restarts)
            }
            (None, Some(candidate)) => {
                study = Study::of_failure(session.runner, &candidate).await?;
                has_seen_run = true;
                Opening::Diagnosis
            }
            // The same talk would go on with the same few steps.
            (objection, _) if matches!(opening, Opening::First) => {
                let is_listed = !ledger.ruled_out.is_empty();
                notes = paragraphs([notes].into_iter().chain(objection.filter(|_| !is_listed)));
                Opening::Diagnosis
            }
            (objection, _) => {
                let refusal =
                    fill(prompts::GROUNDED_REFUSAL, &[("objection", &objection.unwrap_or_default())]);
                let said = Message::new(Role::User, paragraphs([notes.clone(), refusal]));
                Opening::Refusal([proposal.talk, vec![said]].concat())
            }
        };
    }
    if let Some(latest) = latest.filter(|_| session.settings.searches && !ledger.has_suspect_fix)
        && let Some(outcome) = offer::by_finishing(session, &mut ledger, &latest).await?
    {
        return Ok(outcome);
    }
    Ok(if ledger.has_suspect_fix { Outcome::SpecialCased } else { Outcome::OutOfRounds })
}

/// The first request about a failure, as one text to paste into any chat.
pub fn first_request(study: &Study, settings: &ResolvedSettings) -> String {
    let ledger = Ledger::new(study.attempt.clone());
    let (messages, _) = requests::diagnosis(study, &ledger, "", EvidenceBudget::of(settings), true);
    as_one_message(&study.attempt.asking_for_files(messages))
}

fn request(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    study: &Study,
    ledger: &Ledger,
    opening: &Opening,
    notes: &str,
    budget: usize,
) -> Vec<Message> {
    match opening {
        Opening::Refusal(talk) if tokens_in(talk) <= budget => talk.clone(),
        Opening::Restart(number) => requests::restart(study, ledger, notes, *number, budget),
        Opening::First | Opening::Diagnosis | Opening::Refusal(_) => {
            let is_lean = matches!(opening, Opening::First);
            let (messages, evidence) =
                requests::diagnosis(study, ledger, notes, session.evidence_budget(budget), is_lean);
            session.show_excerpt(&evidence);
            messages
        }
    }
}

struct Proposal {
    /// Or why there is none.
    project: Result<Project, String>,
    /// The conversation, to the last reply.
    talk: Vec<Message>,
    /// What the model has still to be told about that reply.
    notes: String,
}

/// One call, and another only if the reply asks questions in place of giving code, or leaves the place of its fix unclear.
async fn propose(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    study: &Study,
    mut talk: Vec<Message>,
    has_seen_run: bool,
) -> Result<Proposal, Outcome> {
    let (attempt, mut follow_ups) = (&study.attempt, 0);
    let entry = attempt.entry(session.runner, study.failure.test.as_ref()).await?;
    let context = attempt.context(entry.as_deref());
    loop {
        let examined = inquiry::ask(session, study, Purpose::Fix, talk.clone(), has_seen_run).await?;
        talk.push(Message::new(Role::Assistant, quote(&examined.reply, LONGEST_QUOTE)));
        let project =
            program::candidate(session.runner, &examined.reply.text, examined.reply.is_truncated, &context)
                .await?;
        let unclear = project.as_ref().err().copied().filter(|unusable| unusable.is_unclear());
        let again = match unclear {
            Some(problem) => Some(fill(prompts::NO_CODE, &[("problem", &problem.to_string())])),
            None => {
                (project.is_err() && !examined.answers.is_empty()).then(|| fill(prompts::GROUNDED_GO_ON, &[]))
            }
        };
        let notes = paragraphs([examined.answers, examined.corrections]);
        let project = project.map_err(|unusable| unusable.to_string());
        let again = again.filter(|_| follow_ups < MOST_FOLLOW_UPS);
        if unclear.is_some() || again.is_none() {
            session.journal.edit_exchange(|exchange| exchange.problem = project.as_ref().err().cloned());
        }
        let Some(again) = again else { return Ok(Proposal { project, talk, notes }) };
        follow_ups += 1;
        talk.push(Message::new(Role::User, paragraphs([notes, again])));
    }
}
