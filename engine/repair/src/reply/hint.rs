//! A hint with any code that the program does not already have taken out of it.

use blockwise_project::literal::Literal;
use blockwise_project::prose::{self, Word, WordKind};

use super::claims::{self, Claim};

const GAP: &str = "…";
/// `-` and `/` are punctuation too, and count only between two operands.
const OPERATORS: &str = "= += -= *= /= //= %= == != < <= > >= + * // % **";

/// The tokens that a hint may quote.
struct Known<'a>(&'a [String]);

/// `known` is the spellings of the program and its visible tests, and of values that the recording has confirmed.
pub fn without_new_code(reply: &str, known: &[String]) -> String {
    let known = Known(known);
    super::prose(reply).lines().map(|line| known.line(line)).collect::<Vec<_>>().join("\n")
}

impl Known<'_> {
    fn is_harmless(&self, code: &str) -> bool {
        let words = prose::spellings(code);
        words.len() <= 1 || Literal::parse(code).is_some() || prose::holds(self.0, &words)
    }

    /// A citation of values stays whole, wherever it stands.
    fn line(&self, line: &str) -> String {
        let (mut kept, mut done) = (String::new(), 0);
        for (mut range, cited) in claims::citations(line) {
            if line[done..range.start].ends_with('`') && line[range.end..].starts_with('`') {
                range = range.start - 1..range.end + 1;
            }
            let is_value = |claim: &Claim| {
                !claims::readings(&claim.value).is_empty()
                    || prose::holds(self.0, &prose::spellings(&claim.value))
            };
            kept += &self.sentences(&line[done..range.start]);
            kept += if cited.iter().all(is_value) { &line[range.clone()] } else { GAP };
            done = range.end;
        }
        kept + &self.sentences(&line[done..])
    }

    fn sentences(&self, line: &str) -> String {
        let part = |(at, part): (usize, &str)| match at % 2 {
            0 => self.without_formulas(part),
            _ if self.is_harmless(part) => format!("`{part}`"),
            _ => GAP.to_owned(),
        };
        let is_code = line.starts_with("    ") && prose::looks_like_code(line) && !self.is_harmless(line);
        if is_code { GAP.to_owned() } else { line.split('`').enumerate().map(part).collect() }
    }

    fn is_operation(&self, [left, operator, right]: [&str; 3]) -> bool {
        let is_operand = |word: &str| {
            let first = prose::words(word).next();
            first.is_some_and(|first| {
                first.kind == WordKind::Number
                    || (first.kind == WordKind::Name && self.0.iter().any(|name| name == first.text))
            })
        };
        OPERATORS.split(' ').any(|known| known == operator)
            || (["-", "/"].contains(&operator) && is_operand(left) && is_operand(right))
    }

    /// Code that stands in a sentence with no backticks: an operation, a call or an index.
    fn without_formulas(&self, text: &str) -> String {
        let words = words_of(text);
        let mut is_cut = vec![false; words.len()];
        for (at, word) in words.iter().enumerate() {
            let is_code = |three: &[Word<'_>]| {
                let is_applied = three[0].kind == WordKind::Name
                    && ["(", "["].contains(&three[1].text)
                    && three[0].range().end == three[1].start;
                is_applied
                    || (three[0].ends_operand()
                        && self.is_operation([three[0].text, three[1].text, three[2].text]))
            };
            let around = match words.get(at.wrapping_sub(1)).zip(words.get(at + 1)) {
                Some((left, right)) if !left.is_empty() && self.is_operation([left, word, right]) => {
                    at - 1..at + 2
                }
                _ if Vec::from_iter(prose::words(word)).windows(3).any(is_code) => at..at + 1,
                _ => continue,
            };
            let code = words[around.clone()].join(" ");
            if !self.is_harmless(code.trim_end_matches(['.', ',', ':', ';', '?', '!']).trim_matches('*')) {
                is_cut[around].fill(true);
            }
        }
        let mut kept: Vec<&str> =
            words.iter().zip(is_cut).map(|(word, is_cut)| if is_cut { GAP } else { word }).collect();
        kept.dedup_by(|a, b| *a == GAP && *b == GAP);
        kept.join(" ")
    }
}

/// Split at spaces, but not inside a call or an index.
fn words_of(text: &str) -> Vec<&str> {
    let (mut words, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match character {
            '(' if depth == 0 && at == start => {}
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            ' ' if depth == 0 => {
                words.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    words.push(&text[start..]);
    words
}
