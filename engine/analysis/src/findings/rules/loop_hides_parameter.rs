//! A loop whose variable takes the name of an argument that has not been read.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::For]),
    needs: Needs::NoPass,
    weight: 87,
    advice: "Give the loop's variable a name of its own.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (function, target) = (seen.node.scope(), seen.node.child(0)?);
    let name = target
        .all()
        .filter_map(Node::name)
        .find(|name| function.parameters().any(|own| own.label() == *name))?;
    let is_read_first = function
        .all()
        .any(|node| node.name() == Some(name) && !node.is_target() && node.precedes(seen.node.body()));
    let given = seen.variable(name).filter(|_| !is_read_first && seen.outcome() == Some(true))?;
    let text = format!(
        "The loop on line {} reuses the name `{name}`, so the argument {} is lost before anything reads it.",
        seen.line(),
        seen.show(&given)
    );
    Some(seen.finding(text).fix(target.bindings(name).map(|binding| binding.replace("item"))))
}

pub const EXAMPLE: &str =
    "def has(x, xs):\n    for x in xs:\n        if x == x:\n            return True\nprint(has(1, [2]))";
pub const NEAR_MISS: &str = "def show(x):\n    for x in range(x):\n        print(x)\nshow(2)";
