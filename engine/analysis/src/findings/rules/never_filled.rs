//! A result that is returned as empty as it was made.

use crate::findings::values::is_plain_start;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 58,
    advice: "Check which variable the loop adds to, and which one is returned.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let name = seen.node.of(Kind::Return)?.child(0)?.of(Kind::Name)?;
    let (start, function) = (seen.origin(name)?, seen.node.scope());
    let empty = start
        .node
        .assignment()?
        .1
        .literal()
        .filter(|value| is_plain_start(value) && Some(value) == seen.run.actual().as_ref())?;
    let uses = function.all().filter(|other| {
        other.name() == name.name()
            && (other.is_target() || other.parent().is(Kind::Attribute) || other.parent().is_target())
    });
    let text = format!(
        "Line {} returns {}, which is still the {} of line {}, since no line ever adds to it.",
        seen.line(),
        seen.code(name),
        seen.show(&empty),
        start.line()
    );
    (uses.count() == 1).then(|| seen.finding(text))
}

pub const EXAMPLE: &str = "def copy(xs):\n    out, other = [], []\n    kept = []\n    for x in xs:\n        other.append(x)\n    return kept\nassert copy([1]) == [1]";
pub const NEAR_MISS: &str = "def copy(xs):\n    kept = []\n    for x in xs[1:]:\n        kept.append(x)\n    return kept\nassert copy([1]) == [1]";
