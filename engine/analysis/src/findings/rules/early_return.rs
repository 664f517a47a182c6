//! A loop that cannot come to a second pass.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Return, Kind::Break]),
    needs: Needs::NoPass,
    weight: 90,
    advice: "Let the loop go through all its items before it decides. Check how far this line is indented.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let looping = seen.node.loops().next()?;
    let body = looping.body();
    let is_last = body.all().rfind(|node| node.is(seen.node.kind())) == Some(seen.node);
    let goes_on =
        body.all_of(Kind::Continue).any(|node| node.previous().is_none_or(|before| !before.always_leaves()));
    (is_last && body.always_leaves() && !goes_on).then_some(())?;
    let over = looping.child(1).filter(|_| looping.is(Kind::For));
    let collection = over.and_then(|over| {
        over.all()
            .filter(|part| part.kind().is_expression())
            .find_map(|part| Some((part, seen.length(part)?)))
    });
    let missed = match collection {
        Some((_, ..2)) => return None,
        Some((part, _)) => format!("the rest of {} is never looked at", seen.with_value(part)?),
        None => "there is never a second".to_owned(),
    };
    let verb = if seen.node.is(Kind::Return) { "returns" } else { "leaves" };
    let text = format!(
        "Line {} {verb} on the first pass of the loop on line {}, so {missed}.",
        seen.line(),
        looping.line()
    );
    // This is how one takes any item of a set.
    let takes_first = body.child(0) == Some(seen.node)
        && seen.node.child(0).zip(looping.child(0)).is_some_and(|(given, item)| given.is_like(item));
    let fixes = [seen.node.move_after(looping), seen.node.delete()];
    Some(seen.finding(text).fix(fixes.into_iter().flatten()).needs_if(takes_first, Needs::Failure))
}

pub const EXAMPLE: &str = "def has(xs, wanted):\n    for x in xs:\n        if x == wanted:\n            return True\n        else:\n            return False\nassert has([1, 2], 2)";
pub const NEAR_MISS: &str = "def has(xs, wanted):\n    for x in xs:\n        if x != wanted:\n            return False\n    return True\nassert has([1, 2], 2)";
