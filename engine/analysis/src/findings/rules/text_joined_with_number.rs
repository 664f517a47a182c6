//! `+` between a string and a number.

use blockwise_project::literal::Literal;

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 86,
    advice: "Only a string can be joined to a string. Turn the number into one first.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (left, right) = seen
        .node
        .pair()
        .filter(|_| seen.node.label().starts_with('+') && seen.run.raised("TypeError", "str"))?;
    let (side, other) =
        if seen.value(right).as_ref().and_then(number).is_some() { (right, left) } else { (left, right) };
    number(&seen.value(side)?)?;
    let is_digits =
        matches!(seen.value(other), Some(Literal::Text(text)) if text.trim().parse::<f64>().is_ok());
    let text =
        format!("Line {} joins the number {} to a string with `+`.", seen.line(), seen.with_value(side)?);
    (!is_digits).then(|| seen.finding(text).fix([side.replace(format!("str({})", side.text()))]))
}

pub const EXAMPLE: &str = "n = 3\nprint('n is ' + n)";
pub const NEAR_MISS: &str = "n = '3'\nprint(n + 1)";
