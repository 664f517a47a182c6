//! What a model says of the values at a step: `[step 7: t = 2]` as we ask, or the same in a sentence.
//!
//! A sentence may be about the run that should have been, in any language. So only a citation can be called false.

use std::collections::HashSet;
use std::ops::Range;

use blockwise_project::literal::Literal;
use blockwise_project::prose::{self, Word, WordKind};
use blockwise_project::text::{is_name_character, leading_name};

use super::mentions;

/// In the order in which they are tried, since `x == 0 is False` has two.
const LINKS: [&str; 6] = ["returns", "is", "=", "==", "→", "->"];
const RESULTS: [&str; 5] = ["return", "return value", "returned", "__return__", "_ret"];
const BRACKETS: [(char, char); 5] = [('[', ']'), ('［', '］'), ('(', ')'), ('【', '】'), ('（', '）')];
const MARKUP: [char; 6] = [' ', '\u{a0}', '\u{202f}', '`', '*', '\\'];
const LONGEST_CITATION: usize = 4000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Expression(String),
    /// What a function gave back: that of this call or name, if one is given.
    Result(Option<String>),
    /// No subject can be made out, and the value has all the words.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wording {
    /// In the form that we ask for.
    Cited,
    /// In a citation's brackets, with a word that we do not know in place of `=` or of "step".
    Glossed,
    /// `t = 2` or `t is 2`, in a sentence that names a step.
    Stated,
    /// With some other word between the two, which may mean anything.
    Loose,
}

