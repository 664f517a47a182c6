//! A loop over the positions that a list had before it shrank.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 99,
    advice: "A range is worked out once, before the loop. Do not shorten the list under it, or build a new list.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, _) = seen.node.of(Kind::Subscript)?.pair().filter(|_| seen.run.raised("IndexError", ""))?;
    let now = seen.length(owner)?;
    let (looping, then) = seen.node.loops().find_map(|looping| {
        let is_fixed = looping.condition().is_none_or(|condition| !condition.reads("len"));
        Some((looping, seen.passes(looping).first()?.length(owner).filter(|&then| then > now && is_fixed)?))
    })?;
    let text = format!(
        "The loop on line {} counts on the {then} items that {} had at its start, but only {now} are left when line {} asks for {}.",
        looping.line(),
        seen.code(owner),
        seen.line(),
        seen.code(seen.node)
    );
    Some(seen.finding(text))
}

pub const EXAMPLE: &str = "xs = [1, 2, 3]\nfor i in range(len(xs)):\n    if xs[i] < 3:\n        xs.pop(i)";
pub const NEAR_MISS: &str = "xs = [1, 2, 3]\nfor i in range(len(xs)):\n    print(xs[i + 1])";
