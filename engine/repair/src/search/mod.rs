//! Repair with no model. It tries the cheapest edits first, and goes on from those that pass more tests.
//! docs/keyless.md describes it.

mod checks;
mod choosing;
pub(crate) mod edits;
mod position;
pub(crate) mod probes;
mod screen;

use std::collections::HashMap;

use blockwise_project::project::Project;
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::screening::{Check, Outcome, Variant};
use blockwise_running::variants::Variants;
pub use choosing::{Choice, Fix};
use edits::Move;
use position::Position;
pub use screen::{Progress, Screen};

use crate::methods::attempt::Attempt;
use crate::methods::study::Study;

/// In variants of a short function. The budget is work and not time, so that a search always ends alike.
const BUDGET: usize = 12_000;
const MOST_EDITS: usize = 3;
const BATCH: usize = 250;
/// Of grading and recording a program that the search goes on from.
const WORK_OF_A_STUDY: usize = 200;
/// Of one run in an interpreter of its own.
const WORK_OF_A_RUN: usize = 60;
/// Edits that cost up to so much more than the cheapest fix are still tried, since they may be its rivals.
const RIVALRY: f64 = 2.5;
const MOST_FINDS: usize = 40;

#[derive(Default)]
pub struct Searched {
    pub tried: usize,
    pub choice: Choice,
}

/// A program that some edits have made.
#[derive(Clone)]
struct Edited {
    project: Project,
    /// For each edit, what kind of change it is.
    advice: Vec<&'static str>,
    cost: f64,
}

/// A program that passes the checks.
struct Find {
    edited: Edited,
    /// The branch that it came from, and what it replaces there.
    branch: usize,
    variant: Variant,
}

struct Branch {
    edited: Edited,
    /// What is added to the costs of its moves, to decide whose turn it is.
    handicap: f64,
    /// None until it is studied.
    position: Option<Position>,
    tried: usize,
}

impl Branch {
    fn screen(&self) -> Option<&Screen> {
        self.position.as_ref()?.screen.as_ref()
    }

    /// When its turn comes, and the least that a fix from it can cost.
    fn next_cost(&self) -> Option<(f64, f64)> {
        let next = self
            .position
            .as_ref()
            .map_or(Some(1.0), |position| Some(position.moves.get(self.tried)?.cost))?;
        Some((self.handicap + next, self.edited.cost + next))
    }
}

struct Search<'a, R> {
    runner: &'a R,
    start: &'a Attempt,
    variants: Variants<'a, R>,
    further: Vec<Check>,
    branches: Vec<Branch>,
    finds: Vec<Find>,
    /// How many branches have each way of failing.
    failures: HashMap<Vec<Outcome>, usize>,
    tried: usize,
    work: usize,
}

/// `solution` is a right program, which is only ever run. `tell` hears how many variants have been tried.
pub async fn search(
    runner: &impl Runner,
    study: &Study,
    solution: Option<&str>,
    tell: impl Fn(usize),
) -> Result<Searched, EngineError> {
    let start = &study.attempt;
    let probes = probes::of(runner, start).await?;
    let further = match solution {
        Some(solution) => probes::answered_by(runner, &start.task, solution, &probes).await?,
        None => Vec::new(),
    };
    let edited = Edited { project: start.task.project.clone(), advice: Vec::new(), cost: 0.0 };
    let root = Branch {
        edited,
        handicap: 0.0,
        position: Some(Position::of(runner, study, &further).await?),
        tried: 0,
    };
    let (finds, failures, tried, work) = Default::default();
    let variants = Variants::new(runner, &start.task, &start.report);
    let mut search =
        Search { runner, start, variants, further, branches: vec![root], finds, failures, tried, work };
    while let Some(branch) = search.next_branch() {
        match search.branches[branch].position {
            Some(_) => search.try_batch(branch).await?,
            None => search.study(branch).await?,
        }
        tell(search.tried);
    }
    Ok(Searched { tried: search.tried, choice: search.choose(&probes).await? })
}

