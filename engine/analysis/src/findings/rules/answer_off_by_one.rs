//! A returned number that is one out, in every test that it fails.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Proof,
    weight: 63,
    advice: "The answer is out by one. Check whether this value counts from 0 or from 1, and what is added to it.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let value = seen.node.of(Kind::Return)?.child(0)?;
    let (actual, expected) = (number(&seen.run.actual()?)?, number(&seen.run.expected()?)?);
    let (word, operator) = if actual < expected { ("less", "+") } else { ("more", "-") };
    let text = format!(
        "Line {} returns {}, which is {actual} here, one {word} than the expected {expected}.",
        seen.line(),
        seen.code(value)
    );
    ((actual - expected).abs() == 1.0 && value.literal().is_none())
        .then(|| seen.finding(text).fix([value.offset(operator)]))
}

pub const EXAMPLE: &str = "def last_position(xs):\n    return len(xs)\nassert last_position([4, 5]) == 1";
pub const NEAR_MISS: &str =
    "def size(xs):\n    return xs[0]\nassert size([3, 5]) == 2\nassert size([1]) == 1";
