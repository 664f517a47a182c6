//! `remove` or `index`, which finds the first of several equal items.

use crate::findings::values::{is_same_items, items};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Call]),
    needs: Needs::Failure,
    weight: 64,
    advice: "This method always finds the first equal item. Work with positions, or build a new list.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((owner, method), (_, argument)) = (seen.node.method()?, seen.node.pair()?);
    let (all, sought) = (
        items(&seen.value(owner).filter(|_| ["remove", "index"].contains(&method))?)?,
        seen.value(argument)?,
    );
    let copies = all.iter().filter(|item| **item == sought).count();
    let (actual, expected) = (seen.run.actual()?, seen.run.expected()?);
    let is_loops_item = seen.node.loops().any(|looping| {
        looping.child(0).is_some_and(|item| item.is_like(argument))
            && seen
                .passes(looping)
                .iter()
                .filter(|pass| pass.step < seen.step && pass.after(argument).as_ref() == Some(&sought))
                .count()
                > 1
    });
    let is_reversed = seen.node.scope().all_of(Kind::Attribute).any(|call| call.label() == "reverse");
    (copies > 1
        && if method == "remove" {
            is_same_items(&actual, &expected) && !is_reversed
        } else {
            is_loops_item
        })
    .then_some(())?;
    let text = format!(
        "{} is in {} {copies} times, and `{method}` on line {} always takes the first{}.",
        seen.show(&sought),
        seen.with_value(owner)?,
        seen.line(),
        seen.ending_clause()
    );
    Some(seen.finding(text))
}

pub const EXAMPLE: &str = "def unique(xs):\n    while xs.count(3) > 1:\n        xs.remove(3)\n    return xs\nassert unique([3, 1, 2, 3]) == [3, 1, 2]";
pub const NEAR_MISS: &str =
    "def unique(xs):\n    xs.remove(1)\n    return xs\nassert unique([3, 1, 3]) == [3, 1]";
