//! A key that is read before it has been put in.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 84,
    advice: "Deal with a key that is not there yet, before it is read.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let place = seen.node.all_of(Kind::Subscript).next().filter(|_| seen.run.raised("KeyError", ""))?;
    let ((owner, key), statement) = (place.pair()?, seen.node.statement());
    seen.value(owner).filter(|value| matches!(value, Literal::Dict(_)) && seen.value(place).is_none())?;
    let text = format!(
        "Line {} reads the key {} from {}, which does not have it.",
        seen.line(),
        seen.with_value(key)?,
        seen.with_value(owner)?
    );
    let fixes = ["0", "[]"].map(|start| {
        statement.insert_before(&format!(
            "if {} not in {}:\n\t{} = {start}",
            key.text(),
            owner.text(),
            place.text()
        ))
    });
    Some(seen.finding(text).fix(fixes.into_iter().flatten()))
}

pub const EXAMPLE: &str = "counts = {}\ncounts['a'] += 1";
pub const NEAR_MISS: &str = "counts = {'a': None}\ncounts['a'] += 1";
