//! A method that is named, and not called.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Attribute]),
    needs: Needs::Nothing,
    weight: 91,
    advice: "Naming a method does not run it. It needs to be called.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, parent) = (seen.node.child(0)?, seen.node.parent());
    let is_pointless = match parent.kind() {
        Kind::Assign => {
            parent.assignment().is_some_and(|(target, _)| target.is_like(owner)) || seen.run.fails()
        }
        Kind::Expression
        | Kind::If
        | Kind::Elif
        | Kind::While
        | Kind::Compare
        | Kind::Logic
        | Kind::Unary
        | Kind::For
        | Kind::Return => true,
        _ => false,
    };
    let is_method = METHODS.split(' ').any(|name| name == seen.node.label()) && !seen.node.is_target();
    let value = seen.value(owner).filter(|_| is_pointless && is_method)?;
    let text = format!(
        "Line {} names {} without `()`, so it is never run on {}.",
        seen.line(),
        seen.code(seen.node),
        seen.show(&value)
    );
    Some(seen.finding(text).fix([seen.node.replace(format!("{}()", seen.node.text()))]))
}

const METHODS: &str = "pop sort reverse copy clear upper lower strip split title isdigit isalpha isupper islower isspace keys values items";

pub const EXAMPLE: &str = "xs = [2, 1]\nxs.sort\nprint(xs)";
pub const NEAR_MISS: &str = "xs = ['b', 'A']\nprint(sorted(xs, key=str.lower))";
