//! A variable that has taken a function's name.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Edit, Kind};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 95,
    advice: "Give the variable a name that no function has.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let callee =
        seen.node.of(Kind::Call)?.child(0).filter(|_| seen.run.raised("TypeError", "not callable"))?;
    let name = callee.name().filter(|name| BUILT_INS.split(' ').any(|built_in| built_in == *name))?;
    let scope = seen.origin(callee).map_or(seen.node, |origin| origin.node).scope();
    let mut takers = scope.parameters().filter(|given| given.label() == name).chain(scope.bindings(name));
    let text = format!(
        "Line {} made `{name}` a variable, which is now {}, so line {} can no longer call the built-in function.",
        takers.next()?.line(),
        seen.show(&seen.value(callee)?),
        seen.line()
    );
    let uses = scope.all().filter(|node| {
        node.label() == name && node.parent().callee() != Some(name)
            || (node.name() == Some(name) && node.previous().is_some())
    });
    let renamed = uses
        .filter(|node| matches!(node.kind(), Kind::Name | Kind::Parameter))
        .map(|node| node.splice(node.range().start..node.range().start, "my_"));
    Some(seen.finding(text).fix(Edit::all(renamed)))
}

const BUILT_INS: &str = "sum max min len list str int float set dict tuple range input print sorted type abs round map filter all any id zip next";

pub const EXAMPLE: &str = "sum = 0\nprint(sum([1, 2]))";
pub const NEAR_MISS: &str = "xs = [1, 2]\nprint(xs(0))";
