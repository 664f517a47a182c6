//! A position that a collection does not have.

use blockwise_project::text::count;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 75,
    advice: "Keep the position below the length. Check where the loop stops, and what is added to the index.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, index) =
        seen.node.of(Kind::Subscript)?.pair().filter(|_| seen.run.raised("IndexError", ""))?;
    let length = seen.length(owner).filter(|&length| length > 0)?;
    let text = format!(
        "{} on line {} asks for position {}, but {} has {}, so its last position is {}.",
        seen.code(seen.node),
        seen.line(),
        seen.value(index)?,
        seen.code(owner),
        count(length, "item"),
        length - 1
    );
    let shorter = seen.node.loops().filter_map(|looping| match looping.condition() {
        Some(condition) => condition.child(0)?.replace_operator("<=", "<"),
        None => looping
            .child(1)
            .filter(|over| over.callee() == Some("range"))
            .and_then(|range| range.child(2).or(range.child(1)))
            .map(|end| end.offset("-")),
    });
    Some(seen.finding(text).fix(shorter).fix([index.offset("-")]))
}

pub const EXAMPLE: &str = "xs = [4, 5]\nfor i in range(len(xs) + 1):\n    print(xs[i])";
pub const NEAR_MISS: &str = "xs = {0: 4}\nprint(xs[1])";
