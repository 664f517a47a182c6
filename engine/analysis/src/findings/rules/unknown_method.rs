//! A method or a field that this kind of value does not have.

use blockwise_project::literal::Literal;

use crate::findings::values::kind_of;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 78,
    advice: "Check how this name is spelt, and whether the value is of the kind that you meant.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let is_missing = |field: &crate::tree::Node<'_>| {
        seen.run.raised("AttributeError", &format!("no attribute '{}'", field.label()))
    };
    let field = seen.node.all_of(Kind::Attribute).find(is_missing)?;
    let owner = field.child(0)?;
    let value = seen.value(owner).filter(|value| *value != Literal::None)?;
    let text = format!(
        "Line {} asks {} for `{}`, which {} does not have.",
        seen.line(),
        seen.with_value(owner)?,
        field.label(),
        kind_of(&value)
    );
    let near =
        seen.run.error()?.message.split("Did you mean: '").nth(1).and_then(|rest| rest.split('\'').next());
    Some(seen.finding(text).fix(near.map(|name| field.rename(name))))
}

pub const EXAMPLE: &str = "xs = [1]\nxs.push(2)";
pub const NEAR_MISS: &str = "xs = None\nxs.append(2)";
