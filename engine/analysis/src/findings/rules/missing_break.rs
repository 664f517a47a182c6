//! A search that goes on after it has found, and overwrites what it found.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign]),
    needs: Needs::Proof,
    weight: 73,
    advice: "Once the answer is found, the loop should not go on looking.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((target, _), looping) = (seen.node.assignment()?, seen.node.loops().next()?);
    let earlier = seen
        .origin(target)
        .filter(|earlier| looping.body().contains(earlier.node) && earlier.node.parent() != looping.body())?;
    let (found, now) = (seen.value(target)?, seen.after(target)?);
    let text = format!(
        "Line {} sets {} to {}, but the loop goes on, and line {} replaces that with {}.",
        earlier.line(),
        seen.code(target),
        seen.show(&found),
        seen.line(),
        seen.show(&now)
    );
    (found != now)
        .then(|| seen.finding(text).fix(earlier.node.parent().last_statement().insert_after("break")))
}

pub const EXAMPLE: &str = "def first_even(xs):\n    for x in xs:\n        if x % 2 == 0:\n            found = x\n    return found\nassert first_even([2, 4]) == 2";
pub const NEAR_MISS: &str = "def last_even(xs):\n    for x in xs:\n        if x % 2 == 0:\n            found = x\n    return -found\nassert last_even([2, 4]) == 4";
