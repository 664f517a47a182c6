//! A local variable that no line on this path has given a value.

use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 74,
    advice: "Give the variable a value on every path, for example before the loop or the condition.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (name, function) = (seen.node.name().or_else(|| seen.node.child(0)?.name())?, seen.node.scope());
    let is_global = seen.recording().value_of(seen.recording().globals_of(seen.frame()), name, seen.step)
        != Value::Unbound;
    let binding =
        function.bindings(name).next().filter(|_| seen.run.raised("UnboundLocalError", "") && !is_global)?;
    let why = match binding.precedes(seen.node) && binding.statement() != seen.node.statement() {
        true => format!("line {}, which sets it, did not run in {}", binding.line(), seen.call_text()),
        false => format!("it gets its first value only on line {}", binding.line()),
    };
    let starts = seen.ways_to_say_expected().into_iter().chain(["0", "[]", "''"].map(String::from));
    let fixes = starts.filter_map(|start| function.insert_first(&format!("{name} = {start}")));
    Some(seen.finding(format!("Line {} reads `{name}`, but {why}.", seen.line())).fix(fixes))
}

pub const EXAMPLE: &str = "def sign(n):\n    if n > 0:\n        s = 1\n    return s\nassert sign(0) == 0";
pub const NEAR_MISS: &str = "s = 0\ndef bump():\n    s += 1\nbump()";
