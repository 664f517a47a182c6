//! A function that prints what its caller wanted back.

use blockwise_recording::log::Value;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Exit,
    needs: Needs::NoPass,
    weight: 92,
    advice: "Hand the value back to the caller. Showing it on the screen does not do that.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let function = seen.node.scope();
    (seen.returned() == Value::None && seen.is_result_wanted()).then_some(())?;
    let prints = function.all_of(Kind::Call).filter(|call| call.callee() == Some("print"));
    let print = prints.filter_map(|print| seen.runs_of(print).next_back()).max_by_key(|print| print.step)?;
    let (printed, line) = (crate::steps::printed(seen.recording(), print.step)?, print.line());
    let text = format!(
        "Line {line} prints `{printed}`, but `{}` returns nothing, so its caller gets `None`.",
        function.label()
    );
    let fix = print
        .node
        .argument_of("print")
        .map(|value| print.node.statement().replace(format!("return {}", value.text())));
    Some(print.finding(text).fix(fix))
}

pub const EXAMPLE: &str = "def double(n):\n    print(n * 2)\nassert double(2) == 4";
pub const NEAR_MISS: &str = "def show(n):\n    print(n * 2)\nshow(2)";
