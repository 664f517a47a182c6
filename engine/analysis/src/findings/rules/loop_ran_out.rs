//! A loop's last value, taken for an answer although the loop found nothing.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Exit,
    needs: Needs::Failure,
    weight: 71,
    advice: "Decide what the answer is when the loop finds nothing, and tell that case apart from finding the last item.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let name = seen.node.of(Kind::Return)?.child(0)?;
    let looping = seen
        .origin(name)
        .filter(|origin| origin.node.is(Kind::For) && !origin.node.contains(seen.node))?
        .node;
    let ran_out = seen.runs_of(looping).next_back()?.outcome() == Some(false)
        && looping.all_of(Kind::Break).next().is_some();
    let last = seen.value(name).filter(|last| ran_out && Some(last) == seen.run.actual().as_ref())?;
    let text = format!(
        "The loop on line {} ran out without its `break`, so line {} returns {} as the last pass left it, {}{}.",
        looping.line(),
        seen.line(),
        seen.code(name),
        seen.show(&last),
        seen.in_place_of()
    );
    Some(
        seen.finding(text).fix(
            seen.ways_to_say_expected()
                .into_iter()
                .filter_map(|value| looping.insert_after(&format!("else:\n\treturn {value}"))),
        ),
    )
}

pub const EXAMPLE: &str = "def place(x, xs):\n    for i in range(len(xs)):\n        if x <= xs[i]:\n            break\n    return i\nassert place(9, [1, 2]) == 2";
pub const NEAR_MISS: &str = "def place(x, xs):\n    for i in range(len(xs)):\n        if x >= xs[i]:\n            break\n    return i\nassert place(9, [1, 2]) == 2";
