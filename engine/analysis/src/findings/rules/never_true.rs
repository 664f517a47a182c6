//! A condition in a loop that no test makes true, over the only line that builds the answer.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::If]),
    needs: Needs::Failure,
    weight: 68,
    advice: "Check what this condition compares. With these values it cannot come true.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (condition, work) = (seen.node.condition()?, seen.node.body().child(0)?);
    let built =
        work.assignment().map(|(target, _)| target).or(work.child(0)?.method().map(|(owner, _)| owner))?;
    let passes = seen.runs_of(seen.node).count();
    let stays = seen.value(built).filter(|value| Some(value) == seen.run.actual().as_ref())?;
    (passes > 1 && !seen.run.is_covered(work)).then_some(())?;
    let text = format!(
        "{} on line {} is False each of the {passes} times that it is tested, so line {} never runs and {} stays {}.",
        seen.code(condition),
        seen.line(),
        work.line(),
        seen.code(built),
        seen.show(&stays)
    );
    Some(seen.at(condition).finding(text).fix(condition.negate()))
}

pub const EXAMPLE: &str = "def unique(xs):\n    out = []\n    for x in xs:\n        if x not in xs:\n            out.append(x)\n    return out\nassert unique([1, 1]) == [1]";
pub const NEAR_MISS: &str = "def unique(xs):\n    out = []\n    for x in xs:\n        if x in xs:\n            out.append(x)\n    return out\nassert unique([1, 1]) == [1]";
