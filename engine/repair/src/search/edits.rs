//! The slips of one token that programmers make, undone, each with how likely it is.

use std::collections::BTreeMap;
use std::ops::Range;

use blockwise_analysis::ranking::Suspect;
use blockwise_project::project::{FileId, Project};
use blockwise_recording::Recording;
use blockwise_running::parser::{LogicalLine, Token, TokenKind as Kind};

const MOST_STATEMENTS: usize = 60;
/// A longer statement is a table of data, which would take the whole budget.
const MOST_TOKENS: usize = 200;
const MOST_NAMES: usize = 8;

/// Each operator, and what it may have been meant as, likeliest first.
const OPERATORS: [(&str, &str); 24] = [
    ("<", "<= > == >="),
    ("<=", "< >= == >"),
    (">", ">= < == <="),
    (">=", "> <= == <"),
    ("==", "!= >= <= > <"),
    ("!=", "== < >"),
    ("+", "- *"),
    ("-", "+ *"),
    ("*", "+ ** / //"),
    ("/", "// *"),
    ("//", "/ % *"),
    ("%", "// /"),
    ("**", "*"),
    ("+=", "-= = *="),
    ("-=", "+= ="),
    ("*=", "+= ="),
    ("/=", "//= *="),
    ("//=", "/= %="),
    ("&", "| ^"),
    ("|", "& ^"),
    ("^", "** & |"),
    ("<<", ">>"),
    (">>", "<<"),
    ("is", "=="),
];
const TWINS: [[&str; 2]; 18] = [
    ["and", "or"],
    ["True", "False"],
    ["break", "continue"],
    ["min", "max"],
    ["any", "all"],
    ["floor", "ceil"],
    ["lower", "upper"],
    ["islower", "isupper"],
    ["startswith", "endswith"],
    ["lstrip", "rstrip"],
    ["find", "rfind"],
    ["append", "extend"],
    ["pop", "popleft"],
    ["keys", "values"],
    ["left", "right"],
    ["sin", "cos"],
    ["int", "float"],
    ["len", "sum"],
];

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    path: String,
    /// In the file's bytes.
    range: Range<usize>,
    text: String,
}

impl Edit {
    pub fn apply(&self, project: &Project) -> Project {
        let code = project.text(&self.path).unwrap_or_default();
        project
            .with_file(&self.path, &[&code[..self.range.start], &self.text, &code[self.range.end..]].concat())
    }
}

/// Likeliest first. `files` has the lines of each file that the suspects are in.
pub fn at(
    recording: &Recording,
    suspects: &[Suspect],
    files: impl Iterator<Item = (FileId, Vec<LogicalLine>)>,
) -> Vec<Edit> {
    let files: BTreeMap<FileId, Vec<Token>> =
        files.map(|(file, lines)| (file, lines.into_iter().flat_map(|line| line.tokens).collect())).collect();
    let mut weighed: Vec<(f64, Edit)> = Vec::new();
    for suspect in suspects.iter().take(MOST_STATEMENTS) {
        let span = recording.program().site(suspect.site).span;
        let Some(tokens) = files.get(&span.file) else { continue };
        let [first, end] =
            [span.start, span.end].map(|at| tokens.partition_point(|token| token.start < at as usize));
        let statement = Statement::new(recording, suspect, &tokens[first..end]);
        // An assertion is the user's word on what is right.
        let is_assertion = statement.tokens.first().is_some_and(|first| first.text == "assert");
        if is_assertion || statement.tokens.len() > MOST_TOKENS {
            continue;
        }
        for (weight, range, text) in (0..statement.tokens.len()).flat_map(|at| statement.options(at)) {
            weighed.push((
                weight * suspect.score,
                Edit { path: recording.program().path(span.file).to_owned(), range, text },
            ));
        }
    }
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    weighed.into_iter().map(|(_, edit)| edit).collect()
}

/// A weight, what to replace, and with what.
type Change = (f64, Range<usize>, String);

