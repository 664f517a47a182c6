//! Explanations and hints with no model: from the findings, the suspects and the search.

mod account;
mod hints;

use account::{block, course, ending, findings};
use blockwise_running::runner::Runner;

use super::attempt::Attempt;
use super::session::Session;
use super::study::Study;
use super::tutor::{Lesson, Rung, Topic};
use crate::model::Model;
use crate::search::Choice;
use crate::transcript::{Journal, Outcome, Remark, Stage};

fn remark(text: impl Into<String>, step: Option<usize>) -> Remark {
    Remark { text: text.into(), step }
}

pub async fn answer(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    lesson: &Lesson<'_>,
) -> Result<Outcome, Outcome> {
    let refuse = |reason: &str| Err(Outcome::NothingToRepair(reason.to_owned()));
    if !lesson.task.project.has_code() {
        return refuse("There is no program to explain yet.");
    }
    if let Topic::Hint(rung @ (Rung::Why | Rung::What)) = lesson.topic
        && give_next_hint(session.journal, rung)
    {
        return Ok(Outcome::Answered);
    }
    let (runner, attempt) = (session.runner, Attempt::of(session.runner, lesson.task.clone()).await?);
    let listed =
        |test: usize| Some(attempt.report.entry(test)).filter(|_| test < attempt.report.suite.tests.len());
    let (report, is_hint) = (&attempt.report, matches!(lesson.topic, Topic::Hint(_)));
    let is_veiled =
        |test: usize| {
            report.suite.tests.get(test).is_some_and(|own| {
                own.is_veiled(lesson.task) || report.shown_result(lesson.task, test).is_none()
            })
        };
    if lesson.entry.test().is_some_and(is_veiled) {
        return refuse("That test is hidden. Choose another.");
    }
    let mut run =
        attempt.record_entry(runner, lesson.entry.test().and_then(listed).unwrap_or(lesson.entry)).await?;
    if is_hint && (run.is_ok || run.test.is_none()) && report.first_failure().and_then(listed).is_some() {
        let failures =
            (0..report.results.len()).filter(|&test| !report.results[test].is_ok() && !is_veiled(test));
        let first = report
            .first_failure()
            .filter(|&test| !is_veiled(test))
            .into_iter()
            .chain(failures)
            .find_map(listed);
        let Some(failing) = first else {
            return refuse(
                "Only hidden tests fail, and a hint would give them away. Think of inputs that the other tests leave out, and add a test of your own.",
            );
        };
        run = attempt.record_entry(runner, failing).await?;
    }
    let mut study = Study::ranked(&attempt, run, None);
    study.findings = study.case().findings(runner, true).await?;
    let result = study.case().result();
    if is_hint && result.is_ok() && study.findings.is_empty() {
        return if attempt.report.suite.tests.is_empty() {
            Err(Outcome::NeedsExpectation)
        } else {
            refuse("No test fails. Add one that shows the bug.")
        };
    }
    if !result.is_ok() && !result.is_evidence() {
        return refuse(&result.summary());
    }
    session.open_round(Stage::Talk(lesson.topic), &attempt, &study.failure);
    let mut later_hints = Vec::new();
    let remarks = match lesson.topic {
        Topic::Hint(rung) => {
            let can_search = study.failure.test.is_some() && attempt.success().is_none();
            let is_settled = study.findings.first().is_some_and(|finding| finding.mends);
            let choice = if can_search && !is_settled {
                session.search(&study).await?.choice
            } else {
                Choice::Nothing
            };
            let later =
                [Rung::Where, Rung::Why, Rung::What].into_iter().skip_while(|other| *other != rung).skip(1);
            later_hints.extend(later.map(|rung| hints::hint(rung, &study, &choice)));
            hints::hint(rung, &study, &choice)
        }
        Topic::Block(step) => block(&study.failure.recording, step),
        Topic::Error => [ending(&study, &result), findings(&study)].concat(),
        _ => [course(&study), ending(&study, &result), findings(&study)].concat(),
    };
    session.journal.edit_round(|round| {
        (round.remarks, round.later_hints, round.evidence) = (remarks, later_hints, None);
    });
    Ok(Outcome::Answered)
}

/// Returns whether an earlier round had it ready.
fn give_next_hint(journal: &impl Journal, rung: Rung) -> bool {
    let mut next = None;
    journal.edit(|transcript| {
        let last = transcript.rounds.iter().rfind(|round| matches!(round.stage, Stage::Talk(Topic::Hint(_))));
        next = last.filter(|round| !round.later_hints.is_empty()).cloned().map(|mut round| {
            (round.stage, round.remarks) = (Stage::Talk(Topic::Hint(rung)), round.later_hints.remove(0));
            round
        });
        transcript.rounds.extend(next.clone());
    });
    next.is_some()
}
