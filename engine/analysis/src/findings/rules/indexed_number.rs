//! Square brackets after a number.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 76,
    advice: "This is one number, and not the collection that it came from. Check what is stored in it.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, _) = seen
        .node
        .of(Kind::Subscript)
        .filter(|_| seen.run.raised("TypeError", "not subscriptable"))?
        .pair()?;
    number(&seen.value(owner)?)?;
    let origin = seen.origin(owner).map(Seen::line).filter(|&line| line != seen.line());
    let since = origin.map(|line| format!(" since line {line}")).unwrap_or_default();
    Some(seen.finding(format!(
        "Line {} asks for an item of {}, which is a number{since}.",
        seen.line(),
        seen.with_value(owner)?
    )))
}

pub const EXAMPLE: &str = "best = (1, 2)\nbest = best[1]\nprint(best[1])";
pub const NEAR_MISS: &str = "best = None\nprint(best[1])";
