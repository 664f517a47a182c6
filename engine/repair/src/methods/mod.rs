//! Repair methods. Each is a short function over a [`Session`], which holds what they share.
//! docs/methods.md describes them, and lists where each departs from its paper.

pub mod attempt;
mod conversation;
mod draft;
mod edited_prompts;
pub mod grounded;
mod inquiry;
mod keyless;
mod ldb;
mod listing;
mod next;
mod obstacles;
mod parting;
mod prompts;
mod pycapsule;
mod session;
mod settings;
mod signature;
pub mod study;
mod tampering;
mod tutor;

use blockwise_project::task::{Task, TaskKind};
use blockwise_running::runner::Runner;
pub use edited_prompts::EditedPrompts;
use session::Session;
pub use settings::{Method, ResolvedSettings, Settings};
pub use signature::signature_in;
pub use tutor::{Lesson, Reader, Rung, Topic, explain};

use crate::model::Model;
use crate::transcript::{Journal, Outcome};

/// Writes every round and the outcome to the journal. Dropping the future stops it.
pub async fn repair(
    runner: &impl Runner,
    model: &impl Model,
    journal: &impl Journal,
    task: &Task,
    settings: &Settings,
) {
    repair_beside(runner, model, journal, task, settings, None).await;
}

/// As [`repair`], with a right program that the search may hold its fixes against.
pub async fn repair_beside(
    runner: &impl Runner,
    model: &impl Model,
    journal: &impl Journal,
    task: &Task,
    settings: &Settings,
    solution: Option<&str>,
) {
    journal.edit(|transcript| transcript.method = settings.method);
    let mut session = Session::new(runner, model, journal, settings.resolved());
    session.solution = solution;
    session.calls_left.set(session.settings.call_ceiling(task.first_job() != TaskKind::Repair));
    let (Ok(outcome) | Err(outcome)) = solve(&session, task).await;
    journal.edit(|transcript| transcript.outcome = Some(outcome));
}

async fn solve(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    task: &Task,
) -> Result<Outcome, Outcome> {
    let mut attempt = session.begin(task).await?;
    if task.first_job() != TaskKind::Repair {
        attempt = draft::write(session, &attempt).await?;
        match session.adopt(&attempt) {
            Some(Outcome::Repaired) if session.settings.method == Method::Grounded => {
                return grounded::distrust_draft(session, task, &attempt).await;
            }
            Some(outcome) => return Ok(outcome),
            None => {}
        }
    }
    match session.settings.method {
        Method::Grounded => grounded::repair(session, attempt).await,
        Method::Ldb | Method::Plain => ldb::repair(session, attempt).await,
        Method::PyCapsule => pycapsule::repair(session, attempt).await,
        Method::Next => next::repair(session, attempt).await,
    }
}
