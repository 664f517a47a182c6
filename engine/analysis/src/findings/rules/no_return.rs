//! A function whose result is wanted, and that has no `return` of a value.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Exit,
    needs: Needs::NoPass,
    weight: 80,
    advice: "The function has to hand its result back at the end.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let function = seen.node.scope();
    let gives_value =
        function.all().any(|node| node.is(Kind::Yield) || (node.is(Kind::Return) && node.child(0).is_some()));
    (!gives_value && seen.is_result_wanted()).then_some(())?;
    let names = seen.recording().variable_names(seen.frame());
    let fixes = names
        .iter()
        .rev()
        .filter_map(|name| function.last_statement().insert_after(&format!("return {name}")));
    let text = format!(
        "{} ends on line {} without a `return`, so it gives `None`{}.",
        seen.call_text(),
        seen.line(),
        seen.in_place_of()
    );
    Some(seen.finding(text).fix(fixes))
}

pub const EXAMPLE: &str = "def double(n):\n    twice = n * 2\nassert double(2) == 4";
pub const NEAR_MISS: &str = "def grow(xs):\n    xs.append(1)\nxs = []\ngrow(xs)\nprint(xs)";
