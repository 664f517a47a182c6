//! An index that moves on although the next item has just moved into its place.

use crate::findings::values::{items, number};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Update, Kind::Assign]),
    needs: Needs::Proof,
    weight: 80,
    advice: "After a removal the next item is already at this position. Move on only when nothing was removed.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((index, _), looping) = (seen.node.assignment()?, seen.node.loops().next()?);
    let list = looping
        .condition()
        .filter(|condition| index.name().is_some_and(|name| condition.reads(name)))?
        .all()
        .find_map(|part| part.argument_of("len"))?;
    let pass = seen.runs_of(looping).rfind(|pass| pass.step < seen.step)?;
    let branch = seen.node.previous()?.of(Kind::If).filter(|_| seen.length(list) < pass.length(list))?;
    let skipped = items(&seen.value(list)?)?.get(number(&seen.value(index)?)? as usize)?.clone();
    let text = format!(
        "Line {} moves {} on just after an item was taken out of {}, so {}, which slid into its place, is passed over.",
        seen.line(),
        seen.code(index),
        seen.code(list),
        seen.show(&skipped)
    );
    Some(seen.finding(text).fix(seen.node.put_under("else:").filter(|_| branch.child(2).is_none())))
}

pub const EXAMPLE: &str = "def clean(xs):\n    i = 0\n    while i < len(xs):\n        if xs[i] < 0:\n            xs.pop(i)\n        i += 1\n    return xs\nassert clean([-1, -2]) == []";
pub const NEAR_MISS: &str = "def clean(xs):\n    i = 0\n    while i < len(xs):\n        if xs[i] < 0:\n            xs[i] = 0\n        i += 1\n    return xs\nassert clean([-1, -2]) == []";
