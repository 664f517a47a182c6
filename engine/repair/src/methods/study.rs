//! What the recordings say about one run, and the evidence that a model is given from them.

use std::collections::BTreeMap;

use blockwise_analysis::findings::Needs;
use blockwise_analysis::ranking::{self, Suspect};
use blockwise_analysis::{slice, suspects};
use blockwise_project::limits::Limits;
use blockwise_recording::ending::Ending;
use blockwise_recording::log::Value;
use blockwise_recording::program::{Line, ScopeKind, Source, Span};
use blockwise_recording::{Activation, Recording, StepKind};
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::suite::Suite;

use super::attempt::{Attempt, Failure};
use super::parting::parting;
use super::prompts::{self, fill, paragraphs};
use super::settings::ResolvedSettings;
use crate::findings::{Case, Finding};
use crate::model::estimate_tokens;
use crate::trace::excerpt::{self, Excerpt};

const MOST_FINDINGS: usize = 2;
/// Steps of this size, with their heading, show the faulty line nearly as often as any number do: see docs/methods.md.
const LEAN_TOKENS: usize = 170;
const CALLS_OF_A_HELPER: usize = 4;
const MOST_HELPER_CALLS: usize = 12;
/// Helpers' calls are looked for among so many, after the slice's own.
const CALLS_SEARCHED: usize = 500;

pub struct Study {
    pub attempt: Attempt,
    pub failure: Failure,
    pub suspects: Vec<Suspect>,
    pub findings: Vec<Finding>,
    /// The step that the suspects lead to.
    target: Option<usize>,
    /// The last step that this run shares with a passing test's, and how they part, in words.
    parting: Option<(usize, String)>,
}

/// How much of a run may be shown.
#[derive(Clone, Copy)]
pub struct EvidenceBudget {
    pub tokens: usize,
    pub blocks: usize,
    pub value_length: usize,
    /// The model has refused a request as too long.
    pub is_strict: bool,
}

impl EvidenceBudget {
    pub fn of(settings: &ResolvedSettings) -> Self {
        let ResolvedSettings { prompt_tokens: tokens, blocks, value_length, .. } = *settings;
        Self { tokens, blocks, value_length, is_strict: false }
    }

    /// A long program must not crowd out its evidence, until the model itself says that there is no room.
    pub fn left_by(self, taken: usize) -> Self {
        Self {
            tokens: self.tokens.saturating_sub(taken).max(if self.is_strict { 0 } else { self.tokens / 3 }),
            ..self
        }
    }
}

impl Study {
    /// Of the failing visible test with the shortest run.
    pub async fn of_failure(runner: &impl Runner, attempt: &Attempt) -> Result<Self, EngineError> {
        Self::of(runner, attempt, attempt.record(runner, attempt.shortest_failure()).await?, None).await
    }

    /// As `of_failure`, without what only a model is shown.
    pub async fn for_search(
        runner: &impl Runner,
        attempt: &Attempt,
        limits: Limits,
    ) -> Result<Self, EngineError> {
        let failure =
            attempt.record_within(runner, attempt.report.entry(attempt.shortest_failure()), limits).await?;
        Ok(Self::ranked(attempt, failure, None))
    }

    /// Of what led to the step `target`, or else to the run's result.
    pub async fn of(
        runner: &impl Runner,
        attempt: &Attempt,
        failure: Failure,
        target: Option<usize>,
    ) -> Result<Self, EngineError> {
        let parting = parting(runner, attempt, &failure).await?;
        let study = Self::ranked(attempt, failure, target);
        let findings = study.case().findings(runner, false).await?;
        Ok(Self { parting, findings, ..study })
    }

