//! A range that has one number too many.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::For, Kind::Clause]),
    needs: Needs::Proof,
    weight: 66,
    advice: "Count the passes that this loop makes, and check both ends of its range.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let range =
        seen.node.child(1).filter(|over| over.callee() == Some("range") && over.child(3).is_none())?;
    let (start, end) = (range.child(2).and(range.child(1)), range.child(2).or(range.child(1))?);
    let (first, last) =
        (start.map_or(Some(0.0), |start| number(&seen.value(start)?))?, number(&seen.value(end)?)? - 1.0);
    let text = format!(
        "{} on line {} takes {} from {first} to {last}, which is one pass too many.",
        seen.code(range),
        seen.line(),
        seen.code(seen.node.child(0)?)
    );
    let later = start.map_or(end.replace(format!("1, {}", end.text())), |start| start.offset("+"));
    (first <= last).then(|| seen.at(range).finding(text).fix([end.offset("-"), later]))
}

pub const EXAMPLE: &str = "def stars(n):\n    s = ''\n    for i in range(n + 1):\n        s += '*'\n    return s\nassert stars(2) == '**'";
pub const NEAR_MISS: &str = "def stars(n):\n    s = ''\n    for i in range(n):\n        s += '+'\n    return s\nassert stars(2) == '**'";
