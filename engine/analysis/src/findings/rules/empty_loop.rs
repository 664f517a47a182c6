//! An answer that comes from a loop which had nothing to go through.

use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Exit,
    needs: Needs::Failure,
    weight: 84,
    advice: "Decide what the answer is when there are no items. Nothing inside the loop runs then.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (name, looping) = (seen.empty_parameter()?, seen.idle_loop()?);
    let answer =
        seen.read(seen.returned(), seen.step).filter(|answer| Some(answer) == seen.run.actual().as_ref())?;
    let text = format!(
        "`{name}` is empty in {}, so the loop on line {} never runs, and it gives {}{}.",
        seen.call_text(),
        looping.line(),
        seen.show(&answer),
        seen.in_place_of()
    );
    Some(looping.finding(text).fix(seen.guards_for(name)))
}

pub const EXAMPLE: &str =
    "def last(xs):\n    for x in xs:\n        if x == xs[-1]:\n            return x\nassert last([]) == 0";
pub const NEAR_MISS: &str =
    "def last(xs):\n    for x in xs:\n        if x == xs[0]:\n            return x\nassert last([1, 2]) == 2";
