//! Square brackets after a method, or round ones after a list.

use crate::findings::values::kind_of;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 94,
    advice: "Round brackets call a function, and square ones pick an item. Use the other kind here.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, inside) = seen.node.pair()?;
    let (text, [open, close]) = match seen.node.kind() {
        Kind::Subscript
            if seen.run.raised("TypeError", "method' object is not subscriptable")
                || seen.run.raised("TypeError", "function' object is not subscriptable") =>
        {
            (
                format!(
                    "Line {} puts square brackets after {}, which is a function and has no items.",
                    seen.line(),
                    seen.code(owner)
                ),
                ["(", ")"],
            )
        }
        Kind::Call if seen.run.raised("TypeError", "not callable") && seen.length(owner).is_some() => (
            format!(
                "Line {} calls {}, which is {} and no function.",
                seen.line(),
                seen.with_value(owner)?,
                kind_of(&seen.value(owner)?)
            ),
            ["[", "]"],
        ),
        _ => return None,
    };
    Some(seen.finding(text).fix([seen.node.replace(format!(
        "{}{open}{}{close}",
        owner.atom(),
        inside.text()
    ))]))
}

pub const EXAMPLE: &str = "xs = []\nxs.append[1]";
pub const NEAR_MISS: &str = "n = 5\nn[1]";
