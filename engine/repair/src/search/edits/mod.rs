//! The edits that the search tries, each with its cost: about the logarithm of how unlikely it is to be the fix.

mod additions;
mod calls;
mod constants;
mod operands;
mod operators;
mod statements;
mod vocabulary;

use std::collections::HashSet;

use blockwise_analysis::findings::{Finding, Needs, Run};
use blockwise_analysis::tree::{Edit, Kind, Node};
use blockwise_project::text;
use vocabulary::Vocabulary;

const MOST_STATEMENTS: usize = 60;
/// A larger statement is a table of data, which would take the whole budget.
const MOST_NODES: usize = 150;
const MOST_MOVES: usize = 4000;
/// Two slips may each hide the other, so the cheapest are also tried in pairs.
const PAIRED: usize = 30;
const COST_OF_A_FURTHER_EDIT: f64 = 1.8;
/// A finding is a mistake whether or not there is another.
const COST_AFTER_A_FINDING: f64 = 0.6;
/// People seldom write what has no use, so a fix that leaves a name unread is unlikely, and one that reads it likely.
const COST_OF_DISUSE: f64 = 2.5;
const GAIN_OF_USE: f64 = 1.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub edit: Edit,
    pub cost: f64,
    /// What kind of change it is, as a hint would put it.
    pub advice: &'static str,
    /// What it adds to the cost if another edit must follow.
    pub cost_of_more: f64,
}

/// Gathers the moves at one statement.
struct Moves<'a, 'b> {
    words: &'b Vocabulary<'a>,
    all: &'b mut Vec<Move>,
    place_cost: f64,
    advice: &'static str,
}

impl Moves<'_, '_> {
    fn add(&mut self, cost: f64, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            let empties_block = edit.splices.iter().any(|(_, text)| text == "pass");
            let cost = cost
                + self.place_cost
                + cost_of_use(&edit, self.words)
                + if empties_block { COST_OF_DISUSE } else { 0.0 };
            self.all.push(Move { edit, cost, advice: self.advice, cost_of_more: COST_OF_A_FURTHER_EDIT });
        }
    }

    fn one(&mut self, cost: f64, edit: Edit) {
        self.add(cost, [edit]);
    }
}

type Generator = for<'a> fn(Node<'a>, &mut Moves<'a, '_>) -> Option<()>;

const GENERATORS: [(Generator, &str); 12] = [
    (operators::change, "One operator on this line does not do what you mean."),
    (operators::conditions, "The condition on this line lets the wrong cases through."),
    (constants::numbers, "A constant on this line has the wrong value."),
    (constants::texts, "A string on this line is not quite the right one."),
    (operands::replace, "This line uses the wrong variable or value in one place."),
    (operands::rearrange, "This line has a part too many, or has its parts in the wrong order."),
    (operands::adjust, "A value on this line needs to be adjusted or converted before it is used."),
    (calls::change, "A call on this line is not the right one, or is given the wrong things."),
    (statements::change, "This line is the wrong kind of statement, or is not needed."),
    (statements::relocate, "This line is in the wrong place, or is indented wrongly."),
    (additions::returns, "A case is missing here: the function has to give an answer for it."),
    (additions::steps, "A step is missing near this line."),
];

/// An `__eq__` that compares field with field. Loosening it passes many a test, and mends nothing.
fn is_usual_equality(statement: Node<'_>) -> bool {
    let is_of_one_field = |test: Node<'_>| {
        test.label() == "=="
            && test.pair().is_some_and(|(own, other)| {
                own.is(Kind::Attribute) && own.label() == other.label() && own.base() != other.base()
            })
    };
    let mut tests = statement.all_of(Kind::Compare);
    statement.scope().label() == "__eq__"
        && statement.is(Kind::Return)
        && statement.all().all(|node| !["or", "not"].contains(&node.label()))
        && tests.clone().next().is_some()
        && tests.all(is_of_one_field)
}

/// Cheapest first. `suspects` are statements, each with a score of at most 1. `runs` give the variables' types.
pub fn all<'a>(runs: &'a [Run<'a>], suspects: &[(Node<'a>, f64)], findings: &[Finding]) -> Vec<Move> {
    let (mut all, mut vocabularies) = (Vec::new(), Vec::<Vocabulary<'a>>::new());
    for &(statement, score) in suspects.iter().take(MOST_STATEMENTS) {
        let own = Vec::from_iter(
            statement.all().filter(|node| node.statement() == statement && !node.is(Kind::Block)),
        );
        // An assertion is the user's word on what is right.
        if statement.is(Kind::Assert)
            || statement.is_docstring()
            || is_usual_equality(statement)
            || own.len() > MOST_NODES
        {
            continue;
        }
        let scope = statement.scope();
        let known = vocabularies.iter().position(|words| words.scope == scope).unwrap_or_else(|| {
            vocabularies.push(Vocabulary::of(scope, runs));
            vocabularies.len() - 1
        });
        for (generate, advice) in GENERATORS {
            let mut moves =
                Moves { words: &vocabularies[known], all: &mut all, place_cost: -score.ln(), advice };
            own.iter().for_each(|&node| _ = generate(node, &mut moves));
        }
    }
    for finding in findings {
        let (first, cost_of_more) = if finding.needs == Needs::Proof {
            (2.0, COST_OF_A_FURTHER_EDIT)
        } else {
            (0.5, COST_AFTER_A_FINDING)
        };
        let fixes = (0..).zip(&finding.fixes);
        all.extend(fixes.map(|(rank, edit)| Move {
            edit: edit.clone(),
            cost: first + 0.4 * f64::from(rank),
            advice: finding.advice,
            cost_of_more,
        }));
    }
    let mut all = cheapest(all);
    let pairs = Vec::from_iter(all.iter().take(PAIRED).enumerate().flat_map(|(at, one)| {
        all[..at].iter().filter_map(move |other| {
            Some(Move {
                edit: one.edit.and(&other.edit)?,
                cost: one.cost.max(1.0) + other.cost.max(1.0) + COST_OF_A_FURTHER_EDIT,
                ..*other
            })
        })
    }));
    all.extend(pairs);
    cheapest(all)
}

fn cheapest(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let mut seen = HashSet::new();
    moves.retain(|next| seen.insert(next.edit.clone()));
    moves.truncate(MOST_MOVES);
    moves
}

fn cost_of_use(edit: &Edit, words: &Vocabulary<'_>) -> f64 {
    let is_written =
        |name: &str| edit.splices.iter().any(|(_, new)| text::words(new).any(|word| word == name));
    let is_removed = |at: &usize| edit.splices.iter().any(|(range, _)| range.contains(at));
    let of_name = |(name, reads): (&&str, &Vec<usize>)| match reads.is_empty() {
        true if is_written(name) => -GAIN_OF_USE,
        false if reads.iter().all(is_removed) && !is_written(name) => COST_OF_DISUSE,
        _ => 0.0,
    };
    words.reads.iter().map(of_name).sum::<f64>().max(-GAIN_OF_USE)
}

/// The words of a list that has spaces between them, each a little dearer than the one before.
fn ranked(first: f64, words: &str) -> impl Iterator<Item = (f64, &str)> {
    (0..).zip(words.split_whitespace()).map(move |(rank, word)| (first + 0.5 * f64::from(rank), word))
}
