//! What can be measured of a method with no model, on a bug whose reference fix is known.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_analysis::ranking::{self, Suspect};
use blockwise_analysis::slice;
use blockwise_lab::dataset::Problem;
use blockwise_project::diff;
use blockwise_project::project::Project;
use blockwise_recording::Recording;
use blockwise_recording::program::Span;
use blockwise_repair::distrust;
use blockwise_repair::methods::attempt::{Attempt, Failure};
use blockwise_repair::methods::study::{self, EvidenceBudget, Study};
use blockwise_repair::methods::{Method, Settings};
use blockwise_repair::model::estimate_tokens;
use blockwise_repair::search::{self, Choice};
use blockwise_repair::trace::excerpt::by_suspicion;
use blockwise_repair::trace::{BlockTrace, Granularity};
use blockwise_repair::transcript::ShownBlock;
use blockwise_running::runner::{EngineError, Runner};

/// Beside these, each rule is given the tokens that LDB's ten blocks take for that bug, and half of them.
pub const BUDGETS: [usize; 4] = [50, 100, 200, 400];
pub const RULES: [&str; 5] = [
    "LDB: first and last blocks, in its format",
    "First and last steps, in our format",
    "Ochiai alone",
    "Slice alone",
    "`grounded`",
];

/// One bug, by one rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct FaultsShown {
    pub has_fault: bool,
    pub has_every_fault: bool,
    pub tokens: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Measured {
    /// For each rule, at each budget.
    pub shown: [[FaultsShown; BUDGETS.len() + 2]; RULES.len()],
    /// For the last three rules, the place of the first faulty statement among the suspects, from 0.
    pub places: [Option<usize>; 3],
}

/// A bug and its visible tests' results.
pub struct Bug<'a> {
    problem: &'a Problem,
    reference: &'a str,
    attempt: Attempt,
}

impl<'a> Bug<'a> {
    /// None if the problem has no reference fix, or no visible test that fails.
    pub async fn of(runner: &impl Runner, problem: &'a Problem) -> Result<Option<Self>, EngineError> {
        let Some(reference) = problem.reference.as_deref() else { return Ok(None) };
        let attempt = Attempt::of(runner, problem.task.clone()).await?;
        let shows_fault = attempt.visible_tests().next().is_some() && attempt.success().is_none();
        Ok(shows_fault.then_some(Self { problem, reference, attempt }))
    }

    /// Whether the check for special cases flags the reference fix, which it should not.
    pub async fn is_reference_flagged(&self, runner: &impl Runner) -> Result<bool, EngineError> {
        let (task, suite) = (&self.problem.task, &self.attempt.report.suite);
        let fixed = task.with_code(self.reference);
        Ok(!distrust::special_cases(runner, &task.project, &fixed.project, suite).await?.is_empty())
    }

    /// What the search offers, and whether the user is then asked about it.
    pub async fn search(&self, runner: &impl Runner) -> Result<Option<(Project, bool)>, EngineError> {
        let searched =
            search::search(runner, &Study::of_failure(runner, &self.attempt).await?, None, |_| ()).await?;
        let Choice::Fix(fix) = searched.choice else { return Ok(None) };
        Ok(Some((fix.attempt.task.project, !fix.doubts.is_empty())))
    }

    pub async fn evidence(&self, runner: &impl Runner) -> Result<Measured, EngineError> {
        let faults = diff::changed_places(self.problem.task.code(), self.reference);
        let (study, any) = (Study::of_failure(runner, &self.attempt).await?, self.attempt.any_failure(0));
        let (ldb_run, recording, focus) =
            (self.attempt.record(runner, any).await?, &study.failure.recording, study.failure.focus());
        let rankings = [
            ranking::rank(recording, focus, None, &study::ochiai(&self.attempt)),
            ranking::rank(recording, focus, slice::result_step(recording), &BTreeMap::new()),
            study.suspects.clone(),
        ];
        let whole = ldb(&ldb_run, &faults, usize::MAX).tokens;
        let budgets: Vec<usize> = BUDGETS.into_iter().chain([whole / 2, whole]).collect();
        let settings = Settings { method: Method::Grounded, ..Settings::default() }.resolved();
        let budget = |tokens| EvidenceBudget { tokens, is_strict: true, ..EvidenceBudget::of(&settings) };
        let ours = |wanted: &[usize], tokens| {
            let excerpt = study.excerpt(wanted.iter().copied(), budget(tokens));
            let statements = excerpt.steps().filter(|&step| recording.site_at(step).is_some());
            judge(recording, statements.map(|step| recording.span(step)), &faults, &excerpt.text())
        };
        let all = study.excerpt([], budget(0));
        let ends: Vec<usize> = all
            .showable()
            .zip(all.showable().rev())
            .flat_map(<[usize; 2]>::from)
            .take(2 * settings.blocks * 5)
            .collect();
        let alone = |suspects: &[Suspect]| by_suspicion(recording, focus, suspects);
        let orders = [ends, alone(&rankings[0]), alone(&rankings[1]), study.wanted()];
        let is_faulty = |suspect: &Suspect| {
            judge(recording, [recording.program().site(suspect.site).span], &faults, "").has_fault
        };
        Ok(Measured {
            shown: std::array::from_fn(|rule| {
                std::array::from_fn(|at| {
                    if rule == 0 {
                        ldb(&ldb_run, &faults, budgets[at])
                    } else {
                        ours(&orders[rule - 1], budgets[at])
                    }
                })
            }),
            places: rankings.map(|suspects| suspects.iter().position(is_faulty)),
        })
    }
}

/// As many of LDB's blocks as fit.
fn ldb(run: &Failure, faults: &[BTreeSet<u32>], tokens: usize) -> FaultsShown {
    let settings = Settings { method: Method::Ldb, ..Settings::default() }.resolved();
    let trace = BlockTrace::new(&run.recording, run.test.as_ref(), Granularity::Block);
    let mut samples = (1..=settings.blocks).rev().map(|most| trace.sample(most, settings.value_length));
    let (text, blocks) = samples.find(|(text, _)| estimate_tokens(text) <= tokens).unwrap_or_default();
    let statements = |block: &ShownBlock| {
        let frame = run.recording.step(block.step).frame;
        block.steps.clone().filter(move |&step| {
            run.recording.step(step).frame == frame && run.recording.site_at(step).is_some()
        })
    };
    judge(
        &run.recording,
        blocks.iter().flat_map(statements).map(|step| run.recording.span(step)),
        faults,
        &text,
    )
}

fn judge(
    recording: &Recording,
    spans: impl IntoIterator<Item = Span>,
    faults: &[BTreeSet<u32>],
    text: &str,
) -> FaultsShown {
    let lines: BTreeSet<u32> =
        spans.into_iter().flat_map(|span| span.lines(recording.program().file_text(span.file))).collect();
    let is_shown = |fault: &BTreeSet<u32>| !fault.is_disjoint(&lines);
    let has_fault = faults.iter().any(is_shown);
    FaultsShown {
        has_fault,
        has_every_fault: has_fault && faults.iter().all(is_shown),
        tokens: estimate_tokens(text),
    }
}
