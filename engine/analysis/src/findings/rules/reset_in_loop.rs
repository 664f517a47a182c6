//! A total that starts again on each pass.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign]),
    needs: Needs::NoPass,
    weight: 87,
    advice: "A starting value belongs where it runs only once.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((target, value), looping) = (seen.node.assignment()?, seen.node.loops().next()?);
    let name = target
        .name()
        .filter(|name| seen.node.parent() == looping.body() && seen.is_read_after(looping, name))?;
    let (start, lost) = (value.literal()?, seen.value(target)?);
    (start != lost
        && seen.passes(looping).first()?.step
            < seen.runs_of(looping).rfind(|pass| pass.step < seen.step)?.step)
        .then_some(())?;
    let only_grows = |read: Node<'_>| {
        read.statement()
            .all()
            .any(|part| part.name() == Some(name) && (part.is_target() || part.parent().is(Kind::Attribute)))
    };
    let is_used_inside = !looping.all().filter(|node| node.name() == Some(name)).all(only_grows);
    let text = format!(
        "Line {} sets `{name}` back to {} on every pass, which loses the {} that it had come to.",
        seen.line(),
        seen.show(&start),
        seen.show(&lost)
    );
    Some(seen.finding(text).fix(seen.node.move_before(looping)).needs_if(is_used_inside, Needs::Proof))
}

pub const EXAMPLE: &str = "for x in [2, 3]:\n    t = 0\n    t += x\nprint(t)";
pub const NEAR_MISS: &str =
    "for row in [[2], [3]]:\n    t = 0\n    for x in row:\n        t += x\n    print(t)";
