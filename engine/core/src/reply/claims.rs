//! What a model says of a run's values: `[step 7: t = 2]` as we ask, or the same in a plain sentence.
//!
//! To call a true remark false is worse than to miss a false one. So what a sentence says after
//! "should", "if" and their like is no claim, and neither is a value that is only part of a sum.

use std::ops::Range;

use crate::literal::Literal;
use crate::{scan, tokens};

const LINKS: [&str; 16] = [
    "==",
    "=",
    "is now",
    "is still",
    "is set to",
    "is equal to",
    "is",
    "was",
    "equals",
    "becomes",
    "became",
    "holds",
    "stays",
    "remains",
    "ends up as",
    "evaluates to",
];
const RETURNS: [&str; 5] = ["returns", "returned", "returning", "gives", "gave"];
const HEDGES: &str = "should would could must if unless whether when whenever once until while expected expects \
    expect instead rather not never need needs change changing replace replacing fix fixed fixes correct corrected \
    suppose assume assuming ensure ensures will want wants check checks checking";
/// After one of these, a sentence states facts again.
const TURNS: [&str; 6] = ["but", "however", "because", "whereas", "actually", "yet"];
/// What may follow a value that is the whole of what is claimed, beside punctuation.
const AFTER_VALUE: &str = "and at in on after before but instead rather so which because when while here now \
    again for since as not the then";
const LONGEST_CLAIM: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Expression(String),
    /// What a function gave back: that of this call or name, if one is given.
    Result(Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// From 0, though it is written from 1.
    Step(usize),
    Line(u32),
    Nowhere,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub subject: Subject,
    pub value: Literal,
    pub anchor: Anchor,
    /// It is in the form that we ask for, so it is surely meant as a claim.
    pub is_cited: bool,
}

/// Each `step 7` or `line 3`, as the word says, with its number.
pub fn mentions(text: &str, word: &str) -> Vec<(Range<usize>, usize)> {
    let lower = text.to_ascii_lowercase();
    let mention = |(start, _): (usize, &str)| {
        let rest = text[start + word.len()..].trim_start_matches([' ', '#']);
        let digits = scan::leading_name(rest);
        let number = digits.parse().ok().filter(|&number| number > 0)?;
        let range = start..text.len() - rest.len() + digits.len();
        (!text[..start].ends_with(scan::is_name_character)).then_some((range, number))
    };
    lower.match_indices(word).filter_map(mention).collect()
}

/// `prose` has no code blocks in it.
pub fn find(prose: &str) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    for sentence in prose.lines().flat_map(sentences).filter(|own| own.len() <= LONGEST_CLAIM) {
        let mut at = 0;
        while let Some(character) = sentence[at..].chars().next() {
            let Some((claim, end)) = claim_linked_at(sentence, at) else {
                at += character.len_utf8();
                continue;
            };
            claims.extend(Some(claim).filter(|claim| !claims.contains(claim)));
            at = end;
        }
    }
    claims
}

fn sentences(line: &str) -> Vec<&str> {
    let (mut all, mut start, mut is_code) = (Vec::new(), 0, false);
    for (at, character) in line.char_indices() {
        is_code ^= character == '`';
        if !is_code
            && ".!?;".contains(character)
            && line[at + 1..].starts_with(' ')
            && !line[..at].ends_with('.')
        {
            all.push(&line[start..=at]);
            start = at + 1;
        }
    }
    all.extend([&line[start..]]);
    all
}

/// The claim whose verb or `=` starts at this byte, and the byte at which it ends.
fn claim_linked_at(sentence: &str, at: usize) -> Option<(Claim, usize)> {
    let (before, rest) = sentence.split_at(at);
    let opens = |link: &&str| match rest.strip_prefix(link) {
        Some(_) if link.starts_with('=') => !before.ends_with(['=', '!', '<', '>', '+', '-', '*', '/', '%']),
        Some(after) => !before.ends_with(scan::is_name_character) && after.starts_with(' '),
        None => false,
    };
    let link = LINKS.into_iter().chain(RETURNS).find(opens)?;
    let (value, after) = Literal::leading(rest[link.len()..].trim_start_matches([' ', '`', '*']))?;
    let citation = citation_around(before);
    if !is_whole(after, citation.is_some()) || (citation.is_none() && is_hedged(before)) {
        return None;
    }
    let named = subject_ending(before, citation.filter(|_| !link.starts_with('=')));
    let subject = match named {
        _ if RETURNS.contains(&link) => Subject::Result(named.map(str::to_owned)),
        named => Subject::Expression(named?.to_owned()),
    };
    let end = sentence.len() - after.len();
    let (step, line) = (nearest(sentence, "step", at..end), nearest(sentence, "line", at..end));
    let anchor = match (step, line.and_then(|line| u32::try_from(line).ok())) {
        (Some(step), _) => Anchor::Step(step - 1),
        (_, Some(line)) => Anchor::Line(line),
        _ => Anchor::Nowhere,
    };
    Some((Claim { subject, value, anchor, is_cited: citation.is_some() }, end))
}

