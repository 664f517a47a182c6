//! A set or a sort that loses the order which the answer should keep.

use crate::findings::values::{is_same_items, items};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Call]),
    needs: Needs::Failure,
    weight: 77,
    advice: "The answer has to keep the items in the order in which they came. Use a way that does not rearrange them.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (actual, expected) = (seen.run.actual()?, seen.run.expected()?);
    let sorted = seen
        .node
        .method()
        .filter(|(_, name)| *name == "sort")
        .map(|(owner, _)| owner)
        .or(seen.node.argument_of("sorted"));
    let source = seen.node.argument_of("set").or(sorted)?;
    let mut given = items(&seen.value(source)?)?.into_iter();
    let keeps_order = items(&expected)?.iter().all(|wanted| given.any(|item| item == *wanted));
    (keeps_order && is_same_items(&actual, &expected) && items(&actual) != items(&expected)).then_some(())?;
    let (how, why) =
        if sorted.is_some() { ("sorts", "") } else { ("makes a set of", ", and a set keeps no order") };
    let text = format!(
        "Line {} {how} {}{why}, so the answer comes as {} and not {}.",
        seen.line(),
        seen.with_value(source)?,
        seen.show(&actual),
        seen.show(&expected)
    );
    let fix = seen
        .node
        .argument_of("set")
        .map(|source| seen.node.replace(format!("dict.fromkeys({})", source.text())));
    Some(seen.finding(text).fix(fix))
}

pub const EXAMPLE: &str = "def unique(xs):\n    return list(set(xs))\nassert unique([3, 1, 3]) == [3, 1]";
pub const NEAR_MISS: &str =
    "def unique(xs):\n    return list(set(xs))[1:]\nassert unique([1, 3, 3]) == [1, 3]";
