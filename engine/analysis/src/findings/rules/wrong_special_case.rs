//! A branch that returns a constant of its own, which is not the answer.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Proof,
    weight: 69,
    advice: "The case is recognised, and its answer is wrong. Work out what the function should give for it.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let value = seen.node.of(Kind::Return)?.child(0)?;
    let (constant, branch) = (value.literal()?, seen.node.parent().parent());
    let text = format!(
        "Since {} holds in {}, line {} returns {}{}.",
        seen.code(branch.condition()?),
        seen.call_text(),
        seen.line(),
        seen.show(&constant),
        seen.in_place_of()
    );
    Some(seen.finding(text).fix(seen.ways_to_say_expected().into_iter().map(|answer| value.replace(answer))))
}

pub const EXAMPLE: &str =
    "def size(xs):\n    if not xs:\n        return None\n    return len(xs)\nassert size([]) == 0";
pub const NEAR_MISS: &str = "def size(xs):\n    if xs:\n        return 0\n    return len(xs)\nassert size([4, 4]) == 2\nassert size([4]) == 0";
