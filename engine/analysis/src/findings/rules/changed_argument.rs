//! A function that changes what it was given, and returns a result besides.

use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Expression, Kind::Assign, Kind::Update, Kind::Delete]),
    needs: Needs::NoPass,
    weight: 83,
    advice: "The function and its caller share this object. Work on a copy, or build a new one.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (recording, function, call) = (seen.recording(), seen.node.scope(), seen.call());
    let (name, object) = function
        .parameters()
        .filter(|given| given.label() != "self" && given.child(0).is_none())
        .find_map(|given| match recording.value_of(seen.frame(), given.label(), call) {
            Value::Object(object) if seen.edits(object) && recording.calls_of(seen.step).next().is_none() => {
                Some((given.label(), object))
            }
            _ => None,
        })?;
    let (caller, end) = (recording.calling_statement(call)?, recording.activation(call).last? as usize);
    let frame = recording.step(caller).frame;
    let mut later = recording
        .frame_steps(frame)
        .iter()
        .map(|&step| step as usize)
        .filter(|&step| step >= caller)
        .take(50);
    let (own, _) = recording.variables(frame, caller).find(|&(_, value)| value == Value::Object(object))?;
    let is_assigned = |step| {
        recording.site(step).is_some_and(|site| site.writes.iter().any(|term| term.last_name() == Some(own)))
    };
    let reader = later.find(|&step| {
        step > caller && recording.site_at(step).is_some_and(|site| recording.program().mentions(site, own))
    })?;
    let before = seen.read(Value::Object(object), call)?;
    let is_missed = seen.run.expected().as_ref() == Some(&before);
    let is_a_copy_meant = seen.returned() == Value::Object(object)
        && seen.caller().is_some_and(|caller| caller.node.is(Kind::Assign));
    (!is_assigned(caller) && recording.step(reader).frame == frame && seen.returned() != Value::None)
        .then_some(())?;
    let after = seen.show(&seen.read(Value::Object(object), end)?);
    let text = format!(
        "Line {} changes `{name}`, which is the caller's own `{own}`, so that goes from {} to {after} and is then used again.",
        seen.line(),
        seen.show(&before)
    );
    let fix = function.insert_first(&format!("{name} = {name}.copy()"));
    Some(seen.finding(text).fix(fix).needs_if(!is_missed && !is_a_copy_meant, Needs::Proof))
}

pub const EXAMPLE: &str = "def smallest(xs):\n    xs.sort()\n    return xs[0]\ndata = [2, 1]\nlow = smallest(data)\nassert (low, data) == (1, [2, 1])";
pub const NEAR_MISS: &str = "def tidy(xs):\n    xs.sort()\ndata = [2, 1]\ntidy(data)\nprint(data)";
