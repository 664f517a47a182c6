//! The first program of a task that has none: written from its description, or translated from C++.

use blockwise_project::task::TaskKind;
use blockwise_running::runner::{Entry, Runner};

use super::attempt::Attempt;
use super::prompts::{self, fill, must_pass, paragraphs};
use super::session::Session;
use super::{Method, pycapsule};
use crate::model::Model;
use crate::transcript::{Journal, Outcome, Purpose, Round, Stage};

/// A translation is shown all its tests, or if they are longer than this, the first few.
const LONGEST_TESTS: usize = 3000;
const FEW_TESTS: usize = 5;

pub async fn write(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    start: &Attempt,
) -> Result<Attempt, Outcome> {
    let job = start.task.first_job();
    let round = Round::new(Stage::Draft(job), &start.task.project, Entry::Script, "");
    session.journal.edit(|transcript| transcript.rounds.push(round));
    let messages = match (session.settings.method, job) {
        (Method::PyCapsule, TaskKind::Write) => {
            pycapsule::generation(start, pycapsule::signature(session.runner, start).await?)
        }
        (Method::PyCapsule, _) => pycapsule::generation(start, tests_to_show(start)),
        _ => {
            let template = if job == TaskKind::Translate { prompts::TRANSLATE } else { prompts::WRITE };
            prompts::opening(fill(template, &[("task", &assignment(start, tests_to_show(start)))]))
        }
    };
    let entry = start.entry(session.runner, None).await?;
    session.ask_for_program(Purpose::Draft, messages, start, entry.as_deref()).await?.ok_or(Outcome::NoDraft)
}

/// The task, the code that it starts with, and `usage`, which shows how the program is called.
pub fn assignment(start: &Attempt, usage: String) -> String {
    let header = (!start.visible_code().trim().is_empty())
        .then(|| fill(prompts::START, &[("code", &start.listing())]));
    let brief = prompts::has_brief(&start.task).then(|| prompts::brief(&start.task));
    paragraphs(brief.into_iter().chain(header).chain([usage]))
}

fn tests_to_show(start: &Attempt) -> String {
    let length: usize = start.visible_tests().map(|test| test.text.len()).sum();
    let shown = match start.task.first_job() {
        TaskKind::Translate if length <= LONGEST_TESTS => usize::MAX,
        TaskKind::Translate => FEW_TESTS,
        TaskKind::Write | TaskKind::Repair => 1,
    };
    must_pass(start.visible_tests().take(shown))
}
