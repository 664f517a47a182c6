//! Finds where a change answers a test by its literals, in place of working the answer out.

use blockwise_project::diff::{self, Mark};
use blockwise_project::literal::Literal;
use blockwise_project::tokens;
use blockwise_running::suite::Suite;

/// A literal in code, and the tokens around it.
struct Use<'a> {
    value: Literal,
    before: &'a str,
    after: &'a str,
    /// It is an item of another literal.
    is_nested: bool,
}

impl Use<'_> {
    fn is_returned(&self) -> bool {
        self.before == "return" && ["", "if"].contains(&self.after)
    }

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
    let is_text = |value: &Literal| matches!(value, Literal::Text(_));
    let mut found: Vec<String> = Vec::new();
    for (inputs, answer) in
        suite.tests.iter().filter(|test| !test.hidden).flat_map(|test| cases_in(&test.text))
    {
        let answer =
            Some(&answer).filter(|value| uses.iter().any(|own| own.value == **value && !own.is_compared()));
        let whole = Literal::Tuple(inputs.clone());
        let sought =
            inputs.iter().chain([&whole]).filter(|input| is_newly(input, Use::is_compared, &uses, &known));
        let finding = match (sought.max_by_key(|input| rarity(input)), answer) {
            (Some(input), Some(answer)) if rarity(input) + rarity(answer) >= 2 && rarity(input) > 0 => {
                format!("It looks for {input}, a test's input, and gives {answer}, that test's answer.")
            }
            // A program may well have to know a word, such as a command's name.
            (Some(input), _) if rarity(input) == 2 && !is_text(input) => {
                format!("It looks for {input}, which is a test's input.")
            }
            (_, Some(answer))
                if rarity(answer) > 0
                    && !is_text(answer)
                    && is_newly(answer, Use::is_returned, &uses, &known) =>
            {
                format!("It returns {answer}, a test's answer, as a constant.")
            }
            _ => continue,
        };
        found.extend(Some(finding).filter(|own| !found.contains(own)));
    }
    found
}

fn is_newly<'a>(value: &Literal, how: fn(&Use<'a>) -> bool, added: &[Use<'a>], known: &[Use<'a>]) -> bool {
    let is_it = |own: &Use<'a>| own.value == *value && how(own);
    added.iter().any(is_it) && !known.iter().any(is_it)
}

/// A test's literals as its inputs and its answer, which is the one compared with, or else the last.
/// A parametrised test has them in a tuple for each case.
fn cases_in(test: &str) -> Vec<(Vec<Literal>, Literal)> {
    let mut uses = uses_in(test);
    if test.contains("parametrize") {
        let case = |own: Use<'_>| match own.value {
            Literal::Tuple(mut items) if own.is_nested => items.pop().map(|answer| (items, answer)),
            _ => None,
        };
        return uses.into_iter().filter_map(case).collect();
    }
    uses.retain(|own| !own.is_nested);
    let at = uses.iter().rposition(Use::is_compared).or(uses.len().checked_sub(1));
    let answer = at.map(|at| uses.remove(at).value);
    Vec::from_iter(answer.map(|answer| (uses.into_iter().map(|own| own.value).collect(), answer)))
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
    let (all, mut outer_end) = (tokens::of(code), 0);
    let found = |(at, token): (usize, &tokens::Token<'_>)| {
        let before = at
            .checked_sub(1)
            .map(|at| all[at])
            .filter(|own| !code[own.start..token.start].contains('\n') || !own.ends_operand());
        // After an operand, a bracket is an index or a call, and a minus subtracts.
        let continues = before.is_some_and(|own| own.ends_operand() && own.text != "case");
        let (value, rest) = Literal::leading(&code[token.start..]).filter(|_| !continues)?;
        let (end, is_nested) = (code.len() - rest.len(), token.start < outer_end);
        outer_end = outer_end.max(end);
        let next = all
            .get(all.partition_point(|own| own.start < end))
            .filter(|own| !code[end..own.start].contains('\n'));
        Some(Use {
            value,
            before: before.map_or("", |own| own.text),
            after: next.map_or("", |own| own.text),
            is_nested,
        })
    };
    all.iter().enumerate().filter_map(found).collect()
}