    pub fn case(&self) -> Case<'_> {
        let (Attempt { task, report, .. }, failure) = (&self.attempt, &self.failure);
        Case {
            task,
            report,
            test: failure.test.as_ref().and(failure.entry.test()),
            recording: &failure.recording,
        }
    }

    pub(super) fn ranked(attempt: &Attempt, failure: Failure, target: Option<usize>) -> Self {
        let (recording, focus) = (&failure.recording, failure.focus());
        let is_cut_short = matches!(recording.ending(), Ending::Limit(_));
        let last = (0..recording.steps().len()).rfind(|&step| recording.site_at(step).is_some());
        let target = target.or(if is_cut_short { last } else { slice::result_step(recording) });
        let mut suspects = ranking::rank(recording, focus, target, &ochiai(attempt));
        drop_test_code(&mut suspects, recording, &attempt.report.suite);
        Self { attempt: attempt.clone(), failure, suspects, findings: Vec::new(), target, parting: None }
    }

    /// The task, the program and how its run ended.
    pub fn about(&self) -> String {
        let (task, program) = (&self.attempt.task, self.attempt.listing());
        let values =
            [("task", &*prompts::brief(task)), ("program", &program), ("run", &self.failure.describe(task))];
        fill(prompts::GROUNDED_PROGRAM, &values)
    }

    /// The steps to show, best first: how the run starts and ends, where it goes astray, and then the suspects.
    pub fn wanted(&self) -> Vec<usize> {
        let (recording, focus, suspects) = (&self.failure.recording, self.failure.focus(), &self.suspects);
        let mut ranked = excerpt::by_suspicion(recording, focus, suspects).into_iter();
        let start = focus.steps().find(|&step| recording.step(step).kind == StepKind::Call);
        let end = self
            .target
            .filter(|&step| focus.includes(step))
            .or(focus.steps().rfind(|&step| recording.site_at(step).is_some()));
        let landmarks = [ranked.next(), end, self.parting.as_ref().map(|(step, _)| *step)];
        let first_runs: Vec<usize> = ranked.by_ref().take(suspects.len().saturating_sub(1)).collect();
        landmarks.into_iter().flatten().chain(first_runs).chain(start).chain(ranked).collect()
    }

    pub fn excerpt(&self, wanted: impl IntoIterator<Item = usize>, budget: EvidenceBudget) -> Excerpt<'_> {
        let mut excerpt = Excerpt::new(&self.failure.recording, self.failure.focus(), budget.value_length);
        excerpt.fill(wanted, budget.tokens, budget.blocks);
        excerpt
    }

    /// The least that is likely to decide a bug: the findings, and a few steps of the slice.
    pub fn lean_evidence(&self, budget: EvidenceBudget) -> String {
        let found = Vec::from_iter(self.found());
        let most = LEAN_TOKENS + found.iter().map(|found| estimate_tokens(found)).sum::<usize>();
        self.steps_with(&[], found, budget, most)
    }

    /// The excerpt, with the steps of `first` before all others, the findings, the parting and the helpers' calls. Empty if nothing ran.
    pub fn evidence(&self, first: &[usize], budget: EvidenceBudget) -> String {
        let helpers = Some(self.helper_calls(budget.value_length)).filter(|calls| !calls.is_empty());
        let helpers = helpers.map(|calls| fill(prompts::GROUNDED_HELPERS, &[("calls", &calls.join("\n"))]));
        let parting = self.parting.iter().map(|(_, words)| words.clone());
        self.steps_with(
            first,
            self.found().into_iter().chain(parting).chain(helpers).collect(),
            budget,
            usize::MAX,
        )
    }

    /// The steps, and below them the `extras` that fit in half the budget. Together they take `most` tokens at most.
    fn steps_with(
        &self,
        first: &[usize],
        mut extras: Vec<String>,
        budget: EvidenceBudget,
        most: usize,
    ) -> String {
        let size = |extras: &[String]| extras.iter().map(|extra| estimate_tokens(extra)).sum::<usize>();
        while size(&extras) > budget.tokens / 2 {
            extras.pop();
        }
        let tokens =
            budget.tokens.min(most).saturating_sub(size(&extras) + estimate_tokens(prompts::GROUNDED_STEPS));
        let steps = self
            .excerpt(first.iter().copied().chain(self.wanted()), EvidenceBudget { tokens, ..budget })
            .text();
        let steps = (!steps.is_empty()).then(|| fill(prompts::GROUNDED_STEPS, &[("steps", &steps)]));
        paragraphs(steps.into_iter().chain(extras))
    }

    /// The findings that are sure enough to tell a model.
    fn found(&self) -> Option<String> {
        let sure = self.findings.iter().filter(|found| found.mends || found.needs < Needs::Proof);
        let lines = sure.take(MOST_FINDINGS).map(|found| format!("[step {}] {}", found.step + 1, found.text));
        let lines = Some(Vec::from_iter(lines).join("\n")).filter(|lines| !lines.is_empty())?;
        Some(fill(prompts::GROUNDED_FINDINGS, &[("findings", &lines)]))
    }

    /// A few different calls of each function that the program itself calls, innermost function first.
    fn helper_calls(&self, longest: usize) -> Vec<String> {
        let (recording, focus) = (&self.failure.recording, self.failure.focus());
        let sliced =
            self.suspects.iter().flat_map(|suspect| &suspect.sliced).map(|&step| recording.activation(step));
        let mut calls: Vec<(usize, u32, usize, String)> = Vec::new();
        for call in sliced.take(CALLS_SEARCHED).chain(recording.activations().iter().take(CALLS_SEARCHED)) {
            let (first, scope) = (call.first as usize, recording.scope_id(call.frame));
            let is_helper = recording.step(first).kind == StepKind::Call
                && recording.scope_of(call.frame).kind == ScopeKind::Function
                && focus.includes(first)
                && recording.calling_statement(first).is_some_and(|caller| focus.includes(caller));
            let Some(last) = call.last.filter(|_| {
                is_helper && calls.iter().filter(|known| known.1 == scope).count() < CALLS_OF_A_HELPER
            }) else {
                continue;
            };
            let result = excerpt::exit_words(recording, last as usize, longest).unwrap_or_default();
            let words = format!("{} {result}", excerpt::call(recording, first, longest));
            if calls.iter().all(|known| known.3 != words) {
                calls.push((recording.stack(first).count(), scope, first, words));
            }
        }
        calls.truncate(MOST_HELPER_CALLS);
        calls.sort_by_key(|&(depth, scope, step, _)| (std::cmp::Reverse(depth), scope, step));
        calls.into_iter().map(|(_, _, step, words)| format!("[step {}] {words}", step + 1)).collect()
    }
}

