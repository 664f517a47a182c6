//! A change to a string or a tuple.

use blockwise_project::literal::Literal;

use crate::findings::values::kind_of;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 88,
    advice: "Strings and tuples cannot be changed. Build a new one, or work on a list.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let owner =
        seen.node.all().find(|part| matches!(part.kind(), Kind::Attribute | Kind::Subscript))?.child(0)?;
    let is_change = seen.run.raised("TypeError", "does not support item")
        || ["append", "insert", "remove", "pop", "sort", "reverse", "extend"]
            .iter()
            .any(|method| seen.run.raised("AttributeError", &format!("'{method}'")));
    let value = seen
        .value(owner)
        .filter(|value| is_change && matches!(value, Literal::Text(_) | Literal::Tuple(_)))?;
    let text = format!(
        "Line {} tries to change {}, but that is {}, which cannot be changed.",
        seen.line(),
        seen.with_value(owner)?,
        kind_of(&value)
    );
    Some(
        seen.finding(text).fix(
            owner.name().and_then(|name| seen.node.scope().insert_first(&format!("{name} = list({name})"))),
        ),
    )
}

pub const EXAMPLE: &str = "word = 'cat'\nword[0] = 'b'";
pub const NEAR_MISS: &str = "word = ['c']\nword[1] = 'b'";
