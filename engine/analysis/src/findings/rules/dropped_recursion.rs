//! A recursive call whose answer is not passed on.

use blockwise_project::literal::Literal;
use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Expression]),
    needs: Needs::NoPass,
    weight: 93,
    advice: "What the inner call finds has to be passed on by this call too.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (call, recording, function) = (seen.node.child(0)?, seen.recording(), seen.node.scope());
    (call.callee().or(call.method().map(|(_, name)| name)) == Some(function.label())).then_some(())?;
    let inner = recording.calls_of(seen.step).last()?;
    let answer =
        seen.read(recording.result(inner), seen.during().end).filter(|answer| *answer != Literal::None)?;
    let (inner, answer) = (crate::steps::call(recording, inner), seen.show(&answer));
    let text = format!(
        "Line {} calls `{inner}`, which returns {answer}, but {} drops that answer.",
        seen.line(),
        seen.call_text()
    );
    let fix = seen.node.replace(format!("return {}", call.text()));
    let gathered = function.last_statement().of(Kind::Return).and_then(|last| last.child(0)?.name());
    let added = gathered.map(|name| seen.node.replace(format!("{name} += {}", call.text())));
    Some(seen.finding(text).fix([fix]).fix(added).needs_if(seen.returned() != Value::None, Needs::Proof))
}

pub const EXAMPLE: &str =
    "def last(xs):\n    if len(xs) == 1:\n        return xs[0]\n    last(xs[1:])\nprint(last([1, 2]))";
pub const NEAR_MISS: &str =
    "def show(xs):\n    if xs:\n        print(xs[0])\n        show(xs[1:])\nshow([1, 2])";
