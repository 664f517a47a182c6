//! Two values that are swapped without keeping the first.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign]),
    needs: Needs::NoPass,
    weight: 93,
    advice: "The first value is gone by the time that it is needed. Keep it somewhere, or swap both at once.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((one, other), next) = (seen.node.assignment()?, seen.node.next()?.of(Kind::Assign)?);
    next.assignment().filter(|(target, value)| target.is_like(other) && value.is_like(one))?;
    let (lost, kept) = (seen.value(one)?, seen.value(other)?);
    let text = format!(
        "Line {} overwrites {} before line {} can read it, so both end up as {}.",
        seen.line(),
        seen.with_value(one)?,
        next.line(),
        seen.show(&kept)
    );
    let fix =
        seen.node.replace(format!("{0}, {1} = {1}, {0}", one.text(), other.text())).and(&next.delete()?);
    (lost != kept).then(|| seen.finding(text).fix(fix))
}

pub const EXAMPLE: &str = "a, b = 1, 2\na = b\nb = a";
pub const NEAR_MISS: &str = "a, b = 1, 2\nt = a\na = b\nb = t";
