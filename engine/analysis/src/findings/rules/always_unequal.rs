//! `x != 1 or x != 2`, which holds whatever `x` is.

use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::Kind;

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::Logic]),
    needs: Needs::Nothing,
    weight: 92,
    advice: "No value can equal two different things. Think about which word should join the two comparisons.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (one, other) = seen.node.pair()?;
    let (word, operator) = (seen.node.label(), if seen.node.label() == "or" { "!=" } else { "==" });
    let ((subject, first), (again, second)) = (one.pair()?, other.pair()?);
    let (first, second, value) = (first.literal()?, second.literal()?, seen.value(subject)?);
    let is_decided =
        one.label() == operator && other.label() == operator && subject.is_like(again) && first != second;
    (is_decided && [&first, &second].contains(&&value)).then_some(())?;
    let (verdict, new) = if word == "or" { ("True", "and") } else { ("False", "or") };
    let text = format!(
        "The condition on line {} is {verdict} for every value, even for {}, since nothing is both {} and {}.",
        seen.line(),
        seen.with_value(subject)?,
        seen.show(&first),
        seen.show(&second)
    );
    Some(seen.finding(text).fix(one.replace_operator(word, new)))
}

pub const EXAMPLE: &str = "a = 'y'\nif a != 'y' or a != 'n':\n    print('again')";
pub const NEAR_MISS: &str = "a = 'y'\nif a != 'y' and a != 'n':\n    print('again')";
