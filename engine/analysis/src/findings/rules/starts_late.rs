//! A range that begins one too late.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::For, Kind::Clause]),
    needs: Needs::Proof,
    weight: 74,
    advice: "Check where this loop starts. Positions count from 0.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let range =
        seen.node.child(1).filter(|over| over.callee() == Some("range") && over.child(2).is_some())?;
    let start = range.child(1)?;
    let first = number(&seen.value(start)?)?;
    let text = format!(
        "{} on line {} starts at {first}, so {} is never {}.",
        seen.code(range),
        seen.line(),
        seen.code(seen.node.child(0)?),
        first - 1.0
    );
    range.child(3).is_none().then(|| seen.at(range).finding(text).fix([start.offset("-")]))
}

pub const EXAMPLE: &str = "def total(xs):\n    t = 0\n    for i in range(1, len(xs)):\n        t += xs[i]\n    return t\nassert total([2, 3]) == 5";
pub const NEAR_MISS: &str = "def total(xs):\n    t = xs[0]\n    for i in range(1, len(xs)):\n        t -= xs[i]\n    return t\nassert total([2, 3]) == 5";
