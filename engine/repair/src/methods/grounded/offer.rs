//! From a changed program to what the user is offered: laid out as theirs, tested and doubted.

use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_project::task::Task;
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::suite::Suite;
use blockwise_running::variants::Variants;

use super::ledger::Ledger;
use crate::distrust;
use crate::methods::attempt::Attempt;
use crate::methods::session::Session;
use crate::methods::study::Study;
use crate::model::Model;
use crate::reply::layout::keep_layout;
use crate::search::{Choice, Searched};
use crate::transcript::{Candidate, Evidence, Journal, Outcome, Stage, Standing};

/// Some outcome if the repair ends with the search. With no test, any edit that hides the error would do.
pub async fn by_search(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    study: &Study,
) -> Result<Option<Outcome>, Outcome> {
    if study.failure.test.is_none() || session.is_replaying() {
        return Ok(None);
    }
    session.open_round(Stage::Search, &study.attempt, &study.failure);
    let Searched { tried, choice } = session.search(study).await?;
    session.journal.edit_round(|round| {
        round.evidence = Some(Evidence::EditsTried(tried));
        match &choice {
            Choice::Fix(fix) => {
                round.candidate = Some(Candidate { doubts: fix.doubts.clone(), ..shown(&fix.attempt) });
            }
            Choice::Undecided(doubt) => round.evidence = Some(Evidence::Undecided(tried, doubt.clone())),
            Choice::Nothing => {}
        }
    });
    Ok(match choice {
        Choice::Fix(fix) => session.adopt(&fix.attempt),
        Choice::Undecided(_) => session.require_model().err().map(|_| Outcome::Undecided),
        Choice::Nothing => None,
    })
}

/// A model that has not mended the program has often come within a small edit of it. Some outcome if it has.
pub async fn by_finishing(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    ledger: &mut Ledger,
    nearly: &Attempt,
) -> Result<Option<Outcome>, Outcome> {
    let study = Study::of_failure(session.runner, nearly).await?;
    if study.failure.test.is_none() {
        return Ok(None);
    }
    let stage = Stage::Finish(session.settings.rounds);
    session.open_round(stage, nearly, &study.failure);
    let Searched { tried, choice } = session.search(&study).await?;
    session.journal.edit_round(|round| round.evidence = Some(Evidence::EditsTried(tried)));
    let Choice::Fix(fix) = choice else { return Ok(None) };
    let (standing, finished) = weigh(session, ledger, stage, fix.attempt.task.project.clone()).await?;
    Ok(finished.and_then(|finished| finished.success()).filter(|_| standing == Standing::Offered))
}

/// Tests a model's program, unless it has been tried. Gives the program as the user is shown it.
pub async fn weigh(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    ledger: &mut Ledger,
    stage: Stage,
    written: Project,
) -> Result<(Standing, Option<Attempt>), Outcome> {
    let (task, suite) = laid_out(session.runner, &ledger.start.task, written).await?;
    let repeat = ledger.repeat(&task.project, &suite);
    let untested =
        Candidate { standing: repeat.clone().unwrap_or_default(), ..Candidate::new(&task.project, None) };
    session.journal.edit_round(|round| round.candidate = Some(untested));
    if let Some(repeat) = repeat {
        return Ok((repeat, None));
    }
    let next = Attempt::of(session.runner, task).await?;
    let special = distrust::special_cases(
        session.runner,
        &ledger.start.task.project,
        &next.task.project,
        &next.report.suite,
    )
    .await?;
    let (standing, is_last_word) = ledger.enter(stage, &next, &special);
    let candidate = Candidate { standing: standing.clone(), ..shown(&next) };
    session.journal.edit_round(|round| round.candidate = Some(candidate));
    if is_last_word {
        session.adopt(&next);
    }
    if next.success() == Some(Outcome::Repaired) && standing == Standing::Offered {
        raise_doubts(session, &next).await?;
    }
    Ok((standing, Some(next)))
}

/// A first draft that passes is doubted as a fix is.
pub async fn distrust_draft(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    start: &Task,
    draft: &Attempt,
) -> Result<Outcome, Outcome> {
    let special =
        distrust::special_cases(session.runner, &start.project, &draft.task.project, &draft.report.suite)
            .await?;
    if special.is_empty() {
        raise_doubts(session, draft).await?;
        return Ok(Outcome::Repaired);
    }
    let flagged = Candidate { standing: Standing::SpecialCased(special.join(" ")), ..shown(draft) };
    session.journal.edit_round(|round| round.candidate = Some(flagged));
    Ok(Outcome::SpecialCased)
}

async fn raise_doubts(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    fix: &Attempt,
) -> Result<(), EngineError> {
    let variants = Variants::new(session.runner, &fix.task, &fix.report);
    let doubts = distrust::doubts(&variants, fix, &[]).await?;
    session
        .journal
        .edit_round(|round| _ = round.candidate.as_mut().map(|candidate| candidate.doubts = doubts));
    Ok(())
}

fn shown(attempt: &Attempt) -> Candidate {
    Candidate::new(&attempt.task.project, Some(attempt.report.clone()))
}

/// In the user's layout, if the parser agrees that this is still the same program.
async fn laid_out(
    runner: &impl Runner,
    start: &Task,
    written: Project,
) -> Result<(Task, Suite), EngineError> {
    let mut kept = start.clone();
    for change in Patch::between(&start.project, &written).files() {
        kept.project.write(&change.path, &keep_layout(runner, &change.old, &change.new).await?);
    }
    let written = start.with_project(written);
    let (kept_suite, written_suite) = (runner.discover(&kept).await?, runner.discover(&written).await?);
    let is_same = kept_suite.syntax_tree.is_some() && kept_suite.syntax_tree == written_suite.syntax_tree;
    Ok(if is_same { (kept, kept_suite) } else { (written, written_suite) })
}