struct Statement<'a> {
    tokens: &'a [Token],
    /// The variables of its frame, each with the kind of value that it last had.
    variables: Vec<(&'a str, String)>,
}

impl<'a> Statement<'a> {
    fn new(recording: &'a Recording, suspect: &Suspect, tokens: &'a [Token]) -> Self {
        let last = recording.site_steps(suspect.site).last().map_or(0, |&step| step as usize);
        let time = recording.completion(last);
        let held = recording.variables(recording.steps()[last].frame, time);
        let held = held.filter(|(_, value)| !recording.is_definition(*value, time));
        let kind = |value| {
            let first = recording.repr(value, time, 1).chars().next().unwrap_or_default();
            if first == '-' || first.is_ascii_digit() {
                "number".to_owned()
            } else {
                first.to_string().replace('"', "'").replace('T', "F")
            }
        };
        Self { tokens, variables: held.map(|(name, value)| (name, kind(value))).collect() }
    }

    fn text(&self, at: Option<usize>) -> &str {
        at.and_then(|at| self.tokens.get(at)).map_or("", |token| &token.text)
    }

    fn kind_of(&self, name: &str) -> Option<&str> {
        self.variables.iter().find(|(variable, _)| *variable == name).map(|(_, kind)| kind.as_str())
    }

    fn options(&self, at: usize) -> Vec<Change> {
        let token = &self.tokens[at];
        let swaps = match token.kind {
            Kind::Number => numbers(&token.text),
            Kind::Name => [twins(&token.text), self.names(at)].concat(),
            Kind::Keyword | Kind::Operator => [twins(&token.text), self.operators(at)].concat(),
            Kind::String | Kind::UnclosedString | Kind::Unknown => Vec::new(),
        };
        let swaps = swaps.into_iter().map(|(weight, text)| (weight, token.range(), text));
        swaps.chain(self.negations(at)).chain(self.bounds(at)).collect()
    }

    fn operators(&self, at: usize) -> Vec<(f64, String)> {
        let text = self.text(Some(at));
        let is_binary = at > 0 && self.tokens[at - 1].ends_operand();
        let others = match OPERATORS.iter().find(|(operator, _)| *operator == text) {
            Some((_, others)) if is_binary && self.text(Some(at + 1)) != "not" => others,
            None if text == "="
                && self.opener(at).is_none()
                && self.tokens.len()
                    > 3 - usize::from(self.tokens.last().is_some_and(|last| last.kind == Kind::Name)) =>
            {
                "+= *= -="
            }
            None if text == "=" && at == 1 => return vec![(0.3, "+=".to_owned())],
            _ if text == "-" && !is_binary => return vec![(0.6, String::new())],
            _ => return Vec::new(),
        };
        let first = if text == "=" { 0.7 } else { 1.0 };
        (0..)
            .zip(others.split(' '))
            .map(|(rank, other)| (first * 0.7f64.powi(rank), other.to_owned()))
            .collect()
    }

    /// Another variable of the same kind in place of this one.
    fn names(&self, at: usize) -> Vec<(f64, String)> {
        let (name, before, after) =
            (self.text(Some(at)), self.text(at.checked_sub(1)), self.text(Some(at + 1)));
        if before == "." || before == "for" || after == "(" || (after == "=" && self.opener(at).is_some()) {
            return Vec::new();
        }
        let kind = self.kind_of(name);
        let weight = if after == "=" { 0.3 } else { 0.6 };
        let others = self.variables.iter().filter(|(other, _)| *other != name);
        let is_alike = |other_kind: &str| kind.is_none_or(|kind| kind == other_kind);
        let alike = others.clone().filter(|(_, other_kind)| is_alike(other_kind)).count().max(1) as f64;
        let weighed = |(other, other_kind): &(&str, String)| {
            (if is_alike(other_kind) { weight / alike.sqrt() } else { 0.1 }, (*other).to_owned())
        };
        others.rev().take(MOST_NAMES).map(weighed).collect()
    }

