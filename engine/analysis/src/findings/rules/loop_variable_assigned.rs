//! A loop's variable that is given a new value, in the hope of changing the list.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Edit, Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Assign, Kind::Update]),
    needs: Needs::NoPass,
    weight: 86,
    advice: "The loop variable is only a name for the item. To change the list, assign to a position in it, or build a new list.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((target, _), looping) = (seen.node.assignment()?, seen.node.loops().next()?.of(Kind::For)?);
    let (item, list) = looping.child(0).zip(looping.child(1)?.of(Kind::Name))?;
    let name =
        target.name().filter(|name| item.name() == Some(name) && !seen.is_read_after(looping, name))?;
    let is_later = |node: &Node<'_>| seen.node.precedes(*node) && !seen.node.contains(*node);
    let is_used = looping.all().filter(is_later).any(|node| node.name() == Some(name));
    let kept = seen
        .value(list)
        .filter(|kept| matches!(kept, Literal::List(_)) && Some(kept) == seen.after(list).as_ref())?;
    let new = seen.after(target).filter(|new| !is_used && Some(new) != seen.value(target).as_ref())?;
    let text = format!(
        "Line {} sets only the loop's variable `{name}`, to {}, and {} stays {}.",
        seen.line(),
        seen.show(&new),
        seen.code(list),
        seen.show(&kept)
    );
    let index =
        ["i", "index"].into_iter().find(|index| looping.scope().all().all(|node| node.label() != *index))?;
    let fix = Edit::all([
        item.replace(format!("{index}, {name}")),
        list.replace(format!("enumerate({})", list.text())),
        target.replace(format!("{}[{index}]", list.text())),
    ]);
    Some(seen.finding(text).fix(fix))
}

pub const EXAMPLE: &str = "xs = [1, 2]\nfor x in xs:\n    x = x * 2\nprint(xs)";
pub const NEAR_MISS: &str = "xs = [1, 2]\nfor x in xs:\n    x = x * 2\n    print(x)";
