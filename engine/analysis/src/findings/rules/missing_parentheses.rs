//! `a + b / 2`, where the sum was meant to come first.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Binary]),
    needs: Needs::Proof,
    weight: 80,
    advice: "Python multiplies and divides before it adds and subtracts. Make it work in the order that you mean.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (left, right) = seen.node.pair().filter(|_| ["+", "-"].contains(&seen.node.label()))?;
    let is_tighter = |part: &Node<'_>| {
        part.is(Kind::Binary) && ["*", "/", "//", "%"].contains(&part.label()) && part.outer() == part.range()
    };
    let first = [right, left].into_iter().find(is_tighter)?;
    let (start, end) = match first.pair()? {
        (inner, _) if first == right => (left.outer().start, inner.outer().end),
        (_, inner) => (inner.outer().start, right.outer().end),
    };
    let text = format!(
        "Line {} works out {} first, and only then the `{}`.",
        seen.line(),
        seen.with_value(first)?,
        seen.node.label()
    );
    Some(seen.finding(text).fix(seen.node.splice(start..start, "(").and(&seen.node.splice(end..end, ")"))))
}

pub const EXAMPLE: &str = "def mean(a, b):\n    return a + b / 2\nassert mean(2, 4) == 3";
pub const NEAR_MISS: &str = "def mean(a, b):\n    return (a + b) / 2\nassert mean(2, 4) == 4";
