//! `remove` or `index`, for an item that the list does not have.

use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 78,
    advice: "Follow this value back to where it was set. It has to be one of the items, or be checked first.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (list, method) = seen.node.method().filter(|_| seen.run.raised("ValueError", "not in"))?;
    let item = seen.node.child(1).filter(|_| ["remove", "index"].contains(&method))?;
    let text = format!(
        "Line {} looks for {} in {}, which does not have it.",
        seen.line(),
        seen.with_value(item)?,
        seen.with_value(list)?
    );
    Some(seen.finding(text))
}

pub const EXAMPLE: &str = "xs = [(1, 2)]\nlow = xs[0][1]\nxs.remove(low)";
pub const NEAR_MISS: &str = "xs = [1]\nxs.pop(3)";
