//! The right items, from the wrong end.

use crate::findings::values::{items, kind_of};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 62,
    advice: "The items are right and their order is backwards. Look at which way they are sorted, compared or added.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (actual, expected) = (seen.run.actual()?, seen.run.expected()?);
    let mut backwards =
        items(&actual).filter(|all| all.len() > 1 && kind_of(&actual) == kind_of(&expected))?;
    backwards.reverse();
    (Some(backwards) == items(&expected)).then_some(())?;
    let text = format!(
        "Line {} gives {}, which is the expected {} backwards.",
        seen.line(),
        seen.show(&actual),
        seen.show(&expected)
    );
    let value = seen.node.of(Kind::Return).and_then(|statement| statement.child(0));
    Some(seen.finding(text).fix(value.map(|value| value.replace(format!("{}[::-1]", value.atom())))))
}

pub const EXAMPLE: &str =
    "def best_first(xs):\n    return sorted(xs)\nassert best_first([1, 3, 2]) == [3, 2, 1]";
pub const NEAR_MISS: &str = "def best_first(xs):\n    return xs\nassert best_first([1, 3, 2]) == [3, 2, 1]";
