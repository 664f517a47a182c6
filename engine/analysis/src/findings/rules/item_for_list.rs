//! One item, where only a collection of items will do.

use crate::findings::values::{is_sequence, kind_of};
use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 93,
    advice: "Only a list can be joined to a list. Add the item as an item.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    seen.run.raised("TypeError", "").then_some(())?;
    let extended = seen
        .node
        .method()
        .filter(|(_, name)| *name == "extend")
        .map(|(owner, _)| owner)
        .zip(seen.node.child(1));
    let joined = seen.node.pair().filter(|_| ["+", "+="].contains(&seen.node.label()));
    let (left, right) = extended.or(joined)?;
    let holds_sequence = |side| seen.value(side).as_ref().is_some_and(is_sequence);
    let (list, item) = if holds_sequence(left) { (left, right) } else { (right, left) };
    let value = seen.value(item).filter(|value| {
        holds_sequence(list) && Some(kind_of(value)) != seen.value(list).as_ref().map(kind_of)
    })?;
    let text = format!(
        "Line {} joins {}, {}, to {}, and only {} can be joined to that.",
        seen.line(),
        seen.with_value(item)?,
        kind_of(&value),
        seen.with_value(list)?,
        kind_of(&seen.value(list)?)
    );
    let fixes =
        [format!("[{}]", item.text()), format!("({},)", item.text()), format!("list({})", item.text())];
    Some(seen.finding(text).fix(fixes.map(|fix| item.replace(fix))))
}

pub const EXAMPLE: &str = "xs = []\nxs += 1";
pub const NEAR_MISS: &str = "xs = 1\nxs += None";
