//! A count or a total that is out by what it started with.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign]),
    needs: Needs::Proof,
    weight: 65,
    advice: "Check the starting value: what should this variable be before anything has been counted?",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (target, value) = seen.node.assignment()?;
    let (name, start) = (target.name()?, value.literal().filter(|start| number(start).is_some())?);
    let looping = seen.node.parent().children().find(|later| {
        seen.node.precedes(*later) && later.kind().is_loop() && later.bindings(name).next().is_some()
    })?;
    let text = format!(
        "The loop on line {} builds on the {} that line {} starts `{name}` with{}.",
        looping.line(),
        seen.show(&start),
        seen.line(),
        seen.ending_clause()
    );
    Some(seen.finding(text).fix([value.offset("-"), value.offset("+"), value.replace("0")]))
}

pub const EXAMPLE: &str =
    "def size(xs):\n    n = 1\n    for x in xs:\n        n += 1\n    return n\nassert size([4, 4]) == 2";
pub const NEAR_MISS: &str =
    "def size(xs):\n    n = 0\n    for x in xs:\n        n += x\n    return n\nassert size([4, 4]) == 2";
