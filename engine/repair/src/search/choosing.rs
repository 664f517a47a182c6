//! Which of the programs that pass the tests to offer, if any. Passing is easy where there are few tests.

use blockwise_analysis::findings::values::kind_of;
use blockwise_project::literal::Literal;
use blockwise_project::patch::Patch;
use blockwise_project::project::Project;
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::screening::{Check, CheckKind, Mark, Outcome};

use super::{Search, probes};
use crate::distrust::{self, Behaviour, Doubt};
use crate::methods::attempt::Attempt;

/// The share of belief that a fix needs, with those that behave like it.
const LEAST_BELIEF: f64 = 0.65;
/// What a fix that is none of the search's would cost, before the tests' answers are counted in.
const COST_OF_THE_UNTRIED: f64 = 3.0;
const COST_OF_A_FAULT: f64 = 2.0;
const USUAL_SURPRISE: f64 = 2.0;
const ODDS_WORTH_ASKING: f64 = 0.1;
/// So many of the likeliest are given to the real runner.
const MOST_VERIFIED: usize = 4;

#[derive(Default)]
pub enum Choice {
    #[default]
    Nothing,
    Fix(Box<Fix>),
    /// Some edits pass, and the tests cannot show that any is right. An answer to the question may.
    Undecided(Option<Doubt>),
}

pub struct Fix {
    pub attempt: Attempt,
    pub doubts: Vec<Doubt>,
    /// What kind of change its first edit is.
    pub advice: &'static str,
}

struct Contender<'a> {
    project: &'a Project,
    /// For each of its edits.
    advice: &'a [&'static str],
    /// To the probes.
    answers: Vec<Outcome>,
    weight: f64,
}

impl Contender<'_> {
    /// Those on which both give a value, and not the same one.
    fn disputes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> {
        let differ = |(own, other): (&Outcome, &Outcome)| {
            own.mark == Mark::Passed
                && other.mark == Mark::Passed
                && !behaviour(own).agrees_with(&behaviour(other))
        };
        self.answers
            .iter()
            .zip(&other.answers)
            .enumerate()
            .filter(move |(_, pair)| differ(*pair))
            .map(|(at, _)| at)
    }
}

fn behaviour(answer: &Outcome) -> Behaviour {
    Behaviour::Gives(answer.text.clone())
}

/// How unlikely it is that a wrong program gives this answer by chance, as a cost.
fn surprise(expected: &str) -> f64 {
    match Literal::parse(expected) {
        Some(Literal::Bool(_) | Literal::None) => 0.5,
        Some(Literal::Int(number)) => 1.0 + (number.unsigned_abs() as f64 + 1.0).ln().min(4.0) / 2.0,
        _ => (0.6 + expected.len() as f64 / 5.0).min(3.5),
    }
}

