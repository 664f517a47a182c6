//! `x == 1 or 2`, where the second value is compared with nothing.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Edit, Kind};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Logic]),
    needs: Needs::Nothing,
    weight: 92,
    advice: "Each part of the condition has to be a whole comparison of its own.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (compare, bare) = (
        seen.node.child(0)?.of(Kind::Compare)?,
        seen.node.children().find(|operand| operand.literal().is_some() && !operand.is(Kind::Constant))?,
    );
    let ((subject, first), operator) = (compare.pair()?, compare.label());
    (seen.at(bare).is_reached()
        && seen.node.children().all(|operand| operand == compare || operand.literal().is_some()))
    .then_some(())?;
    let (word, is_true) = (seen.node.label(), seen.truth(bare)?);
    let is_sought = operator.ends_with("in") && subject.literal().is_none() && !first.is(Kind::Text);
    let is_equal = seen.value(subject)? == bare.literal()?;
    // It made a difference only if comparing would have come out otherwise.
    (!is_sought && is_true != (is_equal == (operator == "==")) || !["==", "!="].contains(&operator))
        .then_some(())?;
    let text = format!(
        "On line {}, {} after `{word}` is not compared with {}: by itself it always counts as {}.",
        seen.line(),
        seen.code(bare),
        seen.with_value(subject)?,
        if is_true { "True" } else { "False" }
    );
    let bare = seen
        .node
        .children()
        .skip(1)
        .map(|bare| bare.replace(format!("{} {operator} {}", subject.text(), bare.text())));
    Some(seen.finding(text).fix(Edit::all(bare)))
}

pub const EXAMPLE: &str = "x = 3\nif x == 1 or 2:\n    print('small')";
pub const NEAR_MISS: &str = "x = 3\nif x == 1 or x == 2:\n    print('small')";
