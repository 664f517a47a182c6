//! `is` between two values that are equal, and not one object.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Compare]),
    needs: Needs::NoPass,
    weight: 90,
    advice: "Ask whether the two values are equal, and not whether they are the very same object.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((left, right), operator) = (seen.node.pair()?, seen.node.label());
    let value = seen
        .value(left)
        .filter(|value| operator.starts_with("is") && Some(value) == seen.value(right).as_ref())?;
    let are_two = match (seen.object(left), seen.object(right)) {
        (Some(one), other) => Some(one) != other && value != Literal::Tuple(Vec::new()),
        _ => seen.node.statement().condition() == Some(seen.node) && seen.outcome() == Some(operator != "is"),
    };
    let is_constant = matches!(value, Literal::None | Literal::Bool(_));
    let text = format!(
        "On line {}, {} and {} are both {}, but `is` asks whether they are one object, which they need not be.",
        seen.line(),
        seen.code(left),
        seen.code(right),
        seen.show(&value)
    );
    let fix = left.replace_operator(operator, if operator == "is" { "==" } else { "!=" });
    (!is_constant).then(|| {
        seen.finding(text).fix(fix).needs_if(!are_two || seen.node.parent().callee().is_some(), Needs::Proof)
    })
}

pub const EXAMPLE: &str = "xs = [1]\nif xs is [1]:\n    print('same')";
pub const NEAR_MISS: &str = "xs = ys = [1]\nif xs is ys:\n    print('same')";
