//! Functions that are made in a loop and kept, and all read the loop's one variable.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Lambda, Kind::Function]),
    needs: Needs::NoPass,
    weight: 88,
    advice: "A function looks a variable up when it is called. Give each one its own copy of the value, when it is made.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (made, parent) = (seen.node, seen.node.parent());
    let looping = parent
        .of(Kind::Comprehension)
        .filter(|list| !list.text().starts_with('('))
        .and_then(|list| list.children().last())
        .or(made.loops().next())?;
    let is_kept = |value: Node<'_>| {
        value.parent().method().is_some_and(|(_, name)| name == "append")
            || value.parent().assignment().is_some_and(|(target, _)| target.is(Kind::Subscript))
    };
    let mut uses = looping.all().filter(|node| made.is(Kind::Function) && node.name() == Some(made.label()));
    (parent.is(Kind::Comprehension) || is_kept(made) || uses.any(is_kept)).then_some(())?;
    let name = looping
        .child(0)?
        .all()
        .filter_map(Node::name)
        .find(|name| made.reads(name) && made.parameters().all(|own| own.label() != *name))?;
    let passes = seen.passes(looping);
    let last = match passes.last().filter(|_| looping.is(Kind::For)) {
        Some(pass) => format!(
            "its last value, {}",
            seen.show(&pass.after(looping.child(0)?).filter(|_| passes.len() > 1)?)
        ),
        None => "its last value".to_owned(),
    };
    let text = format!(
        "Each function that line {} makes reads `{name}` only when it is called, so they all get {last}.",
        seen.line()
    );
    let opening =
        made.range().start + if made.is(Kind::Lambda) { "lambda".len() } else { made.text().find('(')? + 1 };
    let (end, gap) = made
        .parameters()
        .last()
        .map_or((opening, if made.is(Kind::Lambda) { " " } else { "" }), |last| (last.range().end, ", "));
    Some(seen.finding(text).fix([made.splice(end..end, format!("{gap}{name}={name}"))]))
}

pub const EXAMPLE: &str = "fs = []\nfor n in range(2):\n    fs.append(lambda x: x * n)\nprint(fs[0](5))";
pub const NEAR_MISS: &str =
    "fs = []\nfor n in range(2):\n    fs.append(lambda x, n=n: x * n)\nprint(fs[0](5))";
