//! An `else` after two conditions of which one always holds.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::If]),
    needs: Needs::Failure,
    weight: 76,
    advice: "This branch never runs, so its work has to be done somewhere else, such as after the loop.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (first, second) = (seen.node.condition()?, seen.node.child(2)?.condition()?);
    let never = seen
        .node
        .child(3)?
        .of(Kind::Else)?
        .body()
        .child(0)
        .filter(|work| !matches!(work.kind(), Kind::Continue | Kind::Pass))?;
    (leaning(first)? == leaning(second).map(|(less, more, is_strict)| (more, less, !is_strict))?)
        .then_some(())?;
    let text = format!(
        "Line {} can never run, since either {} or {} holds every time{}.",
        never.line(),
        seen.code(first),
        seen.code(second),
        seen.ending_clause()
    );
    Some(
        seen.at(never)
            .finding(text)
            .fix(seen.node.loops().next().and_then(|looping| never.move_after(looping))),
    )
}

/// The smaller side, the larger, and whether they may not be equal.
fn leaning(compare: Node<'_>) -> Option<(&str, &str, bool)> {
    let ((left, right), operator) = (compare.pair()?, compare.label());
    let (less, more) = match operator {
        "<" | "<=" => (left, right),
        ">" | ">=" => (right, left),
        _ => return None,
    };
    Some((less.text(), more.text(), operator.len() == 1))
}

pub const EXAMPLE: &str = "def place(x, xs):\n    for i in range(len(xs)):\n        if xs[i] < x:\n            continue\n        elif x <= xs[i]:\n            return i\n        else:\n            return len(xs)\nassert place(9, [1]) == 1";
pub const NEAR_MISS: &str = "def sign(x):\n    if x < 0:\n        return -1\n    elif x > 0:\n        return 1\n    else:\n        return 1\nassert sign(0) == 0";
