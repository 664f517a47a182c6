//! The result of a method that changes its collection, and returns nothing.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Call]),
    needs: Needs::Nothing,
    weight: 95,
    advice: "This method changes the collection itself and gives nothing back. Do not use what it returns.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (owner, method) = seen.node.method()?;
    let (parent, statement) = (seen.node.parent(), seen.node.statement());
    let is_used = !matches!(
        parent.kind(),
        Kind::Expression | Kind::Logic | Kind::Comprehension | Kind::Choice | Kind::Unary
    );
    (is_used && CHANGERS.contains(&method) && seen.is_reached()).then_some(())?;
    let value = seen
        .value(owner)
        .filter(|value| matches!(value, Literal::List(_) | Literal::Set(_) | Literal::Dict(_)))?;
    let fate = match (parent.kind(), parent.assignment()) {
        (Kind::Assign, Some((target, _))) => format!("so {} becomes `None`", seen.code(target)),
        (Kind::Return, _) => "so the function returns `None`".to_owned(),
        _ => "and the line goes on to use that `None`".to_owned(),
    };
    let text = format!(
        "On line {}, `{method}` changes {} itself ({}) and gives back `None`, {fate}.",
        seen.line(),
        seen.code(owner),
        seen.show(&value)
    );
    let arguments = Vec::from_iter(seen.node.children().skip(1).map(Node::text));
    let anew = match method {
        "sort" => Some(format!("sorted({})", [&[owner.text()], &arguments[..]].concat().join(", "))),
        "reverse" => Some(format!("{}[::-1]", owner.text())),
        "append" => Some(format!("{} + [{}]", owner.text(), arguments.join(", "))),
        _ => None,
    };
    let alone = parent.assignment().map(|_| statement.replace(seen.node.text()));
    let first =
        statement.insert_before(seen.node.text()).and_then(|call| call.and(&seen.node.replace(owner.text())));
    Some(
        seen.finding(text)
            .fix(alone)
            .fix(first)
            .fix(anew.map(|anew| seen.node.replace_as(Kind::Call, "", &anew))),
    )
}

const CHANGERS: [&str; 10] =
    ["sort", "reverse", "append", "extend", "insert", "remove", "clear", "add", "update", "discard"];

pub const EXAMPLE: &str = "xs = [2, 1]\nxs = xs.sort()\nprint(xs)";
pub const NEAR_MISS: &str = "xs = [2, 1]\nx = xs.pop()\nprint(x)";
