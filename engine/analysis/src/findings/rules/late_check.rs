//! A check for an empty argument that the run never comes to.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 89,
    advice: "The check for no items has to come before anything that needs an item.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let seen = seen.run.crash().unwrap_or(seen);
    let (name, function) = (seen.empty_parameter()?, seen.node.scope());
    let is_for_empty = |check: &Node<'_>| {
        let is_bare = check.is(Kind::Unary) && check.child(0).and_then(Node::name) == Some(name);
        (is_bare || (check.label() == "==" && check.reads(name))) && seen.truth(*check) == Some(true)
    };
    let check = function.all().filter(is_for_empty).find(|check| check.statement().condition().is_some())?;
    let why = match check.loops().next() {
        Some(looping) if seen.runs_of(check).next().is_none() => {
            format!("it is inside the loop on line {}, which never runs", looping.line())
        }
        _ if seen.run.error().is_some() && seen.node.precedes(check) => {
            format!("{} on line {} needs an item before that", seen.code(seen.node), seen.line())
        }
        _ => return None,
    };
    let text = format!("`{name}` is empty, and line {} checks for that, but {why}.", check.line());
    let first = check.parent().of(Kind::Logic).and_then(|either| either.child(0)?.swap(check));
    Some(seen.at(check).finding(text).fix(first).fix(seen.guards_for(name)))
}

pub const EXAMPLE: &str = "def first(xs):\n    if xs[0] < 0 or xs == []:\n        return 0\n    return xs[0]\nassert first([]) == 0";
pub const NEAR_MISS: &str = "def first(xs):\n    if xs == [] or xs[0] < 0:\n        return 1\n    return xs[0]\nassert first([]) == 0";
