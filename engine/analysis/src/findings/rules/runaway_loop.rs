//! A `while` whose condition comes no nearer to being false.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 80,
    advice: "Check that each pass brings the condition nearer to being false, and that it cannot step over the end.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let looping = seen
        .node
        .of(Kind::While)
        .into_iter()
        .chain(seen.node.loops())
        .find(|looping| looping.is(Kind::While) && seen.run.is_endless())?;
    let (condition, passes) = (looping.condition()?, seen.passes(looping));
    let (left, right) = condition.of(Kind::Compare)?.pair()?;
    let (first, last) = (passes.first()?, passes.get(100..)?.last()?);
    let gap = |pass: &Seen<'_>| Some((number(&pass.value(left)?)? - number(&pass.value(right)?)?).abs());
    (gap(last)? >= gap(first)?).then_some(())?;
    let moving = [left, right].into_iter().find(|side| first.value(*side) != last.value(*side));
    let course = match moving {
        Some(side) => format!(
            "{} goes {} and on, away from the end",
            seen.code(side),
            Vec::from_iter(passes.iter().take(4).filter_map(|pass| Some(pass.show(&pass.value(side)?))))
                .join(", ")
        ),
        None => format!(
            "nothing in it changes {}",
            first.with_value(if left.literal().is_some() { right } else { left })?
        ),
    };
    let text = format!("{} on line {} stays True, since {course}.", seen.code(condition), looping.line());
    Some(first.finding(text).fix(first.ways_to_advance()))
}

pub const EXAMPLE: &str = "n = 5\nwhile n != 0:\n    n -= 2";
pub const NEAR_MISS: &str = "n = 10 ** 9\nwhile n != 0:\n    n -= 2";
