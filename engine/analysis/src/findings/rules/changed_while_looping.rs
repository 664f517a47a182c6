//! A collection that grows or shrinks under the loop that goes through it.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Expression, Kind::Delete, Kind::Update, Kind::Assign]),
    needs: Needs::NoPass,
    weight: 88,
    advice: "Do not change a collection while a loop goes through it. Loop over a copy, or build a new one.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let recording = seen.recording();
    seen.node.loops().filter(|looping| looping.is(Kind::For)).find_map(|looping| {
        let over = looping.child(1)?;
        let view = over
            .method()
            .filter(|(_, name)| ["items", "keys", "values"].contains(name))
            .map(|(owner, _)| owner);
        let name = view.or(over.argument_of("enumerate")).unwrap_or(over);
        let object = seen.object(name).filter(|&object| seen.edits(object))?;
        let (passes, end) = (seen.passes(looping), seen.during().end);
        (passes.first()?.object(name) == Some(object)
            && seen.runs_of(looping).any(|pass| pass.step > seen.step))
        .then_some(())?;
        let (before, after) = (recording.items(object, seen.step), recording.items(object, end));
        let at = passes.iter().filter(|pass| pass.step < seen.step).count() - 1;
        let (verb, result) = match before.len().cmp(&after.len()) {
            std::cmp::Ordering::Equal => return None,
            _ if seen.run.raised("RuntimeError", "during iteration") => {
                ("changes the size of", "which Python does not allow".to_owned())
            }
            std::cmp::Ordering::Less => {
                ("adds to", seen.run.is_endless().then(|| "so the loop never ends".to_owned())?)
            }
            _ => {
                let skipped = before.get(at + 1).filter(|next| after.get(at) == Some(next))?;
                let shown = seen.show(&seen.read(*skipped, seen.step)?);
                let has_twin = before.iter().filter(|item| *item == skipped).count() > 1;
                let which = if has_twin { format!("the {shown} at position {}", at + 1) } else { shown };
                ("removes from", format!("so {which} was never looked at"))
            }
        };
        let text = format!(
            "Line {} {verb} {} while line {} loops over it, {result}.",
            seen.line(),
            seen.code(name),
            looping.line()
        );
        let copied = if view.is_some() { over } else { name };
        Some(seen.finding(text).fix([copied.replace(format!("list({})", copied.text()))]))
    })
}

pub const EXAMPLE: &str =
    "items = [4, 7, 8]\nfor item in items:\n    if item < 8:\n        items.remove(item)";
pub const NEAR_MISS: &str =
    "items = [4, 7, 8]\nfor item in items[:]:\n    if item < 8:\n        items.remove(item)";
