//! A second name for a list, used as if it were a copy.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign]),
    needs: Needs::NoPass,
    weight: 78,
    advice: "Assigning a list gives it a second name. Make a real copy.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (copy, original) = seen.node.assignment()?;
    let object = seen
        .object(original)
        .filter(|_| copy.is(Kind::Name) && original.is(Kind::Name) && seen.node.is(Kind::Assign))?;
    let before = seen.value(original)?;
    let later = seen
        .recording()
        .frame_steps(seen.frame())
        .iter()
        .filter(|&&step| step as usize > seen.step)
        .take(200);
    let mut later = later
        .filter_map(|&step| seen.run.at(step as usize))
        .take_while(|next| next.object(copy) == Some(object) && next.object(original) == Some(object));
    let change = later.find(|next| next.edits(object))?;
    let other = if change.node.reads(copy.label()) { original } else { copy };
    let reader = later.find(|next| {
        next.node.all().any(|name| name.name() == other.name() && name.statement() == next.node)
    });
    let now = seen.show(&change.after(other)?);
    let text = format!(
        "Line {} makes {} a second name for {}, so line {} changes both from {} to {now}.",
        seen.line(),
        seen.code(copy),
        seen.code(original),
        change.line(),
        seen.show(&before)
    );
    let fix = original.replace(format!("{}.copy()", original.text()));
    Some(seen.finding(text).fix([fix]).needs_if(reader.is_none(), Needs::Proof))
}

pub const EXAMPLE: &str = "a = [1]\nb = a\nb.append(2)\nprint(a, b)";
pub const NEAR_MISS: &str = "a = [1]\nb = a\nb = b + [2]\nprint(a, b)";
