//! A loop over a number, or a range over a list.

use crate::findings::values::{kind_of, number};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Crash,
    needs: Needs::Failure,
    weight: 94,
    advice: "A loop goes through a collection, and a range takes a number. Check which of them you have here.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let over = seen.node.statement().of(Kind::For)?.child(1)?;
    if let Some(list) = over
        .all()
        .filter(|call| call.callee() == Some("range"))
        .flat_map(|range| range.children().skip(1))
        .find(|end| seen.length(*end).is_some())
    {
        let text = format!(
            "Line {} gives `range` {}, which is {} and not a number.",
            seen.line(),
            seen.with_value(list)?,
            kind_of(&seen.value(list)?)
        );
        return Some(
            seen.at(over)
                .finding(text)
                .fix([list.replace(format!("len({})", list.text())), over.replace(list.text())]),
        );
    }
    number(&seen.value(over).filter(|_| seen.run.raised("TypeError", "not iterable"))?)?;
    let text = format!(
        "Line {} loops over {}, which is a number and has no items.",
        seen.line(),
        seen.with_value(over)?
    );
    Some(
        seen.at(over)
            .finding(text)
            .fix([over.replace(format!("range({})", over.text()))])
            .fix(over.argument_of("len").map(|list| over.replace(list.text()))),
    )
}

pub const EXAMPLE: &str = "xs = [1]\nfor i in len(xs):\n    print(i)";
pub const NEAR_MISS: &str = "xs = None\nfor i in xs:\n    print(i)";
