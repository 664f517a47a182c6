//! The calls that tests make with literal arguments, and small variations of them.

use std::collections::HashSet;

use blockwise_project::literal::Literal;
use blockwise_project::project::File;
use blockwise_running::errand::Call;
use blockwise_running::parser::{Argument, CallSite, Parser, Statement, StatementKind};
use blockwise_running::runner::EngineError;
use blockwise_running::suite::Suite;

const MOST_TESTS: usize = 8;
const LONGEST_CALL: usize = 120;

/// For each test, its calls of functions that one of the files defines at its top level.
pub async fn calls_in(
    parser: &impl Parser,
    tests: &[&str],
    files: &[File<'_>],
) -> Result<Vec<Vec<Call>>, EngineError> {
    let statements =
        parser.parse_each::<Statement>(&Vec::from_iter(files.iter().map(|file| &**file.text))).await?;
    let call = |site: CallSite, test: &str| {
        let function = StatementKind::Function(site.name.clone());
        let defines =
            |statements: &&Vec<Statement>| statements.iter().any(|statement| statement.kind == function);
        let mut owners = files.iter().zip(&statements).filter(|(_, statements)| defines(statements));
        // Of two functions with one name, nothing here tells which the test means.
        let (Some((file, _)), None) = (owners.next(), owners.next()) else { return None };
        let value =
            |argument: Argument| Literal::parse(&test[argument.value]).filter(|_| argument.keyword.is_none());
        Some(Call {
            path: file.path.to_owned(),
            function: site.name,
            arguments: site.arguments.into_iter().map(value).collect::<Option<_>>()?,
        })
    };
    let sites = parser.parse_each::<CallSite>(tests).await?.into_iter().zip(tests);
    Ok(sites.map(|(sites, test)| sites.into_iter().filter_map(|site| call(site, test)).collect()).collect())
}

/// Calls that differ from a visible test's in one argument, shortest first.
pub async fn varied(
    parser: &impl Parser,
    suite: &Suite,
    files: &[File<'_>],
) -> Result<Vec<Call>, EngineError> {
    let visible = Vec::from_iter(suite.tests.iter().filter(|test| !test.hidden).map(|test| &*test.text));
    let tested = calls_in(parser, &visible, files).await?.concat();
    let mut seen: HashSet<String> = tested.iter().map(Call::to_string).collect();
    let mut calls = Vec::new();
    for call in tested.iter().filter(|call| call.to_string().len() <= LONGEST_CALL).take(MOST_TESTS) {
        for (at, argument) in call.arguments.iter().enumerate() {
            for other in variations(argument) {
                let mut varied = call.clone();
                varied.arguments[at] = other;
                calls.extend(seen.insert(varied.to_string()).then_some(varied));
            }
        }
    }
    calls.sort_by_key(|call| call.to_string().len());
    Ok(calls)
}

/// Of the same type. A number keeps its sign, since a count or an index is seldom meant to be negative.
pub fn variations(value: &Literal) -> Vec<Literal> {
    match value {
        Literal::None => Vec::new(),
        Literal::Bool(truth) => vec![Literal::Bool(!truth)],
        Literal::Int(number) => {
            [0, 1, number.saturating_add(1), number - number.signum(), number / 2].map(Literal::Int).to_vec()
        }
        Literal::Float(number, _) => [0.0, number / 2.0].map(|other| Literal::Float(other, None)).to_vec(),
        Literal::Text(text) => {
            let characters: Vec<char> = text.chars().collect();
            rearranged(&characters)
                .into_iter()
                .map(|characters| Literal::Text(characters.into_iter().collect()))
                .collect()
        }
        Literal::List(items) => {
            let negated = |item: &Literal| {
                if let Literal::Int(number) = item {
                    Literal::Int(number.saturating_neg())
                } else {
                    item.clone()
                }
            };
            rearranged(items)
                .into_iter()
                .chain([items.iter().map(negated).collect()])
                .map(Literal::List)
                .collect()
        }
        // Its length is likely to be part of its type.
        Literal::Tuple(items) => vec![Literal::Tuple(items.iter().rev().cloned().collect())],
        Literal::Set(items) => {
            rearranged(items).into_iter().take(items.len().min(2)).map(Literal::Set).collect()
        }
        Literal::Dict(entries) => {
            rearranged(entries).into_iter().take(entries.len().min(2)).map(Literal::Dict).collect()
        }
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
