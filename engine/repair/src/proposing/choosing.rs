//! A dozen of the inputs that were tried: the examples, the edges, and those that catch the most edits.

use std::mem::{Discriminant, discriminant};

use blockwise_project::literal::Literal;
use blockwise_project::text::count;
use blockwise_running::errand::Call;

use super::bench::Trial;
use super::doubts::Doubt;
use super::steps;

const USUAL_TESTS: usize = 12;
/// Past the usual number, a test is added only for an edit that no other catches.
const MOST_TESTS: usize = 20;
const MOST_EXAMPLES: usize = 3;
const MOST_EDGES: usize = 4;
/// What catching an edit once more is worth, beside the time before.
const WORTH_AGAIN: f64 = 0.5;

pub struct Chosen<'a> {
    /// Each with its reason, and whether it is doubtful.
    pub tests: Vec<(&'a Trial, String, bool)>,
    pub caught: usize,
    pub catchable: usize,
    /// How often each edit has been caught.
    times: Vec<i32>,
}

pub fn choose<'a>(trials: &'a [Trial], examples: &[Call], doubts: Vec<Doubt>) -> Chosen<'a> {
    let doubts = standing_doubts(trials, examples, doubts);
    let safe = Vec::from_iter(trials.iter().filter(|trial| is_clear_of(&doubts, trial)));
    let mut chosen = Chosen::new(trials);
    for example in safe.iter().filter(|trial| examples.contains(&trial.call)).take(MOST_EXAMPLES) {
        chosen.add(example, "Your own example.".to_owned());
    }
    let mut edges = Vec::new();
    for edge in safe.iter().filter_map(|trial| edge_of(&trial.call)) {
        edges.extend((!edges.contains(&edge)).then_some(edge));
    }
    edges.sort_by_key(|&(size, ..)| size);
    for edge in edges.into_iter().take(MOST_EDGES) {
        let words = ["An edge: nothing, or zero.", "An edge: just one."][edge.0];
        let best = chosen.best(safe.iter().copied().filter(|trial| edge_of(&trial.call) == Some(edge)));
        best.into_iter().for_each(|best| chosen.add(best, words.to_owned()));
    }
    let repeats = chosen.best(safe.iter().copied().filter(|trial| repeats_each_item(&trial.call)));
    repeats.into_iter().for_each(|best| chosen.add(best, "An edge: every item more than once.".to_owned()));
    // Every input looks like an edge if each must end with a zero.
    let has_only_edges = safe.iter().all(|trial| edge_of(&trial.call).is_some());
    let is_ordinary = |trial: &Trial| has_only_edges || edge_of(&trial.call).is_none();
    chosen.fill(&safe, is_ordinary);
    for &doubt in &doubts {
        let has_it_alone =
            |trial: &&Trial| doubts.iter().all(|&each| each.is_about(&trial.call) == (each == doubt));
        let best = chosen.best(trials.iter().filter(has_it_alone));
        chosen.tests.extend(best.map(|best| (best, doubt.reason().to_owned(), true)));
    }
    chosen
}

/// For the histories of an object. Negative numbers are left out, unless it refuses them or has a branch for them.
pub fn choose_histories(trials: &[Trial]) -> Chosen<'_> {
    let all = Vec::from_iter(trials);
    let is_doubtful = |trial: &Trial| Doubt::Negative.is_about_any(&steps::arguments(&trial.call));
    let safe = Vec::from_iter(trials.iter().filter(|trial| trial.answer.is_err() || !is_doubtful(trial)));
    let mut chosen = Chosen::new(trials);
    chosen.fill(if branches_covered(&all) > branches_covered(&safe) { &all } else { &safe }, |_| true);
    chosen
}

fn branches_covered(trials: &[&Trial]) -> usize {
    let branches = 0..trials.first().map_or(0, |trial| trial.branches);
    branches.filter(|&branch| trials.iter().any(|trial| trial.catches[branch])).count()
}

fn repeats_each_item(call: &Call) -> bool {
    let Some(Literal::List(items)) = call.arguments.first() else { return false };
    items.len() > 3 && items.iter().all(|item| items.iter().filter(|other| *other == item).count() > 1)
}