/// Where the words of a `[step 7: ...` start, if `before` ends inside one.
fn citation_around(before: &str) -> Option<usize> {
    let (mention, _) = mentions(before, "step").pop()?;
    let inside = before[mention.end..].strip_prefix([':', ','])?;
    let is_open = inside.matches(']').count() <= inside.matches('[').count();
    (is_open && before[..mention.start].ends_with('[')).then_some(mention.end + 1)
}

fn is_whole(after: &str, is_cited: bool) -> bool {
    let next = after.trim_start_matches(['`', '*']).trim_start();
    let is_closed = after.starts_with('`') && !next.starts_with(['+', '-', '/']);
    let word = scan::leading_name(next).to_lowercase();
    let is_arithmetic = after.trim_start().starts_with(['+', '-', '/', '%', '<', '>', '=', '[', '^'])
        || after.starts_with(" *")
        || after.strip_prefix(['*', '.']).is_some_and(|rest| rest.starts_with(scan::is_name_character));
    is_closed
        || (!is_arithmetic && (word.is_empty() || is_cited || AFTER_VALUE.split(' ').any(|own| own == word)))
}

fn is_hedged(before: &str) -> bool {
    // The `if` of quoted code is not the sentence's own.
    let prose = before.split('`').step_by(2).collect::<Vec<_>>().join(" ").to_lowercase();
    let words = prose.rsplit(|c: char| !c.is_alphabetic() && c != '\'');
    let mut clause = words.take_while(|word| !TURNS.contains(word));
    clause.any(|word| word.ends_with("n't") || HEDGES.split(' ').any(|hedge| hedge == word))
}

/// The expression that ends `before`: a span of code, or a name with its indexes, calls and fields.
fn subject_ending(before: &str, cited_from: Option<usize>) -> Option<&str> {
    let text = before.trim_end_matches([' ', '*']);
    if let Some(code) = text.strip_suffix('`').filter(|code| code.matches('`').count() % 2 == 1) {
        let code = code.rsplit('`').next()?;
        let condition = ["if ", "elif ", "while "].iter().find_map(|word| code.strip_prefix(word));
        return Some(condition.unwrap_or(code).trim_end_matches(':')).filter(|own| !own.is_empty());
    }
    let mut depth = 0;
    let is_outside = |&(_, character): &(usize, char)| {
        depth += i32::from(")]}".contains(character)) - i32::from("([{".contains(character));
        depth < 0 || (depth == 0 && !scan::is_name_character(character) && !".([".contains(character))
    };
    let start = text.char_indices().rev().find(is_outside).map_or(0, |(at, own)| at + own.len_utf8());
    let lead = text[..start].trim_end();
    if lead.ends_with(['+', '-', '/', '%', '<', '>', '=']) || text[..start].ends_with("* ") {
        return cited_from.map(|from| text[from..].trim());
    }
    // "The length of xs is 3" is not about `xs`, and in `f(n=3)` nothing is claimed of `n`.
    let is_of_another = lead.ends_with(" of") && !lead.ends_with("value of");
    let is_argument =
        depth < 0 && lead.strip_suffix('(').is_some_and(|own| own.ends_with(scan::is_name_character));
    let starts_with_name =
        tokens::of(&text[start..]).first().is_some_and(|first| first.kind == tokens::Kind::Name);
    (starts_with_name && !is_of_another && !is_argument).then(|| &text[start..])
}

/// The number of the mention that a claim is about: one straight after it, else the last before it, else the next.
fn nearest(sentence: &str, word: &str, claim: Range<usize>) -> Option<usize> {
    let all = mentions(sentence, word);
    let next = all.iter().find(|(own, _)| own.start >= claim.end);
    let is_attached = |(own, _): &&(Range<usize>, usize)| {
        let between = sentence[claim.end..own.start].trim_matches([' ', '`', '*', '(', '[']);
        ["", "at", "in", "on", "after", "before"].contains(&between)
    };
    next.filter(is_attached).or(all.iter().rfind(|(own, _)| own.end <= claim.start)).or(next).map(|own| own.1)
}
