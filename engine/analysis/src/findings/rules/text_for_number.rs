//! Digits from `input()` that are used as a number.

use blockwise_project::literal::Literal;

use crate::findings::values::number;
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
    let (left, right) = seen
        .node
        .pair()
        .filter(|_| seen.is_reached() && !seen.node.label().contains("in") && seen.node.label() != "%")?;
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
    let is_mixed = number(&seen.value(other)?).is_some();
    let are_both_typed = typed(side).and(typed(other)).and(digits(other)).is_some()
        && !["==", "!="].contains(&seen.node.label());
    (are_both_typed || (is_mixed && (typed(side).is_some() || seen.node.label() != "*"))).then_some(())?;
    let source =
        typed(side).map(|call| format!(" from `input()` on line {}", call.line())).unwrap_or_default();
    let verb = if seen.node.is(Kind::Compare) { "compares" } else { "combines" };
    let text = format!(
        "{} is the string {}{source}, and line {} {verb} it with {} as if it were a number.",
        seen.code(side),
        seen.show(&seen.value(side)?),
        seen.line(),
        seen.with_value(other)?
    );
    let sides = [side, other].into_iter().filter(|side| digits(*side).is_some());
    let fix = Edit::all(
        sides
            .map(|side| typed(side).unwrap_or(side))
            .map(|text| text.replace(format!("{convert}({})", text.text()))),
    );
    Some(seen.finding(text).fix(fix))
}

pub const EXAMPLE: &str = "input = lambda: '7'\nguess = input()\nprint(guess == 7)";
pub const NEAR_MISS: &str = "input = lambda: '7'\nguess = input()\nprint(guess == '7')";
