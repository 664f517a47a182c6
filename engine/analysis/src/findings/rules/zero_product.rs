//! A product that starts at 0.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Update, Kind::Assign]),
    needs: Needs::NoPass,
    weight: 90,
    advice: "Think about which starting value leaves a product unchanged.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((target, value), looping) = (seen.node.assignment()?, seen.node.loops().next()?);
    let multiplies = seen.node.label() == "*="
        || (value.is(Kind::Binary)
            && value.label() == "*"
            && value.children().any(|factor| factor.is_like(target)));
    (multiplies
        && number(&seen.value(target)?) == Some(0.0)
        && looping.bindings(target.name()?).count() == 1)
        .then_some(())?;
    let start = seen.origin(target).filter(|start| !looping.contains(start.node))?;
    let zero = start.node.assignment()?.1.of(Kind::Number)?;
    let text = format!(
        "Line {} starts {} at 0, and line {} only multiplies it, so it stays 0.",
        start.line(),
        seen.code(target),
        seen.line()
    );
    Some(start.finding(text).fix([zero.replace("1")]))
}

pub const EXAMPLE: &str = "p = 0\nfor x in [2, 3]:\n    p *= x\nprint(p)";
pub const NEAR_MISS: &str = "p = 0\nfor x in [2, 3]:\n    p *= 10\n    p += x\nprint(p)";
