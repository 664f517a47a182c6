//! `/` where a whole number is needed.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Binary, Kind::Update]),
    needs: Needs::Failure,
    weight: 85,
    advice: "This division always gives a float. Use the kind of division that gives a whole number.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let ((left, right), operator) = (seen.node.pair()?, seen.node.label());
    let (Literal::Int(dividend), Literal::Int(divisor @ 1..), "/" | "/=") =
        (seen.value(left)?, seen.value(right)?, operator)
    else {
        return None;
    };
    let target = seen.node.statement().assignment().and_then(|(target, _)| target.name());
    let crash = seen.run.crash().filter(|crash| {
        seen.run.raised("TypeError", "float")
            && (crash.node.contains(seen.node) || target.is_some_and(|name| crash.node.reads(name)))
    });
    let elsewhere = crash.map(Seen::line).filter(|line| *line != seen.line());
    let need = elsewhere
        .map_or("a whole number is needed".to_owned(), |line| format!("line {line} needs a whole number"));
    let text = format!(
        "{} on line {} gives the float `{:?}`, where {need}.",
        seen.code(seen.node),
        seen.line(),
        dividend as f64 / divisor as f64
    );
    Some(
        seen.finding(text)
            .fix(left.replace_operator(operator, &format!("/{operator}")))
            .needs_if(crash.is_none(), Needs::Proof),
    )
}

pub const EXAMPLE: &str = "xs = [1, 2]\nmid = len(xs) / 2\nprint(xs[mid])";
pub const NEAR_MISS: &str = "def mean(xs):\n    return len(xs) / 2\nassert mean([1, 9]) == 5";
