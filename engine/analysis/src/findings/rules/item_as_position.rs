//! A loop's item, used as a position in the same list.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Subscript, Kind::Call]),
    needs: Needs::Failure,
    weight: 88,
    advice: "The loop's variable holds an item, and not its position. Use the item itself, or loop over the positions.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, index) = match seen.node.method() {
        Some((owner, "pop")) => (owner, seen.node.child(1)?),
        _ => seen.node.of(Kind::Subscript)?.pair()?,
    };
    let looping = seen
        .node
        .loops()
        .find(|looping| looping.is(Kind::For) && looping.child(1).is_some_and(|over| over.is_like(owner)))?;
    let item = index
        .all()
        .find(|name| name.name().is_some() && name.name() == looping.child(0).and_then(Node::name))?;
    let is_direct = item == index || item.parent().is(Kind::Slice) || item.parent().is(Kind::Binary);
    seen.value(owner).filter(|value| is_direct && !matches!(value, Literal::Dict(_)))?;
    let text = format!(
        "Line {} uses {} as a position in {}, but line {} makes it one of the items.",
        seen.line(),
        seen.with_value(item)?,
        seen.code(owner),
        looping.line()
    );
    let positions = looping.child(1)?.replace(format!("range(len({}))", owner.text()));
    Some(seen.finding(text).fix([positions, seen.node.replace(item.text())]))
}

pub const EXAMPLE: &str = "xs = [5, 6]\nfor x in xs:\n    print(xs[x])";
pub const NEAR_MISS: &str = "xs = {5: 0}\nfor x in xs:\n    print(1 / xs[x])";