/// A test that stands in the code is not to be repaired. Nor is its data: a function with no
/// parameters, whose result the test takes before it calls one that has some.
fn drop_test_code(suspects: &mut Vec<Suspect>, recording: &Recording, suite: &Suite) {
    let program = recording.program();
    let is_test = |span: Span| {
        span.source != Source::Code
            || suite
                .fixed_code()
                .any(|test| test.file == span.file && test.range().contains(&span.range().start))
    };
    let calls = recording.activations().iter().take(CALLS_SEARCHED);
    let tested = calls.filter(|call| {
        recording.calling_statement(call.first as usize).is_some_and(|step| is_test(recording.span(step)))
    });
    let tested: Vec<_> = tested.filter(|call| !is_test(recording.scope_of(call.frame).span)).collect();
    let last_subject = tested.iter().rposition(|call| !recording.scope_of(call.frame).parameters.is_empty());
    let is_data = |call: &&&Activation| {
        recording.scope_of(call.frame).parameters.is_empty()
            && recording.result(call.first as usize) != Value::None
    };
    let data: Vec<_> = tested[..last_subject.unwrap_or(0)]
        .iter()
        .filter(is_data)
        .map(|call| recording.scope_id(call.frame))
        .collect();
    suspects.retain(|suspect| {
        let site = program.site(suspect.site);
        !is_test(site.span) && !data.contains(&program.block(site.block).scope)
    });
}

/// From the visible tests alone.
pub fn ochiai(attempt: &Attempt) -> BTreeMap<Line, f64> {
    let report = &attempt.report;
    let counts = |&test: &usize| report.results[test].is_evidence();
    let runs = report
        .visible()
        .filter(counts)
        .map(|test| (report.results[test].is_ok(), &report.footprints[test].lines));
    suspects::ochiai(runs)
}
