//! A function that returns a value on some paths, and took another.

use blockwise_project::literal::Literal;
use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Exit,
    needs: Needs::Failure,
    weight: 70,
    advice: "Decide what the answer is when none of the conditions holds, and return it for that case too.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let function = seen.node.scope();
    let mut returns = function.all_of(Kind::Return).filter(|node| node.child(0).is_some());
    let is_noticed = seen.run.actual() == Some(Literal::None)
        || seen.run.error().is_some_and(|error| error.message.contains("NoneType"));
    (returns.next().is_some() && seen.returned() == Value::None && is_noticed && seen.is_result_wanted())
        .then_some(())?;
    let how = match seen.node.kind() {
        Kind::Return if seen.node.child(0).is_some() => return None,
        Kind::For | Kind::While => {
            format!("the loop on line {} runs out with no `return` reached", seen.line())
        }
        Kind::If | Kind::Elif => {
            format!("the condition on line {} is False and no `return` follows", seen.line())
        }
        _ => format!("no value is returned after line {}", seen.line()),
    };
    let text = format!("In {}, {how}, so it gives `None`{}.", seen.call_text(), seen.in_place_of());
    let fixes = seen
        .ways_to_say_expected()
        .into_iter()
        .filter_map(|value| function.last_statement().insert_after(&format!("return {value}")));
    Some(seen.finding(text).fix(fixes))
}

pub const EXAMPLE: &str = "def place(x, xs):\n    for i in range(len(xs)):\n        if x <= xs[i]:\n            return i\nassert place(9, [1, 2]) == 2";
pub const NEAR_MISS: &str = "def place(x, xs):\n    for i in range(len(xs)):\n        if x <= xs[i]:\n            return i\nassert place(1, [1, 2]) == 2";
