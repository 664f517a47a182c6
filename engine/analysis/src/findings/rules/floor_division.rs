//! `//` where the fraction matters.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Binary, Kind::Update]),
    needs: Needs::Proof,
    weight: 80,
    advice: "This division drops what comes after the point. Use the kind that keeps it.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((left, _), operator) = (seen.node.pair()?, seen.node.label());
    let lost = operator.starts_with("//").then(|| {
        seen.node.children().filter_map(|side| seen.with_value(side)).collect::<Vec<_>>().join(" by ")
    })?;
    let lead = if lost.contains(" by ") {
        format!("divides {lost}")
    } else {
        format!("works out {}", seen.code(seen.node))
    };
    let text =
        format!("Line {} {lead} with `//`, which drops the fraction{}.", seen.line(), seen.ending_clause());
    Some(seen.finding(text).fix(left.replace_operator(operator, &operator[1..])))
}

pub const EXAMPLE: &str = "def half(n):\n    return n // 2\nassert half(3) == 1.5";
pub const NEAR_MISS: &str = "def half(n):\n    return n // 3\nassert half(4) == 2";
