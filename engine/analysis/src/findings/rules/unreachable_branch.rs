//! An `elif` whose cases an earlier branch has all taken.

use crate::findings::values::number;
use crate::findings::{Finding, Needs, On, Rule, Seen};
use crate::tree::{Kind, Node};

pub const RULE: Rule = Rule {
    on: On::Each(&[Kind::If, Kind::Elif]),
    needs: Needs::NoPass,
    weight: 86,
    advice: "Only the first branch whose condition holds is run. Put the narrower case before the wider one.",
    find,
};

fn find(seen: Seen<'_>) -> Option<Finding> {
    let (taken, chain) = (
        seen.node.condition().filter(|_| seen.outcome() == Some(true))?,
        seen.node.of(Kind::If).unwrap_or(seen.node.parent()),
    );
    let mut later = chain.children().filter(|clause| clause.is(Kind::Elif) && seen.node.precedes(*clause));
    let hidden = later.find(|clause| {
        clause.condition().is_some_and(|own| implies(own, taken) && seen.truth(own) == Some(true))
    })?;
    let (own, name) = (hidden.condition()?, taken.all_of(Kind::Name).find_map(|name| seen.with_value(name))?);
    let text = format!(
        "The branch on line {} can never run: for {name}, {} holds, but {} on line {} always takes such cases first.",
        hidden.line(),
        seen.code(own),
        seen.code(taken),
        seen.line()
    );
    let fix = own
        .swap(taken)
        .zip(hidden.body().swap(seen.node.body()))
        .and_then(|(conditions, bodies)| conditions.and(&bodies));
    Some(seen.at(hidden).finding(text).fix(fix))
}

fn implies(narrow: Node<'_>, wide: Node<'_>) -> bool {
    let bound = |compare: Node<'_>| number(&compare.pair()?.1.literal()?);
    let divisor =
        |compare: Node<'_>| {
            bound(compare.child(0).filter(|rest| {
                rest.label() == "%" && bound(compare) == Some(0.0) && compare.label() == "=="
            })?)
        };
    let subjects =
        narrow.child(0).zip(wide.child(0)).filter(|_| narrow.is(Kind::Compare) && wide.is(Kind::Compare));
    let is_within = subjects.is_some_and(|(own, other)| {
        match (divisor(narrow).zip(divisor(wide)), bound(narrow).zip(bound(wide))) {
            (Some((narrow, wide)), _) => {
                own.child(0).zip(other.child(0)).is_some_and(|(own, other)| own.is_like(other))
                    && narrow % wide == 0.0
            }
            (_, Some((inner, outer))) if own.is_like(other) => match (narrow.label(), wide.label()) {
                (">" | ">=" | "==", ">" | ">=") => inner > outer,
                ("<" | "<=" | "==", "<" | "<=") => inner < outer,
                _ => false,
            },
            _ => false,
        }
    });
    is_within
        || narrow.is_like(wide)
        || (narrow.label() == "and" && narrow.children().any(|part| implies(part, wide)))
}

pub const EXAMPLE: &str =
    "n = 15\nif n % 3 == 0:\n    print('Fizz')\nelif n % 15 == 0:\n    print('FizzBuzz')";
pub const NEAR_MISS: &str =
    "n = 15\nif n % 15 == 0:\n    print('FizzBuzz')\nelif n % 3 == 0:\n    print('Fizz')";
