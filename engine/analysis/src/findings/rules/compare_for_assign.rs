//! A comparison as a statement of its own.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Expression]),
    needs: Needs::Nothing,
    weight: 93,
    advice: "This line only asks a question. It has to store the value.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let compare = seen.node.child(0)?.of(Kind::Compare).filter(|compare| compare.label() == "==")?;
    let (target, _) = compare.pair().filter(|(target, _)| target.base().is_some())?;
    let still =
        seen.value(target).map_or("gets no value".to_owned(), |value| format!("stays {}", seen.show(&value)));
    let text = format!(
        "Line {} compares with `==` and stores nothing, so {} {still}.",
        seen.line(),
        seen.code(target)
    );
    Some(seen.finding(text).fix(target.replace_operator("==", "=")))
}

pub const EXAMPLE: &str = "n = 1\nn == 2\nprint(n)";
pub const NEAR_MISS: &str = "n = 1\nprint(n == 2)";
