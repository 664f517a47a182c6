//! A loop's variable is used after the loop, in place of what the loop picked out.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Call]),
    needs: Needs::Failure,
    weight: 72,
    advice: "After a loop its variable is just the last item. Keep the item that you want in a variable of its own.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let name = seen.node.method().and(seen.node.child(1)).filter(|name| name.is(Kind::Name))?;
    let looping = seen.origin(name)?.node.of(Kind::For).filter(|looping| !looping.contains(seen.node))?;
    let picks = looping
        .all_of(Kind::If)
        .flat_map(Node::all)
        .filter_map(Node::assignment)
        .find(|(_, value)| value.reads(name.label()))?
        .0;
    let is_unused = looping.all_of(Kind::Break).next().is_none()
        && !looping.parent().all().any(|node| {
            looping.precedes(node)
                && !looping.contains(node)
                && !node.is_target()
                && node.name() == picks.name()
        });
    let text = format!(
        "Line {} uses {}, which is only the last item of the loop on line {}, and not what it kept in {}.",
        seen.line(),
        seen.with_value(name)?,
        looping.line(),
        seen.code(picks)
    );
    (is_unused && picks.name().is_some()).then(|| seen.finding(text).fix([name.replace(picks.text())]))
}

pub const EXAMPLE: &str = "def top(xs):\n    best, out = xs[0], []\n    for x in xs:\n        if x > best:\n            best = x\n    out.append(x)\n    return out\nassert top([1, 3, 2]) == [3]";
pub const NEAR_MISS: &str = "def ends(xs):\n    best, out = xs[0], []\n    for x in xs:\n        if x > best:\n            best = x\n    out.append(x)\n    return out + [best]\nassert ends([1, 3, 2]) == [3, 2]";