    fn negations(&self, at: usize) -> Option<Change> {
        let (token, next) = (&self.tokens[at], self.tokens.get(at + 1)?);
        let is_loop = || {
            self.tokens[..at]
                .iter()
                .rfind(|token| ["for", "in"].contains(&token.text.as_str()))
                .is_some_and(|token| token.text == "for")
        };
        let insert = |weight, at: usize| Some((weight, at..at, "not ".to_owned()));
        match token.text.as_str() {
            "not" => Some((1.0, token.start..next.start, String::new())),
            "in" if !is_loop() && self.text(at.checked_sub(1)) != "not" => insert(0.9, token.start),
            "is" if next.text != "not" => insert(0.9, next.start),
            "if" | "elif" | "while" if next.text != "not" => {
                let compares = |token: &Token| {
                    ["<", "<=", ">", ">=", "==", "!=", "in", "is"].contains(&token.text.as_str())
                };
                insert(0.8, next.start).filter(|_| !self.tokens[at..].iter().any(compares))
            }
            _ => None,
        }
    }

    /// Off by one: a `+ 1` too many, or one missing from an index, a range's bound or a comparison.
    fn bounds(&self, at: usize) -> Vec<Change> {
        let (token, after) = (&self.tokens[at], self.text(Some(at + 1)));
        if !token.ends_operand() {
            return Vec::new();
        }
        let end = token.range().end;
        if let Some(one) =
            self.tokens.get(at + 2).filter(|one| one.text == "1" && ["+", "-"].contains(&after))
        {
            return vec![(0.9, end..one.range().end, String::new())];
        }
        let is_number = match token.text.as_str() {
            ")" => self.opener(at).is_some_and(|open| self.text(open.checked_sub(1)) == "len"),
            name => token.kind == Kind::Name && self.kind_of(name).is_none_or(|kind| kind == "number"),
        };
        let is_bound = self.opener(at + 1).is_some_and(|open| {
            let before = open.checked_sub(1);
            self.text(before) == "range"
                || (self.tokens[open].text == "["
                    && before.is_some_and(|before| self.tokens[before].ends_operand()))
        });
        let weight = match after {
            "," | ")" | "]" | ":" if is_bound => 0.55,
            "" | ":" if self.tokens[0].text != "for" => 0.25,
            _ => return Vec::new(),
        };
        [" + 1", " - 1"]
            .into_iter()
            .filter(|_| is_number)
            .map(|text| (weight, end..end, text.to_owned()))
            .collect()
    }

    /// The bracket that is open just before a token.
    fn opener(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        (0..at).rfind(|&earlier| {
            let text = self.text(Some(earlier));
            depth += i32::from([")", "]", "}"].contains(&text)) - i32::from(["(", "[", "{"].contains(&text));
            depth < 0
        })
    }
}

fn twins(word: &str) -> Vec<(f64, String)> {
    let others = TWINS.iter().filter(|pair| pair.contains(&word)).flatten().filter(|other| **other != word);
    others.map(|other| (0.9, (*other).to_owned())).collect()
}

fn numbers(written: &str) -> Vec<(f64, String)> {
    let (digits, suffix) = written.strip_suffix(".0").map_or((written, ""), |digits| (digits, ".0"));
    let Ok(number) = digits.parse::<i32>().map(i64::from) else { return Vec::new() };
    let mut others: Vec<(f64, i64)> = Vec::new();
    let lower = if number == 0 { 0.5 } else { 0.8 };
    for (weight, other) in [
        (0.8, number + 1),
        (lower, number - 1),
        (0.4, 0),
        (0.4, 1),
        (0.3, number + 2),
        (0.25, (number - 2).max(0)),
    ] {
        others.extend(
            (other != number && others.iter().all(|seen| seen.1 != other)).then_some((weight, other)),
        );
    }
    others.into_iter().map(|(weight, other)| (weight, format!("{other}{suffix}"))).collect()
}
