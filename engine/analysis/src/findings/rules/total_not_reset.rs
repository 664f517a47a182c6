//! A value of an inner loop that is carried into its next run.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::For, Kind::While]),
    needs: Needs::Proof,
    weight: 70,
    advice: "Each pass of the outer loop needs a fresh start for this variable.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let outer = seen.node.loops().next()?;
    let first_pass = *seen.passes(outer).first()?;
    let is_start = seen.passes(seen.node).first().is_none_or(|pass| pass.step == seen.step);
    let changed = seen
        .node
        .body()
        .all_of(Kind::Name)
        .filter(|node| node.is_target() || node.parent().is(Kind::Attribute));
    changed.filter(|_| is_start).find_map(|name| {
        let (start, now) =
            (first_pass.origin(name).filter(|start| start.node.is(Kind::Assign))?, seen.value(name)?);
        (start.node.parent() == outer.parent() && first_pass.value(name)? != now).then_some(())?;
        let text = format!(
            "The loop on line {} starts again with {} still {}, since line {} sets it only once.",
            seen.line(),
            seen.code(name),
            seen.show(&now),
            start.line()
        );
        Some(seen.finding(text).fix(start.node.move_before(seen.node)))
    })
}

pub const EXAMPLE: &str = "def sums(rows):\n    out = []\n    t = 0\n    for row in rows:\n        for x in row:\n            t += x\n        out.append(t)\n    return out\nassert sums([[1], [2]]) == [1, 2]";
pub const NEAR_MISS: &str = "def total(rows):\n    t = 0\n    for row in rows:\n        for x in row:\n            t += x\n    return -t\nassert total([[1], [2]]) == 3";
