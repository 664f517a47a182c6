//! A comparison that sends two equal values the wrong way.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Compare]),
    needs: Needs::Proof,
    weight: 82,
    advice: "Decide what should happen when the two values are equal, and make the comparison say so.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    seen.is_reached().then_some(())?;
    seen.node.children().zip(seen.node.label().split(',')).find_map(|(left, operator)| {
        let (right, is_strict) = (left.next()?, operator.len() == 1);
        seen.value(left)
            .filter(|value| operator.starts_with(['<', '>']) && Some(value) == seen.value(right).as_ref())?;
        let (verdict, other) =
            if is_strict { ("False", format!("{operator}=")) } else { ("True", operator[..1].to_owned()) };
        let gives_none =
            seen.run.actual() == Some(Literal::None) && seen.node.statement().condition().is_some();
        let end = if gives_none { ", so no branch returns an answer" } else { "" };
        let text = format!(
            "On line {}, {} is exactly {}, and `{operator}` is {verdict} for equal values{end}.",
            seen.line(),
            seen.code(left),
            seen.with_value(right)?
        );
        Some(seen.finding(text).fix(left.replace_operator(operator, &other)))
    })
}

pub const EXAMPLE: &str = "def is_adult(age):\n    return age > 18\nassert is_adult(18)";
pub const NEAR_MISS: &str = "def price(age):\n    return 5 if age >= 18 else 2\nassert price(18) == 7";
