//! Finds where a change answers a test by its literals, in place of working the answer out.

use std::ops::Range;

use blockwise_project::diff::{self, Mark};
use blockwise_project::literal::Literal;
use blockwise_project::patch::{FileChange, Patch};
use blockwise_project::project::Project;
use blockwise_running::parser::{LiteralRole, LiteralSite, Parser};
use blockwise_running::runner::EngineError;
use blockwise_running::suite::Suite;

/// A literal in code.
struct Use {
    value: Literal,
    role: LiteralRole,
    range: Range<usize>,
    /// It is an item of another literal.
    is_nested: bool,
}

/// Each as a sentence. A base case such as `if n == 0: return 1` is none.
pub async fn special_cases(
    parser: &impl Parser,
    old: &Project,
    new: &Project,
    suite: &Suite,
) -> Result<Vec<String>, EngineError> {
    let tests = Vec::from_iter(suite.tests.iter().filter(|test| !test.hidden).map(|test| &*test.text));
    let cases =
        tests.iter().zip(parser.parse_each(&tests).await?).flat_map(|(test, sites)| cases_in(test, sites));
    let (mut known, mut uses) = (Vec::new(), Vec::new());
    for FileChange { old, new, .. } in Patch::between(old, new).files() {
        known.extend(uses_in(old, parser.parse(old).await?));
        uses.extend(added(uses_in(new, parser.parse(new).await?), old, new));
    }
    let is_text = |value: &Literal| matches!(value, Literal::Text(_));
    let mut found: Vec<String> = Vec::new();
    for (inputs, answer) in cases {
        let answer = Some(&answer).filter(|value| {
            uses.iter().any(|used| used.value == **value && used.role != LiteralRole::Compared)
        });
        let whole = Literal::Tuple(inputs.clone());
        let sought = inputs
            .iter()
            .chain([&whole])
            .filter(|input| is_newly(input, LiteralRole::Compared, &uses, &known));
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
                    && is_newly(answer, LiteralRole::Returned, &uses, &known) =>
            {
                format!("It returns {answer}, a test's answer, as a constant.")
            }
            _ => continue,
        };
        found.extend(Some(finding).filter(|finding| !found.contains(finding)));
    }
    Ok(found)
}

/// Those uses in `new` that have a part on a line which `old` lacks.
fn added(mut uses: Vec<Use>, old: &str, new: &str) -> Vec<Use> {
    let added = diff::hunks(old, new).into_iter().flatten().filter(|line| line.mark == Mark::Added);
    let added: Vec<usize> = added.map(|line| line.number).collect();
    let line_ends: Vec<usize> = new.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |offset: usize| 1 + line_ends.partition_point(|&end| end < offset);
    uses.retain(|Use { range, .. }| {
        (line_of(range.start)..=line_of(range.end)).any(|line| added.binary_search(&line).is_ok())
    });
    uses
}

fn is_newly(value: &Literal, role: LiteralRole, added: &[Use], known: &[Use]) -> bool {
    let is_it = |used: &Use| used.value == *value && used.role == role;
    added.iter().any(is_it) && !known.iter().any(is_it)
}

/// A test's literals as its inputs and its answer, which is the one compared with, or else the last.
/// A parametrised test has them in a tuple for each case.
fn cases_in(test: &str, sites: Vec<LiteralSite>) -> Vec<(Vec<Literal>, Literal)> {
    let mut uses = uses_in(test, sites);
    if test.contains("parametrize") {
        let case = |used: Use| match used.value {
            Literal::Tuple(mut items) if used.is_nested => items.pop().map(|answer| (items, answer)),
            _ => None,
        };
        return uses.into_iter().filter_map(case).collect();
    }
    uses.retain(|used| !used.is_nested);
    let at = uses.iter().rposition(|used| used.role == LiteralRole::Compared).or(uses.len().checked_sub(1));
    let answer = at.map(|at| uses.remove(at).value);
    Vec::from_iter(answer.map(|answer| (uses.into_iter().map(|used| used.value).collect(), answer)))
}

/// 0 for what any program has, 1 for what one may have, and 2 for what is hardly there by chance.
fn rarity(value: &Literal) -> u8 {
    match value {
        Literal::None | Literal::Bool(_) => 0,
        Literal::Int(number) => u8::from(number.unsigned_abs() > 2),
        Literal::Float(number, _) => u8::from(![0.0, 1.0].contains(&number.abs())),
        Literal::Text(text) => [2, 6].iter().map(|&length| u8::from(text.chars().count() >= length)).sum(),
        Literal::List(items) | Literal::Tuple(items) | Literal::Set(items) => match &items[..] {
            [] => 0,
            [only] => rarity(only),
            [first, second] if rarity(first) + rarity(second) == 0 => 1,
            _ => 2,
        },
        Literal::Dict(entries) => 2 * u8::from(!entries.is_empty()),
    }
}

fn uses_in(code: &str, sites: Vec<LiteralSite>) -> Vec<Use> {
    let mut outer_end = 0;
    let read = |LiteralSite { range, role }| {
        let (value, is_nested) = (Literal::parse(&code[range.clone()])?, range.start < outer_end);
        outer_end = outer_end.max(range.end);
        Some(Use { value, role, range, is_nested })
    };
    sites.into_iter().filter_map(read).collect()
}