fn is_clear_of(doubts: &[Doubt], trial: &Trial) -> bool {
    doubts.iter().all(|doubt| !doubt.is_about(&trial.call))
}

/// A doubt falls if an example has such input, or if the solution has a branch that only matters for it.
fn standing_doubts(trials: &[Trial], examples: &[Call], mut doubts: Vec<Doubt>) -> Vec<Doubt> {
    doubts.retain(|doubt| !examples.iter().any(|call| doubt.is_about(call)));
    let covered = |doubts: &[Doubt]| {
        branches_covered(&Vec::from_iter(trials.iter().filter(|trial| is_clear_of(doubts, trial))))
    };
    for doubt in doubts.clone() {
        let fewer = Vec::from_iter(doubts.iter().copied().filter(|&other| other != doubt));
        if covered(&fewer) > covered(&doubts) {
            doubts = fewer;
        }
    }
    doubts
}

/// The size, 0 or 1, of its smallest collection or else its smallest number, with that one's place and type.
fn edge_of(call: &Call) -> Option<(usize, usize, Discriminant<Literal>)> {
    let length = |value: &Literal| match value {
        Literal::List(items) | Literal::Tuple(items) | Literal::Set(items) => Some(items.len()),
        Literal::Dict(entries) => Some(entries.len()),
        Literal::Text(text) => Some(text.chars().count()),
        _ => None,
    };
    let has_collection = call.arguments.iter().any(|argument| length(argument).is_some());
    let size = |value: &Literal| match value {
        Literal::Int(number) if !has_collection => usize::try_from(*number).ok(),
        _ => length(value),
    };
    let sizes = call
        .arguments
        .iter()
        .enumerate()
        .filter_map(|(at, value)| Some((size(value)?, at, discriminant(value))));
    sizes.min_by_key(|&(size, ..)| size).filter(|&(size, ..)| size < 2)
}

impl<'a> Chosen<'a> {
    fn new(trials: &[Trial]) -> Self {
        let times = vec![0; trials.first().map_or(0, |trial| trial.catches.len())];
        let catchable =
            (0..times.len()).filter(|&edit| trials.iter().any(|trial| trial.catches[edit])).count();
        Self { tests: Vec::new(), caught: 0, catchable, times }
    }

    /// Adds those that catch the most. One that is not ordinary must catch something new.
    fn fill(&mut self, among: &[&'a Trial], is_ordinary: impl Fn(&Trial) -> bool) {
        while self.tests.len() < MOST_TESTS {
            let is_full = self.tests.len() >= USUAL_TESTS;
            let is_wanted = |trial: &&Trial| (!is_full && is_ordinary(trial)) || self.news_of(trial) > 0;
            let Some(best) = self.best(among.iter().copied().filter(is_wanted)) else { break };
            let reason = match self.news_of(best) {
                0 => "A second check on some edits.".to_owned(),
                new if self.tests.is_empty() => format!("Catches {}.", count(new, "small edit")),
                new => format!("Catches {} that those above miss.", count(new, "small edit")),
            };
            self.add(best, reason);
        }
        self.caught = self.times.iter().filter(|&&times| times > 0).count();
    }

    fn news_of(&self, trial: &Trial) -> usize {
        trial.catches.iter().zip(&self.times).filter(|&(&catches, &times)| catches && times == 0).count()
    }

    /// Of those that are as good, the shortest.
    fn best(&self, among: impl Iterator<Item = &'a Trial>) -> Option<&'a Trial> {
        let worth = |trial: &Trial| {
            let caught = trial.catches.iter().zip(&self.times).filter(|(catches, _)| **catches);
            caught.map(|(_, &times)| WORTH_AGAIN.powi(times)).sum::<f64>()
        };
        let length = |trial: &Trial| trial.call.to_string().len();
        among
            .filter(|trial| self.tests.iter().all(|(known, ..)| known.call != trial.call))
            .max_by(|one, other| worth(one).total_cmp(&worth(other)).then(length(other).cmp(&length(one))))
    }

    fn add(&mut self, trial: &'a Trial, reason: String) {
        self.times.iter_mut().zip(&trial.catches).for_each(|(times, &catches)| *times += i32::from(catches));
        self.tests.push((trial, reason, false));
    }
}