impl<R: Runner> Search<'_, R> {
    fn most_cost(&self) -> f64 {
        self.finds.iter().map(|find| find.edited.cost + RIVALRY).fold(f64::MAX, f64::min)
    }

    fn next_branch(&self) -> Option<usize> {
        let most = Some(self.most_cost()).filter(|_| self.work < BUDGET && self.finds.len() < MOST_FINDS)?;
        let waiting =
            self.branches.iter().enumerate().filter_map(|(at, branch)| {
                Some((at, branch.next_cost().filter(|(_, cost)| *cost <= most)?.0))
            });
        waiting.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(at, _)| at)
    }

    async fn study(&mut self, branch: usize) -> Result<(), EngineError> {
        let task = self.start.task.with_project(self.branches[branch].edited.project.clone());
        let attempt = Attempt::new(task.clone(), self.variants.report_of(&task.project).await?);
        let study = Study::for_search(self.runner, &attempt, self.variants.limits()).await?;
        let mut position = Position::of(self.runner, &study, &self.further).await?;
        if position.screen.is_none() {
            position.moves.clear();
        }
        self.work += WORK_OF_A_STUDY * if attempt.report.suite.imports_pytest { 4 } else { 1 };
        self.branches[branch].position = Some(position);
        Ok(())
    }

    async fn try_batch(&mut self, at: usize) -> Result<(), EngineError> {
        let room = self.most_cost() - self.branches[at].edited.cost;
        let Some(Position { screen, moves }) = self.branches[at].position.take() else { return Ok(()) };
        let size = if screen.is_some() { BATCH } else { 1 };
        let batch = Vec::from_iter(
            moves[self.branches[at].tried..].iter().take(size).take_while(|next| next.cost <= room + 1e-9),
        );
        self.branches[at].tried += batch.len().max(1);
        match &screen {
            Some(screen) => self.screen(at, screen, batch).await?,
            None => {
                for next in batch {
                    self.tried += 1;
                    self.keep_if_passes(Find {
                        edited: self.edited(at, next),
                        branch: at,
                        variant: Variant::new(),
                    })
                    .await?;
                }
            }
        }
        self.branches[at].position = Some(Position { screen, moves });
        Ok(())
    }

    fn edited(&self, branch: usize, next: &Move) -> Edited {
        let Edited { project, advice, cost } = &self.branches[branch].edited;
        Edited {
            project: next.edit.apply(project),
            advice: [&advice[..], &[next.advice]].concat(),
            cost: cost + next.cost,
        }
    }

    async fn keep_if_passes(&mut self, find: Find) -> Result<(), EngineError> {
        let before = self.variants.work();
        if self.variants.passes(&find.edited.project).await? {
            self.finds.push(find);
        }
        self.work += WORK_OF_A_RUN * (self.variants.work() - before);
        Ok(())
    }

    async fn screen(&mut self, at: usize, screen: &Screen, batch: Vec<&Move>) -> Result<(), EngineError> {
        let (moves, variants): (Vec<_>, Vec<_>) =
            batch.into_iter().filter_map(|next| Some((next, screen.variant(&next.edit)?))).unzip();
        let (all, work) = screen.rig.screen(self.runner, &screen.task, &variants).await?;
        (self.tried, self.work) = (self.tried + variants.len(), self.work + work);
        let failing = screen.failing();
        for ((next, variant), screened) in moves.into_iter().zip(variants).zip(all) {
            let Progress { gained, lost, eased, passes_all } = screen.progress(&screened);
            if passes_all {
                let find = Find { edited: self.edited(at, next), branch: at, variant };
                match self.finds.iter().any(|known| known.edited.project == find.edited.project) {
                    true => {}
                    false if screen.is_complete => self.finds.push(find),
                    false if self.work < BUDGET => self.keep_if_passes(find).await?,
                    false => {}
                }
            } else if (gained > lost || (lost == 0 && eased > 0))
                && self.branches[at].edited.advice.len() + 1 < MOST_EDITS
            {
                let alike =
                    *self.failures.entry(screened.outcomes).and_modify(|count| *count += 1).or_default();
                let gain = if gained > lost {
                    1.0 + 2.0 * (gained - lost) as f64 / failing as f64 - f64::from(u8::from(lost > 0))
                } else {
                    0.5
                };
                let handicap = self.branches[at].handicap + (next.cost - gain).max(0.0) + 0.5 + alike as f64;
                let mut edited = self.edited(at, next);
                edited.cost += next.cost_of_more;
                self.branches.extend((alike < 3).then_some(Branch {
                    edited,
                    handicap,
                    position: None,
                    tried: 0,
                }));
            }
        }
        Ok(())
    }
}
