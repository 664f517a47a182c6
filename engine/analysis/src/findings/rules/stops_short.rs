//! A range that ends one too soon.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::For, Kind::Clause]),
    needs: Needs::Proof,
    weight: 78,
    advice: "A range stops just before its end. Check where this one has to stop.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let range = seen.node.child(1).filter(|over| over.callee() == Some("range"))?;
    let end = range.child(2).or(range.child(1))?;
    let text = format!(
        "{} on line {} stops before {}, so {} never gets there.",
        seen.code(range),
        seen.line(),
        seen.show(&seen.value(end)?),
        seen.code(seen.node.child(0)?)
    );
    let is_downwards = range.child(3).is_some_and(|step| step.text().starts_with('-'));
    Some(seen.at(range).finding(text).fix([end.offset(if is_downwards { "-" } else { "+" })]))
}

pub const EXAMPLE: &str =
    "def total(n):\n    t = 0\n    for i in range(n):\n        t += i\n    return t\nassert total(3) == 6";
pub const NEAR_MISS: &str = "def total(n):\n    t = 0\n    for i in range(n + 1):\n        t -= i\n    return t\nassert total(3) == 6";
