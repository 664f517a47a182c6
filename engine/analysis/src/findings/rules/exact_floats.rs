//! Two floats that differ only by rounding, compared exactly.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Compare]),
    needs: Needs::NoPass,
    weight: 90,
    advice: "Floats are rounded at each step. Ask whether the two are close enough, and not whether they are equal.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((left, right), operator) = (seen.node.pair()?, seen.node.label());
    let (one, other) = (number(&seen.value(left)?)?, number(&seen.value(right)?)?);
    let is_near = one != other
        && (one - other).abs() < 1e-9 * one.abs().max(1.0)
        && (one.fract() != 0.0 || other.fract() != 0.0);
    (is_near && ["==", "!="].contains(&operator) && seen.is_reached()).then_some(())?;
    let text = format!(
        "Line {} compares {} exactly with {}, and rounding has made them differ.",
        seen.line(),
        seen.with_value(left)?,
        seen.with_value(right)?
    );
    let gap = format!(
        "abs({} - {}) {} 1e-9",
        left.text(),
        right.beside(Kind::Binary, "*"),
        if operator == "==" { "<" } else { ">" }
    );
    Some(seen.finding(text).fix([seen.node.replace(gap)]))
}

pub const EXAMPLE: &str = "t = 0.1 + 0.2\nprint(t == 0.3)";
pub const NEAR_MISS: &str = "t = 0.25 + 0.25\nprint(t == 0.3)";
