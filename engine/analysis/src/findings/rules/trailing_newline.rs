//! A line of a file that is compared with its line break still on it.

use blockwise_project::literal::Literal;

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Compare]),
    needs: Needs::NoPass,
    weight: 90,
    advice: "A line that is read from a file ends with its line break. Take that off before comparing.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (left, right) =
        seen.node.pair().filter(|_| ["==", "!="].contains(&seen.node.label()) && seen.is_reached())?;
    [(left, right), (right, left)].into_iter().find_map(|(side, other)| {
        let (Literal::Text(line), Literal::Text(word)) = (seen.value(side)?, seen.value(other)?) else {
            return None;
        };
        (side.literal().is_none() && line.strip_suffix('\n') == Some(&word) && !word.is_empty())
            .then_some(())?;
        let text = format!(
            "On line {}, {} still ends with a line break, so it does not equal {}.",
            seen.line(),
            seen.with_value(side)?,
            seen.with_value(other)?
        );
        Some(seen.finding(text).fix([side.replace(format!("{}.strip()", side.atom()))]))
    })
}

pub const EXAMPLE: &str = "for line in 'ann\\nbob\\n'.splitlines(True):\n    print(line == 'bob')";
pub const NEAR_MISS: &str = "for line in 'ann\\nbob\\n'.splitlines():\n    print(line == 'bob')";
