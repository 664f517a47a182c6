//! From a changed program to what the user is offered: laid out as theirs, tested, cut down and doubted.

use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_project::task::{Task, TaskKind};
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::suite::Suite;
use blockwise_running::variants::Variants;

use super::ledger::Ledger;
use crate::distrust::{self};
use crate::methods::attempt::Attempt;
use crate::methods::session::Session;
use crate::methods::study::Study;
use crate::model::Model;
use crate::reply::layout::keep_layout;
use crate::search::{Choice, Searched};
use crate::transcript::{Candidate, Evidence, Journal, Outcome, Stage, Standing};

/// A change with more hunks is a rewrite, and is left whole.
const MOST_HUNKS: usize = 16;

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
    let whole = Attempt::of(session.runner, task).await?;
    let is_tested_fix = whole.success() == Some(Outcome::Repaired) && ledger.start.keeps_tests_in(&whole);
    let cut = if is_tested_fix { cut_down(session.runner, ledger, &whole).await? } else { None };
    let uncut = cut.as_ref().map(|_| whole.task.project.clone());
    let next = cut.unwrap_or(whole);
    let special = distrust::special_cases(
        session.runner,
        &ledger.start.task.project,
        &next.task.project,
        &next.report.suite,
    )
    .await?;
    let (standing, is_last_word) = ledger.enter(stage, &next, &special);
    let candidate = Candidate { standing: standing.clone(), uncut: uncut.clone(), ..shown(&next) };
    session.journal.edit_round(|round| round.candidate = Some(candidate));
    if is_last_word {
        session.adopt(&next);
    }
    if is_tested_fix && standing == Standing::Offered {
        raise_doubts(session, &next, uncut.as_slice()).await?;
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
        raise_doubts(session, draft, &[]).await?;
        return Ok(Outcome::Repaired);
    }
    let flagged = Candidate { standing: Standing::SpecialCased(special.join(" ")), ..shown(draft) };
    session.journal.edit_round(|round| round.candidate = Some(flagged));
    Ok(Outcome::SpecialCased)
}

async fn raise_doubts(
    session: &Session<'_, impl Runner, impl Model, impl Journal>,
    fix: &Attempt,
    rivals: &[Project],
) -> Result<(), EngineError> {
    let variants = Variants::new(session.runner, &fix.task, &fix.report);
    let doubts = distrust::doubts(&variants, fix, rivals).await?;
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

/// The fix without the hunks that no visible test needs. None if it needs them all.
async fn cut_down(
    runner: &impl Runner,
    ledger: &Ledger,
    fix: &Attempt,
) -> Result<Option<Attempt>, EngineError> {
    let patch = Patch::between(&ledger.start.task.project, &fix.task.project);
    let count = patch.hunk_count();
    // A first draft is the model's own, and nobody's to keep.
    if !(2..=MOST_HUNKS).contains(&count) || fix.task.first_job() != TaskKind::Repair {
        return Ok(None);
    }
    let variants = Variants::new(runner, &fix.task, &fix.report);
    let passes = async |hunks: &[usize]| {
        let task = fix.task.with_project(patch.with_hunks(&fix.task.project, hunks));
        let suite = runner.discover(&task).await?;
        let is_worth_running = suite.syntax_tree.is_some() && ledger.repeat(&task.project, &suite).is_none();
        Ok::<bool, EngineError>(is_worth_running && variants.passes(&task.project).await?)
    };
    let mut kept: Vec<usize> = (0..count).collect();
    // Hunks that need each other, as those of a renaming do, cannot be dropped one by one.
    for hunk in 0..count {
        if passes(&[hunk]).await? {
            kept = vec![hunk];
            break;
        }
    }
    for hunk in (0..count).rev().filter(|_| count > 2) {
        let rest: Vec<usize> = kept.iter().copied().filter(|&other| other != hunk).collect();
        if rest.len() > 1 && rest.len() < kept.len() && passes(&rest).await? {
            kept = rest;
        }
    }
    if kept.len() == count {
        return Ok(None);
    }
    let cut = Attempt::of(runner, fix.task.with_project(patch.with_hunks(&fix.task.project, &kept))).await?;
    Ok(Some(cut).filter(|cut| cut.success().is_some() && ledger.start.keeps_tests_in(cut)))
}
