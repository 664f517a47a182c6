//! Digits from `input()` that are used as a number.

use blockwise_project::literal::Literal;

use crate::findings::values::{items, number};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Edit, Kind};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Compare, Kind::Binary, Kind::Update]),
    needs: Needs::NoPass,
    weight: 92,
    advice: "What is typed arrives as a string. Turn it into a number before it is compared or calculated with.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (left, right) = seen.node.pair().filter(|_| seen.is_reached() && seen.node.label() != "%")?;
    let digits = |side| match seen.value(side)? {
        Literal::Text(text) if side.literal().is_none() => {
            Literal::parse(&text).filter(|value| number(value).is_some())
        }
        _ => None,
    };
    let (side, other) = if digits(left).is_some() { (left, right) } else { (right, left) };
    let convert = if matches!(digits(side)?, Literal::Int(_)) { "int" } else { "float" };
    let typed = |side| {
        seen.origin(side)
            .and_then(|origin| origin.node.assignment())
            .map(|(_, value)| value)
            .filter(|value| value.reads("input"))
    };
    let (operator, against) = (seen.node.label(), seen.value(other)?);
    let is_mixed = match operator.ends_with("in") {
        true => {
            side == left
                && items(&against)?.contains(&digits(side)?)
                && !items(&against)?.contains(&seen.value(side)?)
        }
        false => number(&against).is_some(),
    };
    let are_both_typed = typed(side).and(typed(other)).and(digits(other)).is_some()
        && !["==", "!=", "in", "not in"].contains(&operator);
    (are_both_typed || (is_mixed && (typed(side).is_some() || operator != "*"))).then_some(())?;
    let source =
        typed(side).map(|call| format!(" from `input()` on line {}", call.line())).unwrap_or_default();
    let verb = if seen.node.is(Kind::Compare) { "compares" } else { "combines" };
    let (line, second) = (seen.line(), seen.with_value(other)?);
    let effect = match seen.value(seen.node).filter(|_| operator == "+") {
        Some(joined) => {
            format!("so `+` on line {line} joins it to {second}, as {}, and does not add", seen.show(&joined))
        }
        None => format!("and line {line} {verb} it with {second} as if it were a number"),
    };
    let text =
        format!("{} is the string {}{source}, {effect}.", seen.code(side), seen.show(&seen.value(side)?));
    let sides = [side, other].into_iter().filter(|side| digits(*side).is_some());
    let fix = Edit::all(
        sides
            .map(|side| typed(side).unwrap_or(side))
            .map(|text| text.replace(format!("{convert}({})", text.text()))),
    );
    // Data of mixed kinds is compared like this on purpose.
    let is_from_data = seen.origin(side).is_some_and(|origin| origin.node.is(Kind::For));
    Some(seen.finding(text).fix(fix).needs_if(is_from_data, Needs::Failure))
}

pub const EXAMPLE: &str = "input = lambda: '7'\nguess = input()\nprint(guess == 7)";
pub const NEAR_MISS: &str = "input = lambda: '7'\nguess = input()\nprint(guess == '7')";
