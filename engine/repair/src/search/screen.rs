//! A program with the quick checks of its tests, on which edits are tried by the hundred.

use std::ops::Range;
use std::sync::Arc;

use blockwise_analysis::tree::{Edit, Tree};
use blockwise_project::task::Task;
use blockwise_running::runner::{EngineError, Report, Runner};
use blockwise_running::screening::{Check, Mark, Outcome, Piece, Rig, Screened, Variant};
use blockwise_running::suite::TestResult;

use super::checks::Splitter;

/// A variant must do better on one of so many failing tests, before the others are tried.
const LEADING: usize = 4;
const MOST_CHECKS: usize = 40;

pub struct Screen {
    pub task: Task,
    pub rig: Rig,
    /// How the program itself does on each check.
    pub baseline: Vec<Outcome>,
    /// Whether every test has a check.
    pub is_complete: bool,
    places: Vec<(Arc<str>, Range<usize>)>,
}

/// How a variant did, beside the program that it was made from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub gained: usize,
    pub lost: usize,
    /// The checks that still fail, but less badly.
    pub eased: usize,
    pub passes_all: bool,
}

impl Screen {
    /// None if no failing test has a check that fails too. `further` are checks that no test stands behind.
    pub async fn of(
        runner: &impl Runner,
        (task, report): (&Task, &Report),
        trees: &[Tree],
        with_hidden: bool,
        further: &[Check],
    ) -> Result<Option<Self>, EngineError> {
        let mut split = Splitter::split(task, report, trees, with_hidden);
        let piece = |(tree, range): &(&Tree, Range<usize>)| Piece {
            path: tree.path.to_string(),
            text: tree.text[range.clone()].to_owned(),
        };
        let mut rig = Rig { pieces: split.pieces.iter().map(piece).collect(), ..Rig::default() };
        if !split.has_state {
            let is_repeat = |test: usize| {
                (0..test).any(|other| {
                    !report.results[other].is_ok()
                        && report.footprints[other].lines == report.footprints[test].lines
                })
            };
            split.checks.sort_by_cached_key(|&(test, _)| {
                (report.results[test].is_ok(), is_repeat(test), report.footprints[test].steps)
            });
            split.checks.truncate(MOST_CHECKS);
        }
        rig.checks = split.checks.iter().map(|(_, check)| check).chain(further).cloned().collect();
        let outcomes = rig.screen(runner, task, &[Variant::new()]).await?.0.remove(0).outcomes;
        // A check that the real runner does not agree with is of no use.
        let agrees = |at: usize, outcome: &Outcome| {
            split.checks.get(at).is_none_or(|&(test, _)| is_alike(&report.results[test], outcome))
        };
        let kept = rig
            .checks
            .into_iter()
            .zip(outcomes)
            .enumerate()
            .filter(|(at, (_, outcome))| agrees(*at, outcome));
        let (checks, baseline): (Vec<_>, Vec<_>) = kept.map(|(_, kept)| kept).unzip();
        let failing = baseline.iter().take_while(|outcome| outcome.mark != Mark::Passed).count();
        let leading = if split.has_state || failing == 0 { baseline.len() } else { failing.min(LEADING) };
        let is_due =
            |&test: &usize| report.results[test].is_evidence() && (with_hidden || !report.is_hidden(test));
        Ok(baseline.iter().any(|outcome| outcome.mark != Mark::Passed).then(|| Self {
            task: task.clone(),
            is_complete: checks.len() == (0..report.results.len()).filter(is_due).count() + further.len(),
            rig: Rig {
                checks,
                to_beat: baseline[..leading].iter().map(|outcome| outcome.mark).collect(),
                ..rig
            },
            baseline,
            places: split.pieces.into_iter().map(|(tree, range)| (Arc::clone(&tree.path), range)).collect(),
        }))
    }

    /// None if the edit reaches outside the pieces.
    pub fn variant(&self, edit: &Edit) -> Option<Variant> {
        let mut variant = Variant::new();
        for (range, text) in edit.splices.iter().rev() {
            let mut own = self.places.iter().enumerate().filter(|(_, (path, _))| *path == edit.path);
            let (piece, (_, place)) =
                own.find(|(_, (_, place))| place.start <= range.start && range.end <= place.end)?;
            if variant.last().is_none_or(|(last, _)| *last != piece) {
                variant.push((piece, self.rig.pieces[piece].text.clone()));
            }
            variant.last_mut()?.1.replace_range(range.start - place.start..range.end - place.start, text);
        }
        Some(variant)
    }

    pub fn failing(&self) -> usize {
        self.baseline.iter().filter(|old| old.mark != Mark::Passed).count()
    }

    pub fn progress(&self, screened: &Screened) -> Progress {
        let marks = self.baseline.iter().zip(&screened.outcomes);
        let count = |is_it: fn(&Outcome, &Outcome) -> bool| {
            marks.clone().filter(|(old, new)| is_it(old, new)).count()
        };
        let untried =
            self.baseline.iter().skip(screened.outcomes.len()).filter(|old| old.mark == Mark::Passed).count();
        Progress {
            gained: count(|old, new| old.mark != Mark::Passed && new.mark == Mark::Passed),
            lost: untried + count(|old, new| old.mark == Mark::Passed && new.mark != Mark::Passed),
            eased: count(|old, new| new.mark != Mark::Passed && new.mark > old.mark),
            passes_all: screened.passed() == self.baseline.len(),
        }
    }
}

fn is_alike(result: &TestResult, outcome: &Outcome) -> bool {
    match (result, outcome.mark) {
        (TestResult::Raised(error), Mark::Raised) => outcome.text.starts_with(&error.class),
        (TestResult::Raised(error), Mark::Wrong) => error.class == "AssertionError",
        (TestResult::Raised(error), Mark::Endless) => error.class == "RecursionError",
        (TestResult::Passed, Mark::Passed)
        | (TestResult::Wrong(_), Mark::Wrong | Mark::WrongType)
        | (TestResult::Unfinished(_), Mark::Endless) => true,
        _ => false,
    }
}
