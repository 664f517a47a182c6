//! Work that stands directly under a statement which leaves.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Return, Kind::Break, Kind::Continue]),
    needs: Needs::NoPass,
    weight: 72,
    advice: "Nothing under this line in the same block can run. Change their order, or the indentation.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let dead = seen.node.next().filter(|next| {
        matches!(
            next.kind(),
            Kind::Assign | Kind::Update | Kind::Expression | Kind::For | Kind::While | Kind::If
        ) && !next.is_docstring()
    })?;
    let text = format!(
        "Line {} leaves first, so {} on line {} never runs.",
        seen.line(),
        seen.code(dead),
        dead.line()
    );
    Some(seen.at(dead).finding(text).fix(dead.swap(seen.node)).fix(seen.node.delete()))
}

pub const EXAMPLE: &str = "def take(xs):\n    return len(xs)\n    xs.pop()\nprint(take([1]))";
pub const NEAR_MISS: &str = "def take(xs):\n    return len(xs)\n    pass\nprint(take([1]))";
