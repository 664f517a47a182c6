//! An operator between two kinds of value for which it means nothing.

use crate::findings::values::kind_of;
use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 70,
    advice: "These two values are of different kinds. Decide which of them is not what you meant.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let is_refused = ["not supported between", "unsupported operand"]
        .iter()
        .any(|words| seen.run.raised("TypeError", words));
    let (left, right) = seen
        .node
        .pair()
        .filter(|_| is_refused && seen.node.callee().is_none() && seen.node.method().is_none())?;
    let kinds = [kind_of(&seen.value(left)?), kind_of(&seen.value(right)?)];
    let text = format!(
        "On line {}, {} is {} and {} is {}, and `{}` cannot take those two.",
        seen.line(),
        seen.with_value(left)?,
        kinds[0],
        seen.with_value(right)?,
        kinds[1],
        seen.node.label()
    );
    (kinds[0] != kinds[1] && !seen.node.label().is_empty()).then(|| seen.finding(text))
}

pub const EXAMPLE: &str = "xs = [1]\nprint(len(xs - 1))";
pub const NEAR_MISS: &str = "xs = [1]\nprint(xs - [1])";
