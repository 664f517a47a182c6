//! A total that each pass replaces.

use blockwise_project::literal::Literal;

use crate::findings::values::is_plain_start;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign]),
    needs: Needs::NoPass,
    weight: 85,
    advice: "Each pass should build on what the variable holds already, and not replace it.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((target, value), looping) = (seen.node.assignment()?, seen.node.loops().next()?);
    let name = target.name().filter(|name| !looping.reads(name) && seen.is_read_after(looping, name))?;
    let (before, after) = (seen.value(target)?, seen.after(target)?);
    let start = seen.passes(looping).first()?.value(target).filter(is_plain_start)?;
    let can_grow = !matches!(start, Literal::None | Literal::Bool(_) | Literal::Int(-1));
    (can_grow && before != start && seen.origin(target)?.node == seen.node).then_some(())?;
    let (before, after) = (seen.show(&before), seen.show(&after));
    let slip = if value.text().starts_with('+') { ": `=+` only assigns" } else { "" };
    let text = format!(
        "Line {} replaces `{name}` on each pass, here {before} with {after}, so only the last pass counts{slip}.",
        seen.line()
    );
    let added = value.text().trim_start_matches(['+', ' ']);
    let fixes = [" += ", " *= "]
        .map(|operator| format!("{name}{operator}{added}"))
        .into_iter()
        .chain([format!("{name}.append({added})")]);
    let is_conditional = seen.node.parent() != looping.body() && !value.text().starts_with('+');
    Some(
        seen.finding(text)
            .fix(fixes.map(|fix| seen.node.replace(fix)))
            .needs_if(is_conditional, Needs::Proof),
    )
}

pub const EXAMPLE: &str = "t = 0\nfor x in [2, 3]:\n    t = x\nprint(t)";
pub const NEAR_MISS: &str = "t = 0\nfor x in [2, 3]:\n    print(x - t)\n    t = x\nprint(t)";
