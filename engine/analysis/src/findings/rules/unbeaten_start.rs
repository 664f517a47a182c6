//! A largest or smallest that starts at a number which no item beats.

use crate::findings::values::items;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::For]),
    needs: Needs::NoPass,
    weight: 80,
    advice: "Start from a value that really is among the items.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (item, over) = (seen.node.child(0)?.name()?, seen.node.child(1)?);
    let branch = seen.node.body().children().find_map(|statement| statement.of(Kind::If))?;
    let (condition, update) = (branch.condition()?, branch.body().child(0)?);
    let (best, _) = update.assignment().filter(|(best, value)| {
        best.name().is_some_and(|best| condition.reads(best)) && value.name() == Some(item)
    })?;
    let is_unbeaten =
        seen.outcome() == Some(false) && seen.length(over)? > 0 && seen.runs_of(update).next().is_none();
    let start = seen.origin(best).filter(|_| is_unbeaten && condition.label().starts_with(['<', '>']))?;
    let constant = start.node.assignment()?.1;
    let value = constant.literal().filter(|value| {
        seen.value(over).and_then(|all| items(&all)).is_some_and(|all| !all.contains(value))
    })?;
    let text = format!(
        "Line {} starts {} at {}, and no item of {} beats that, so it keeps a value that is not among them.",
        start.line(),
        seen.code(best),
        seen.show(&value),
        seen.with_value(over)?
    );
    let first = over.base().map(|_| format!("{}[0]", over.atom()));
    let extremes =
        ["float('inf')", "float('-inf')"].map(String::from).into_iter().filter(|_| over.base().is_none());
    Some(start.finding(text).fix(first.into_iter().chain(extremes).map(|new| constant.replace(new))))
}

pub const EXAMPLE: &str = "best = 0\nfor x in [-2, -3]:\n    if x > best:\n        best = x\nprint(best)";
pub const NEAR_MISS: &str = "best = 0\nfor x in [-2, 3]:\n    if x > best:\n        best = x\nprint(best)";
