//! Input for a script that calls `input()` in a loop. A count may come first, or a word that stops it last.

use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::Literal;
use blockwise_running::errand::Call;
use blockwise_running::runner::{EngineError, Runner};

use super::bench::Bench;
use super::{guesses, inputs};

/// The most telling first.
const PASSES: [usize; 13] = [3, 1, 5, 0, 2, 4, 6, 7, 8, 9, 10, 11, 12];
const MOST_STOPS: usize = 8;

fn reads(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    root.all().filter(|call| call.callee() == Some("input"))
}

fn is_repeated(read: Node<'_>) -> bool {
    let is_item = |outer: Node<'_>| {
        outer.is(Kind::Comprehension) && outer.child(0).is_some_and(|item| item.contains(read))
    };
    // A `while` also repeats its condition.
    let is_in_for = |outer: Node<'_>| outer.is(Kind::For) && outer.body().contains(read);
    read.upwards().any(|outer| is_item(outer) || is_in_for(outer) || outer.is(Kind::While))
}

pub fn is_in(root: Node<'_>) -> bool {
    reads(root).any(is_repeated)
}

/// A few inputs that the script reads to their end, each with another number of passes.
pub async fn guess(bench: &Bench<'_, impl Runner>, root: Node<'_>) -> Result<Vec<Call>, EngineError> {
    let mut found = Vec::new();
    for passes in PASSES {
        let call = |arguments| Call { path: bench.path().to_owned(), function: String::new(), arguments };
        let calls = layouts(root, passes).into_iter().map(call).collect();
        found.extend(read_whole(bench, calls).await?.into_iter().find(|call| !found.contains(call)));
        if found.len() == inputs::MOST_SEEDS {
            break;
        }
    }
    Ok(found)
}

/// The ways in which so many passes may be asked for.
fn layouts(root: Node<'_>, passes: usize) -> Vec<Vec<Literal>> {
    let all = Vec::from_iter(reads(root));
    let first = all.iter().position(|&read| is_repeated(read)).unwrap_or(0);
    let end = all.iter().rposition(|&read| is_repeated(read)).map_or(0, |last| last + 1);
    let in_turn = [&all[..first], &all[first..end].repeat(passes), &all[end..]].concat();
    let lines =
        Vec::from_iter(in_turn.iter().enumerate().filter_map(|(at, &read)| guesses::line_for(read, at)));
    let with = |replaced: std::ops::Range<usize>, line: &Literal| {
        let mut lines = lines.clone();
        lines.splice(replaced, [line.clone()]);
        lines
    };
    let counted = (0..first).map(|at| with(at..at + 1, &Literal::Int(passes as i128)));
    let usual_stops = [Literal::Int(0), Literal::Int(-1), Literal::Text(String::new())];
    let stops = inputs::constants(root).into_iter().take(MOST_STOPS).chain(usual_stops);
    let after_loop = lines.len() - (all.len() - end);
    let stopped = stops.map(|stop| with(after_loop..after_loop, &stop));
    counted.chain(stopped).chain([lines.clone()]).collect()
}

/// Those that the script answers, and answers otherwise without their last line.
pub async fn read_whole(bench: &Bench<'_, impl Runner>, calls: Vec<Call>) -> Result<Vec<Call>, EngineError> {
    let shortened = |call: &Call| {
        let mut call = call.clone();
        call.arguments.pop();
        call
    };
    let (whole, short) = (bench.answers(&calls).await?, Vec::from_iter(calls.iter().map(shortened)));
    let differs = whole
        .into_iter()
        .zip(bench.answers(&short).await?)
        .map(|(whole, short)| whole.is_some() && whole != short);
    Ok(calls.into_iter().zip(differs).filter_map(|(call, differs)| differs.then_some(call)).collect())
}
