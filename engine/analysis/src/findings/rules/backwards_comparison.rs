//! A condition that is the wrong way round.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Compare]),
    needs: Needs::Proof,
    weight: 60,
    advice: "Read the condition aloud, with these values. Check that it points the way that you mean.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (left, right) = seen.node.pair().filter(|_| seen.is_reached())?;
    // The opposite of `==` may pass a test there, but it is never what equality means.
    let operator =
        Some(seen.node.label()).filter(|&own| own != "==" || seen.node.scope().label() != "__eq__")?;
    let verdict = if seen.truth(seen.node)? { "True" } else { "False" };
    let values = format!("{} and {}", seen.show(&seen.value(left)?), seen.show(&seen.value(right)?));
    let text = format!(
        "{} on line {} is {verdict} for {values}, which sends the run the wrong way.",
        seen.code(seen.node),
        seen.line()
    );
    let mirrored = operator.replace('<', "!").replace('>', "<").replace('!', ">");
    let mirror = left.replace_operator(operator, &mirrored).filter(|_| operator.starts_with(['<', '>']));
    Some(seen.finding(text).fix(mirror).fix(seen.node.negate()))
}

pub const EXAMPLE: &str = "def larger(a, b):\n    return a if a < b else b\nassert larger(1, 5) == 5";
pub const NEAR_MISS: &str = "def larger(a, b):\n    return a if a > b else -b\nassert larger(1, 2) == 2";
