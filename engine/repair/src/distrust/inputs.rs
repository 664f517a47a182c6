//! The calls that tests make with literal arguments, and small variations of them.

use blockwise_project::literal::{self, Literal};
use blockwise_project::scan;
use blockwise_project::tokens::{self, Kind};
use blockwise_running::suite::Suite;

const MOST_TESTS: usize = 8;
const LONGEST_CALL: usize = 120;

#[derive(Clone, PartialEq)]
pub struct Call<'a> {
    name: &'a str,
    arguments: Vec<Literal>,
}

impl Call<'_> {
    fn text(&self) -> String {
        format!("{}({})", self.name, literal::joined(&self.arguments))
    }
}

/// The calls in a test of functions that `code` defines at its top level.
pub fn calls_in<'a>(test: &'a str, code: &str) -> Vec<Call<'a>> {
    let is_defined = |name: &str| {
        code.lines()
            .any(|line| line.strip_prefix("def ").is_some_and(|rest| scan::leading_name(rest) == name))
    };
    let call = |token: tokens::Token<'a>| {
        let rest = Some(&test[token.range().end..])
            .filter(|rest| token.kind == Kind::Name && rest.starts_with('('))?;
        let (written, _) = scan::bracketed(rest).filter(|_| is_defined(token.text))?;
        let arguments = written.into_iter().map(Literal::parse).collect::<Option<_>>()?;
        Some(Call { name: token.text, arguments })
    };
    tokens::of(test).into_iter().filter_map(call).collect()
}

/// Calls that differ from a visible test's in one argument, shortest first.
pub fn varied(suite: &Suite, code: &str) -> Vec<String> {
    let visible = suite.tests.iter().filter(|test| !test.hidden);
    let tested: Vec<Call<'_>> = visible.flat_map(|test| calls_in(&test.text, code)).collect();
    let mut texts: Vec<String> = Vec::new();
    for call in tested.iter().filter(|call| call.text().len() <= LONGEST_CALL).take(MOST_TESTS) {
        for (at, argument) in call.arguments.iter().enumerate() {
            for other in variations(argument) {
                let mut varied = call.clone();
                varied.arguments[at] = other;
                let is_new =
                    tested.iter().all(|own| own.text() != varied.text()) && !texts.contains(&varied.text());
                texts.extend(is_new.then(|| varied.text()));
            }
        }
    }
    texts.sort_by_key(String::len);
    texts
}

/// Of the same type. A number keeps its sign, since a count or an index is seldom meant to be negative.
fn variations(value: &Literal) -> Vec<Literal> {
    match value {
        Literal::None => Vec::new(),
        Literal::Bool(own) => vec![Literal::Bool(!own)],
        Literal::Int(own) => {
            [0, 1, own.saturating_add(1), own - own.signum(), own / 2].map(Literal::Int).to_vec()
        }
        Literal::Float(own, _) => [0.0, own / 2.0].map(|other| Literal::Float(other, None)).to_vec(),
        Literal::Text(text) => {
            let characters: Vec<char> = text.chars().collect();
            rearranged(&characters).into_iter().map(|own| Literal::Text(own.into_iter().collect())).collect()
        }
        Literal::List(items) => {
            let negated = |item: &Literal| {
                if let Literal::Int(own) = item { Literal::Int(own.saturating_neg()) } else { item.clone() }
            };
            rearranged(items)
                .into_iter()
                .chain([items.iter().map(negated).collect()])
                .map(Literal::List)
                .collect()
        }
        // Its length is likely to be part of its type.
        Literal::Tuple(items) => vec![Literal::Tuple(items.iter().rev().cloned().collect())],
        Literal::Set(items) => rearranged(items).into_iter().take(2).map(Literal::Set).collect(),
        Literal::Dict(entries) => rearranged(entries).into_iter().take(2).map(Literal::Dict).collect(),
    }
}

/// None, the first, the last, the first twice, all but one end, and backwards.
fn rearranged<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let [first, .., last] = items else { return vec![Vec::new(), [items, items].concat()] };
    let (first, last) = (first.clone(), last.clone());
    let backwards = items.iter().rev().cloned().collect();
    let (head, tail) = (items[..items.len() - 1].to_vec(), items[1..].to_vec());
    vec![Vec::new(), vec![first.clone()], vec![last], vec![first.clone(), first], head, tail, backwards]
}
