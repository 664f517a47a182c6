//! An assignment in a function that was meant for the global of that name.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign, Kind::Update]),
    needs: Needs::NoPass,
    weight: 89,
    advice: "Assigning inside a function makes a new, local variable. Say that the outer one is meant, or return the new value.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((target, _), function, recording) =
        (seen.node.assignment()?, seen.node.scope().of(Kind::Function)?, seen.recording());
    let name = target.name().filter(|name| function.parameters().all(|own| own.label() != *name))?;
    let is_declared =
        function.all_of(Kind::Global).any(|global| global.label().split(',').any(|own| own == name));
    let outer = seen
        .read(recording.value_of(recording.globals_of(seen.frame()), name, seen.step), seen.step)
        .filter(|_| !is_declared)?;
    let (line, outer) = (seen.line(), seen.show(&outer));
    let text = match seen.run.crash() {
        Some(crash)
            if seen.run.raised("UnboundLocalError", &format!("'{name}'"))
                && crash.frame() == seen.frame() =>
        {
            format!(
                "Line {line} assigns `{name}`, which makes it a local of `{}`, so the global `{name}` ({outer}) cannot be read there.",
                function.label()
            )
        }
        _ if function.reads(name) => return None,
        _ => format!(
            "Line {line} sets a local `{name}` to {} that nothing reads, and the global `{name}` stays {outer}.",
            seen.show(&seen.after(target)?)
        ),
    };
    Some(seen.finding(text).fix(function.insert_first(&format!("global {name}"))))
}

pub const EXAMPLE: &str = "score = 0\ndef win():\n    score = 10\nwin()\nprint(score)";
pub const NEAR_MISS: &str = "score = 0\ndef win():\n    score = 10\n    return score\nprint(win())";
