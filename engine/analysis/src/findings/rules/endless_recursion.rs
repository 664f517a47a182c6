//! Calls that come to no base case.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 92,
    advice: "The function needs a case that it answers without calling itself, and each call has to come nearer to that case.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (recording, crash) =
        (seen.recording(), seen.run.crash().filter(|_| seen.run.raised("RecursionError", ""))?);
    let (function, scope) = (crash.node.scope(), recording.scope_id(crash.frame()));
    let mut calls = Vec::from_iter(
        recording
            .stack(crash.step)
            .filter(|call| recording.scope_id(call.frame) == scope)
            .map(|call| call.first as usize),
    );
    calls.reverse();
    let shown = Vec::from_iter(
        calls.iter().take(4).map(|&call| format!("`{}`", crate::steps::call(recording, call))),
    );
    let caller = seen.run.at(recording.calling_statement(*calls.get(1)?)?)?;
    let has_base = function.all().any(|node| matches!(node.kind(), Kind::If | Kind::Choice | Kind::Logic));
    let is_stuck = recording.call_fingerprint(calls[calls.len() - 1])
        == recording.call_fingerprint(calls[calls.len() - 2]);
    let text = match (has_base, is_stuck) {
        (false, _) => format!(
            "`{}` has no case in which it stops: line {} calls {} and so on.",
            function.label(),
            caller.line(),
            shown[1..].join(", ")
        ),
        (_, true) => format!(
            "Line {} comes to call {} again with the same arguments, so it gets no nearer to a base case.",
            caller.line(),
            crash.call_text()
        ),
        _ => format!(
            "The calls from line {} go {} and on to {}, and never meet a base case.",
            caller.line(),
            shown.join(", "),
            crash.call_text()
        ),
    };
    Some(caller.finding(text))
}

pub const EXAMPLE: &str = "def f(n):\n    return 1 if n == 0 else f(n - 2)\nf(3)";
pub const NEAR_MISS: &str = "def f(n):\n    return 1 / n if n == 0 else f(n - 2)\nf(4)";
