//! A comparison of two kinds of value that are never equal.

use blockwise_project::literal::Literal;

use crate::findings::values::{is_same_items, is_sequence, items, kind_of};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Compare]),
    needs: Needs::Failure,
    weight: 91,
    advice: "Test for what you mean in a way that works for each kind of value that can arrive here.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (left, right) =
        seen.node.pair().filter(|_| ["==", "!=", "is"].contains(&seen.node.label()) && seen.is_reached())?;
    let (value, constant) = (seen.value(left)?, right.literal()?);
    let is_meant = if is_sequence(&constant) {
        is_same_items(&value, &constant)
    } else {
        items(&value)?.is_empty() && seen.truth(right) == Some(false) && constant != Literal::None
    };
    (is_sequence(&value) && kind_of(&value) != kind_of(&constant) && is_meant).then_some(())?;
    let covers_it = |other: Node<'_>| {
        other.child(0).is_some_and(|own| own.is_like(left))
            && other.label() == "=="
            && seen.truth(other) == Some(true)
    };
    (!seen
        .node
        .scope()
        .all_of(Kind::Compare)
        .any(|other| covers_it(other) && seen.runs_of(other).next().is_some()))
    .then_some(())?;
    let text = format!(
        "Line {} compares {}, {}, with {}, {}, and those are never equal.",
        seen.line(),
        seen.with_value(left)?,
        kind_of(&value),
        seen.code(right),
        kind_of(&constant)
    );
    let operator = if seen.node.label() == "!=" { "!=" } else { "==" };
    Some(seen.finding(text).fix([seen.node.replace(format!("len({}) {operator} 0", left.text()))]))
}

pub const EXAMPLE: &str =
    "def first(xs):\n    if xs == ():\n        return 0\n    return xs[0]\nassert first([]) == 0";
pub const NEAR_MISS: &str =
    "def first(xs):\n    if xs == () or xs == []:\n        return 1\n    return xs[0]\nassert first([]) == 0";
