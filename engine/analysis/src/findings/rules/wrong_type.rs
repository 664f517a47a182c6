//! The right answer, as another kind of value.

use blockwise_project::literal::Literal;

use crate::findings::values::{is_same_items, items, kind_of};
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Answer,
    needs: Needs::Failure,
    weight: 86,
    advice: "The content is right. Hand it back as the kind of value that is asked for.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (actual, expected) = (seen.run.actual()?, seen.run.expected()?);
    let plain =
        |value: &Literal| if let Literal::Text(text) = value { text.clone() } else { value.to_string() };
    let is_alike = plain(&actual) == plain(&expected)
        || items(&actual).is_some_and(|own| Some(own) == items(&expected))
        || (matches!((&actual, &expected), (Literal::Set(_), _) | (_, Literal::Set(_)))
            && is_same_items(&actual, &expected));
    (is_alike && kind_of(&actual) != kind_of(&expected)).then_some(())?;
    let text = format!(
        "Line {} gives {}, {}, where {} is expected: {}.",
        seen.line(),
        seen.show(&actual),
        kind_of(&actual),
        kind_of(&expected),
        seen.show(&expected)
    );
    let value = seen.node.of(Kind::Return).and_then(|statement| statement.child(0));
    let fixes = value.into_iter().flat_map(|value| {
        ["list", "tuple", "str", "int", "set", "''.join"]
            .map(|make| value.replace(format!("{make}({})", value.atom())))
    });
    Some(seen.finding(text).fix(fixes))
}

pub const EXAMPLE: &str = "def pair(a):\n    return a, a\nassert pair(1) == [1, 1]";
pub const NEAR_MISS: &str = "def pair(a):\n    return a, 0\nassert pair(1) == [1, 1]";