impl<R: Runner> Search<'_, R> {
    pub(super) async fn choose(&self, calls: &[Call]) -> Result<Choice, EngineError> {
        let mut contenders = self.contenders(calls).await?;
        let untried = (-COST_OF_THE_UNTRIED - self.evidence()).exp();
        for _ in 0..MOST_VERIFIED {
            let support = |one: &Contender<'_>| -> f64 {
                contenders
                    .iter()
                    .filter(|other| one.disputes(other).next().is_none())
                    .map(|other| other.weight)
                    .sum()
            };
            // Its own weight decides among those that behave alike.
            let scores = contenders.iter().map(|one| support(one) + one.weight).enumerate();
            let Some((best, _)) = scores.rev().max_by(|one, other| one.1.total_cmp(&other.1)) else { break };
            let belief =
                support(&contenders[best]) / (untried + contenders.iter().map(|one| one.weight).sum::<f64>());
            let chosen = contenders.remove(best);
            let Some(attempt) = self.verified(&self.cut_down(&chosen).await?).await? else { continue };
            let rivals = contenders.iter().filter(|rival| chosen.disputes(rival).next().is_some());
            let rival = rivals.rev().max_by(|one, other| one.weight.total_cmp(&other.weight));
            let rival = rival
                .filter(|rival| belief < LEAST_BELIEF || rival.weight > ODDS_WORTH_ASKING * chosen.weight);
            let others = Vec::from_iter(rival.map(|rival| rival.project.clone()));
            let doubts = distrust::doubts(&self.variants, &attempt, &others).await?;
            if belief >= LEAST_BELIEF {
                return Ok(Choice::Fix(Box::new(Fix { attempt, doubts, advice: chosen.advice[0] })));
            }
            let answered = (0..chosen.answers.len()).find(|&at| chosen.answers[at].mark == Mark::Passed);
            let open = rival.into_iter().flat_map(|rival| chosen.disputes(rival));
            let probe = open
                .chain(answered)
                .find(|&at| distrust::can_be_judged(&chosen.answers[at].text))
                .map(|at| {
                    let others = Vec::from_iter(rival.map(|rival| behaviour(&rival.answers[at])));
                    Doubt::new(&calls[at], chosen.project, behaviour(&chosen.answers[at]), others)
                });
            return Ok(Choice::Undecided(
                doubts.into_iter().find(|doubt| !doubt.others.is_empty()).or(probe),
            ));
        }
        Ok(Choice::Nothing)
    }

    /// How much the tests say for a program that passes them.
    fn evidence(&self) -> f64 {
        let report = &self.start.report;
        let Some(screen) = self.branches[0].screen() else {
            return USUAL_SURPRISE * report.visible().count() as f64;
        };
        let checks = screen.rig.checks.iter().zip(&screen.baseline).enumerate();
        let distinct = checks.filter(|(at, (check, _))| {
            screen.rig.checks[..*at].iter().all(|earlier| earlier.kind != check.kind)
        });
        let of_check = |(_, (check, old)): (_, (&Check, &Outcome))| {
            let answer = match &check.kind {
                CheckKind::Equal(_, expected) | CheckKind::Output(_, expected) => surprise(expected),
                _ => USUAL_SURPRISE,
            };
            // Most edits leave a passing test as it is.
            if old.mark == Mark::Passed { answer / 3.0 } else { answer }
        };
        distinct.map(of_check).sum()
    }

    /// Without the changes that a later edit has made needless.
    async fn cut_down(&self, chosen: &Contender<'_>) -> Result<Project, EngineError> {
        let project = chosen.project;
        let patch = Patch::between(&self.start.task.project, project);
        let mut kept = Vec::from_iter(0..patch.hunk_count());
        for hunk in kept.clone().into_iter().filter(|_| self.further.is_empty() && chosen.advice.len() > 1) {
            let rest = Vec::from_iter(kept.iter().copied().filter(|&other| other != hunk));
            if !rest.is_empty() && self.variants.passes(&patch.with_hunks(project, &rest)).await? {
                kept = rest;
            }
        }
        Ok(if kept.len() == patch.hunk_count() { project.clone() } else { patch.with_hunks(project, &kept) })
    }

    async fn contenders(&self, calls: &[Call]) -> Result<Vec<Contender<'_>>, EngineError> {
        let mut answers = vec![Vec::new(); self.finds.len()];
        for (at, branch) in self.branches.iter().enumerate().filter(|_| !calls.is_empty()) {
            let Some(screen) = branch.screen() else {
                continue;
            };
            let own = self.finds.iter().enumerate().filter(|(_, find)| find.branch == at);
            let (places, variants): (Vec<_>, Vec<_>) =
                own.map(|(place, find)| (place, find.variant.clone())).unzip();
            let rig = probes::rig_for(&screen.rig.pieces, &screen.task, calls);
            for (place, screened) in
                places.into_iter().zip(rig.screen(self.runner, &screen.task, &variants).await?.0)
            {
                answers[place] = screened.outcomes;
            }
        }
        let kind = |answer: &Outcome| {
            Literal::parse(&answer.text).filter(|_| answer.mark == Mark::Passed).map(|value| kind_of(&value))
        };
        let is_sound = |answer: &Outcome| answer.mark == Mark::Passed && kind(answer) != Some("None");
        // A probe on which every fix fails may well be no valid input.
        let has_fault = |own: &[Outcome]| {
            own.iter().enumerate().any(|(at, answer)| {
                !is_sound(answer) && answers.iter().any(|other| other.get(at).is_some_and(is_sound))
            })
        };
        let is_constant = |own: &[Outcome]| own.windows(2).all(|pair| pair[0] == pair[1]);
        let ignores_input =
            |own: &[Outcome]| is_constant(own) && !answers.iter().all(|other| is_constant(other));
        let faults = answers
            .iter()
            .map(|own| COST_OF_A_FAULT * f64::from(u8::from(has_fault(own)) + u8::from(ignores_input(own))));
        let faults = Vec::from_iter(faults);
        let weighed = self.finds.iter().zip(answers).zip(faults).map(|((find, answers), fault)| Contender {
            project: &find.edited.project,
            advice: &find.edited.advice,
            answers,
            weight: (-find.edited.cost - fault).exp(),
        });
        Ok(weighed.collect())
    }

    /// None unless the real runner passes it, with its tests as they were and none of them special-cased.
    async fn verified(&self, project: &Project) -> Result<Option<Attempt>, EngineError> {
        let Attempt { task, report, .. } = self.start;
        let next = Attempt::of(self.runner, task.with_project(project.clone())).await?;
        let is_honest =
            distrust::special_cases(self.runner, &task.project, project, &report.suite).await?.is_empty();
        Ok((next.success().is_some() && self.start.keeps_tests_in(&next) && is_honest).then_some(next))
    }
}