impl Wording {
    pub fn is_bracketed(self) -> bool {
        matches!(self, Self::Cited | Self::Glossed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// From 0, though it is written from 1.
    pub step: usize,
    pub subject: Subject,
    /// These two are as they are written.
    pub link: String,
    pub value: String,
    pub wording: Wording,
}

/// In the text's order, each once.
pub fn find(text: &str) -> Vec<Claim> {
    let mut claims = Vec::new();
    for line in text.lines() {
        let mut done = 0;
        for (range, cited) in citations(line) {
            claims.extend(in_sentences(&line[done..range.start]).chain(cited));
            done = range.end;
        }
        claims.extend(in_sentences(&line[done..]));
    }
    let mut seen = HashSet::new();
    claims.retain(|claim| seen.insert(claim.clone()));
    claims
}

/// Each `[step 7: ...]` of a line, with what it claims.
pub fn citations(line: &str) -> Vec<(Range<usize>, Vec<Claim>)> {
    let mut end = 0;
    let citation = |((mention, number), is_step): ((Range<usize>, usize), bool)| {
        let lead = line[..mention.start].trim_end_matches(MARKUP);
        let (open, close) = BRACKETS.into_iter().find(|(open, _)| lead.ends_with(*open))?;
        let start = Some(lead.len() - open.len_utf8()).filter(|&start| start >= end)?;
        let rest = &line[mention.end..line.floor_char_boundary(mention.end + LONGEST_CITATION)];
        let length = closing(rest, open, close)?;
        let (inside, after) =
            (rest[..length].trim_matches(MARKUP), &line[mention.end + length + close.len_utf8()..]);
        let (mut claims, after) = match inside {
            // As our own answers have it.
            "" => (vec![whole_line(after, number - 1).filter(|_| open == '[')?], ""),
            _ if open != '[' && !inside.starts_with([':', '：']) => return None,
            _ => (cited(inside, number - 1), after),
        };
        if !is_step {
            claims.retain(|claim| claim.subject != Subject::Unreadable);
            claims.iter_mut().for_each(|claim| claim.wording = Wording::Glossed);
            claims.first()?;
        }
        end = line.len() - after.len();
        Some((start..end, claims))
    };
    let mut all = Vec::from_iter(mentions::steps(line).into_iter().map(|step| (step, true)));
    all.extend(mentions::labels(line).into_iter().map(|label| (label, false)));
    all.sort_by_key(|((range, _), _)| range.start);
    all.into_iter().filter_map(citation).collect()
}

/// A bracket in a string does not count, unless the string is only an apostrophe.
fn closing(text: &str, open: char, close: char) -> Option<usize> {
    let first = |characters: &mut dyn Iterator<Item = (usize, char)>| {
        let mut depth = 0;
        let mut closes = characters.filter(|&(_, next)| {
            depth += i32::from(next == open) - i32::from(next == close);
            depth < 0
        });
        closes.next().map(|(at, _)| at)
    };
    let mut signs = prose::words(text).filter_map(|word| Some((word.start, word.text.chars().next()?)));
    first(&mut signs).or_else(|| first(&mut text.char_indices()))
}

fn whole_line(words: &str, step: usize) -> Option<Claim> {
    let (name, value) = words.trim_matches(MARKUP).split_once(" = ")?;
    (leading_name(name) == name && Literal::parse(value).is_some()).then(|| claim(words, step))
}

/// `words` follow the number: `: t = 2, i = 0`, or `: t = 2; step 9: t = 3`.
fn cited(words: &str, mut step: usize) -> Vec<Claim> {
    let words = words.replace('`', "");
    if words.starts_with(|first: char| "-–—/&".contains(first)) && words.contains([':', '：']) {
        let value = words.split_once([':', '：']).unwrap_or_default().1.trim().to_owned();
        return vec![unreadable(&value, step)];
    }
    let mut claims = Vec::new();
    for mut part in parts(&words) {
        if let Some((mention, number)) =
            mentions::steps(part).into_iter().next().filter(|(range, _)| range.start == 0)
        {
            (step, part) = (number - 1, without_lead(&part[mention.end..]));
        }
        if let Some((mention, _)) = mentions::lines(part).first().filter(|(range, _)| range.start <= 1) {
            let rest = part[mention.end..].trim_start_matches(')');
            part = without_lead(rest);
        }
        claims.extend((!part.is_empty()).then(|| claim(part, step)));
    }
    claims
}

fn without_lead(words: &str) -> &str {
    words.trim_start_matches(|first: char| first.is_whitespace() || ":：,*".contains(first)).trim_end()
}

fn depth_change(word: &Word<'_>) -> i32 {
    match word.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Cut at commas, except those of `a, b = 4, 9`.
fn parts(words: &str) -> Vec<&str> {
    let (words, mut depth) = (without_lead(words), 0);
    let is_cut = |word: &Word<'_>| {
        depth += depth_change(word);
        depth == 0 && [",", ";", "，", "；", "、"].contains(&word.text)
    };
    let cuts = prose::words(words)
        .filter(is_cut)
        .map(|word| word.range())
        .chain(std::iter::once(words.len()..words.len()));
    let (mut all, mut start) = (Vec::<Range<usize>>::new(), 0);
    for cut in cuts {
        let is_target = |range: &Range<usize>| {
            words[range.clone()].split(',').all(|name| leading_name(name.trim()) == name.trim())
        };
        match all.last_mut() {
            Some(last) if is_target(last) || Literal::parse(&words[start..cut.start]).is_some() => {
                last.end = cut.start;
            }
            _ => all.push(start..cut.start),
        }
        start = cut.end;
    }
    all.into_iter().map(|range| words[range].trim()).collect()
}

/// `t = 2`, `a, b = 4, 9`, `x == 0 is False` or `returns 3`.
fn claim(words: &str, step: usize) -> Claim {
    let words = words.trim_matches(MARKUP);
    let (all, mut depth) = (prose::words(words), 0);
    let outermost = Vec::from_iter(all.filter(|word| {
        depth += depth_change(word);
        depth == 0
    }));
    let sides = |link: &Word<'_>| {
        let value = words[link.range().end..].trim_matches(MARKUP);
        // A remark in parentheses may follow.
        let remark = Literal::leading(value)
            .map(|(_, rest)| rest)
            .filter(|rest| rest.starts_with(" (") || rest.trim_start().starts_with('（'));
        (words[..link.start].trim_matches(MARKUP), &value[..value.len() - remark.map_or(0, str::len)])
    };
    let has_value = |link: &&Word<'_>| !readings(sides(link).1).is_empty();
    let known =
        LINKS.iter().flat_map(|link| outermost.iter().filter(move |word| word.text == *link)).find(has_value);
    let other = || {
        outermost.iter().filter(|word| word.kind == WordKind::Name || word.text == "return").find(has_value)
    };
    let Some(link) = known.or_else(|| outermost.iter().find(|word| word.text == "=")).or_else(other) else {
        return unreadable(words, step);
    };
    let (subject, value) = sides(link);
    let is_known = LINKS.contains(&link.text) || link.text == "return";
    let subject = match subject {
        "" => Subject::Result(None),
        _ if RESULTS.contains(&subject) => Subject::Result(None),
        _ if link.text == "returns" => Subject::Result(Some(subject.to_owned())),
        _ => Subject::Expression(subject.to_owned()),
    };
    let wording = if is_known { Wording::Cited } else { Wording::Glossed };
    Claim { step, subject, link: link.text.to_owned(), value: value.to_owned(), wording }
}

fn unreadable(words: &str, step: usize) -> Claim {
    Claim {
        step,
        subject: Subject::Unreadable,
        link: String::new(),
        value: words.to_owned(),
        wording: Wording::Cited,
    }
}

/// What a written value may mean. In much of the world `1,5` is one number, and elsewhere `1,500` is.
pub fn readings(value: &str) -> Vec<Literal> {
    let is_number =
        value.contains(',') && value.chars().all(|next| next.is_ascii_digit() || ",.-".contains(next));
    let numbers = [value.replace(',', "."), value.replace(',', "")].into_iter().filter(|_| is_number);
    let all = numbers.chain((!value.trim().is_empty()).then(|| format!("({value})")));
    all.filter_map(|text| Literal::parse(&text)).collect()
}

/// Of each sentence that names one step.
fn in_sentences(text: &str) -> impl Iterator<Item = Claim> {
    let sentences = text
        .split(['。', '；', '！', '？'])
        .flat_map(|part| part.split(". "))
        .flat_map(|part| part.split("; "));
    sentences.filter(|sentence| sentence.len() <= LONGEST_CITATION).flat_map(|sentence| {
        let [(_, number)] = mentions::steps(sentence)[..] else { return Vec::new() };
        let plain = sentence.replace('`', " ").replace("**", " ");
        let links = prose::words(&plain)
            .filter(|word| word.kind == WordKind::Name || ["=", "==", "is"].contains(&word.text));
        let stated = |link: Word<'_>| {
            let written = plain[link.range().end..].trim_start();
            let (_, rest) = Literal::leading(written)?;
            let goes_on = rest.trim_start().starts_with(['+', '-', '*', '/', '%', '<', '>', '=', '['])
                || rest.strip_prefix(',').and_then(Literal::leading).is_some();
            let subject =
                Subject::Expression(place_ending(&plain[..link.start]).filter(|_| !goes_on)?.to_owned());
            let wording = if link.kind == WordKind::Name { Wording::Loose } else { Wording::Stated };
            Some(Claim {
                step: number - 1,
                subject,
                link: link.text.to_owned(),
                value: written[..written.len() - rest.len()].to_owned(),
                wording,
            })
        };
        links.filter_map(stated).collect()
    })
}

/// The name, with any fields and indexes, that ends a text and is no operand or argument.
fn place_ending(text: &str) -> Option<&str> {
    let text = text.trim_end();
    let before = text.trim_end_matches(|last: char| is_name_character(last) || ".[]'\"".contains(last));
    let is_argument = before.strip_suffix('(').is_some_and(|callee| callee.ends_with(is_name_character));
    let is_operand =
        before.trim_end().ends_with(['+', '-', '*', '/', '%', '<', '>', '=']) && before.trim().len() > 1;
    Some(&text[before.len()..]).filter(|place| !place.is_empty() && !is_argument && !is_operand)
}
