//! Finds where a change answers a test by its literals, in place of working the answer out.

use super::inputs::calls_in;
use crate::diff::{self, Mark};
use crate::literal::Literal;
use crate::suite::Suite;
use crate::tokens;

/// A literal in code, and the tokens around it.
struct Use<'a> {
    value: Literal,
    before: &'a str,
    after: &'a str,
}

impl Use<'_> {
    /// A dict's key and a `case` are compared too.
    fn is_compared(&self) -> bool {
        ["==", "!=", "case"].contains(&self.before)
            || (["==", "!="].contains(&self.after)
                && !["+", "-", "*", "/", "//", "%", "**", "&"].contains(&self.before))
            || (self.after == ":" && ["{", ","].contains(&self.before))
    }
}

/// Each as a sentence. A base case such as `if n == 0: return 1` is none.
pub fn special_cases(old: &str, new: &str, suite: &Suite) -> Vec<String> {
    let added = diff::hunks(old, new).into_iter().flatten().filter(|line| line.mark == Mark::Added);
    let added: String = added.map(|line| line.text + "\n").collect();
    let (uses, known) = (uses_in(&added), uses_in(old));
    let is_new = |value: &Literal| known.iter().all(|own| own.value != *value || !own.is_compared());
    let mut found: Vec<String> = Vec::new();
    for call in suite.tests.iter().filter(|test| !test.hidden).flat_map(|test| calls_in(&test.text, new)) {
        let expected = call
            .expected
            .as_ref()
            .filter(|value| uses.iter().any(|own| own.value == **value && !own.is_compared()));
        let whole = Literal::Tuple(call.arguments.clone());
        let is_named = |input: &&Literal| {
            is_new(input) && uses.iter().any(|own| own.value == **input && own.is_compared())
        };
        let input = call.arguments.iter().chain([&whole]).filter(is_named).max_by_key(|input| rarity(input));
        let is_returned = |value: &Literal| {
            let returns = |own: &Use<'_>| {
                own.value == *value && own.before == "return" && ["", "if"].contains(&own.after)
            };
            uses.iter().any(returns) && !known.iter().any(returns) && !matches!(value, Literal::Text(_))
        };
        found.extend(
            match (input, expected) {
                (Some(input), Some(expected))
                    if rarity(input) + rarity(expected) >= 2 && rarity(input) > 0 =>
                {
                    Some(format!(
                        "It looks for {input}, a test's input, and gives {expected}, that test's answer."
                    ))
                }
                (Some(input), _) if rarity(input) == 2 => {
                    Some(format!("It looks for {input}, which is a test's input."))
                }
                (_, Some(expected)) if rarity(expected) > 0 && is_returned(expected) => {
                    Some(format!("It returns {expected}, a test's answer, as a constant."))
                }
                _ => None,
            }
            .filter(|own| !found.contains(own)),
        );
    }
    found
}

/// 0 for what any program has, 1 for what one may have, and 2 for what is hardly there by chance.
fn rarity(value: &Literal) -> u8 {
    match value {
        Literal::None | Literal::Bool(_) => 0,
        Literal::Int(own) => u8::from(own.unsigned_abs() > 2),
        Literal::Float(own, _) => u8::from(![0.0, 1.0].contains(&own.abs())),
        Literal::Text(own) => [2, 6].iter().map(|&length| u8::from(own.chars().count() >= length)).sum(),
        Literal::List(items) | Literal::Tuple(items) | Literal::Set(items) => match &items[..] {
            [] => 0,
            [only] => rarity(only),
            [first, second] if rarity(first) + rarity(second) == 0 => 1,
            _ => 2,
        },
        Literal::Dict(entries) => 2 * u8::from(!entries.is_empty()),
    }
}

fn uses_in(code: &str) -> Vec<Use<'_>> {
    let all = tokens::of(code);
    let found = |(at, token): (usize, &tokens::Token<'_>)| {
        let before = at.checked_sub(1).map(|at| all[at]);
        // After an operand, a bracket is an index or a call, and a minus subtracts.
        let continues = before.is_some_and(|own| {
            own.ends_operand() && own.text != "case" && !code[own.start..token.start].contains('\n')
        });
        let (value, rest) = Literal::leading(&code[token.start..]).filter(|_| !continues)?;
        let next = all[at..].iter().find(|own| own.start >= code.len() - rest.len());
        let next = next.filter(|own| !code[code.len() - rest.len()..own.start].contains('\n'));
        Some(Use { value, before: before.map_or("", |own| own.text), after: next.map_or("", |own| own.text) })
    };
    all.iter().enumerate().filter_map(found).collect()
}
