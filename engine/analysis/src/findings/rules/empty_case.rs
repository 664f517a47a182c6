//! An empty argument that the code takes to have items.

use crate::findings::{Finding, Needs, On, Rule, Seen};

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 86,
    advice: "Decide what the answer is when there are no items, and deal with that case first.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let name = seen.empty_parameter()?;
    let (line, code) = (seen.line(), seen.code(seen.node));
    let what = match &*seen.run.error()?.class {
        "IndexError" => format!("line {line} asks for {code}, an item that is not there"),
        "ZeroDivisionError" => format!("{code} on line {line} divides by zero"),
        "ValueError" if seen.run.raised("ValueError", "empty") => {
            format!("{code} on line {line} has nothing to choose from")
        }
        "UnboundLocalError" => format!(
            "the loop on line {} never runs, and {code} has no value on line {line}",
            seen.idle_loop()?.line()
        ),
        _ => return None,
    };
    Some(
        seen.finding(format!("`{name}` is empty in {}, so {what}.", seen.call_text()))
            .fix(seen.guards_for(name)),
    )
}

pub const EXAMPLE: &str = "def mean(xs):\n    return sum(xs) / len(xs)\nassert mean([]) == 0";
pub const NEAR_MISS: &str = "def mean(xs, n):\n    return sum(xs) / n\nassert mean([1], 0) == 0";
