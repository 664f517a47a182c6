//! What a model says of a run's values: `[step 7: t = 2]` as we ask, or the same in a plain sentence.
//!
//! To call a true remark false is worse than to miss a false one. So what a sentence says after
//! "should", "if" and their like is no claim, and neither is a value that is only part of a sum.

use std::ops::Range;

use blockwise_project::literal::Literal;
use blockwise_project::prose::{self, Word, WordKind};
use blockwise_project::text::{is_name_character, leading_name};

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
    suppose assume assuming ensure ensures will want wants check checks checking initialize initialise use using try make";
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
    /// The words of a citation in which no value can be made out.
    Unreadable(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whereabouts {
    /// From 0, though it is written from 1.
    Step(usize),
    Line(u32),
    Nowhere,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub subject: Subject,
    pub value: Literal,
    pub anchor: Whereabouts,
    /// It is in the form that we ask for, so it is surely meant as a claim.
    pub is_cited: bool,
}

/// Each `step 7` or `line 3`, as the word says, with its number.
pub fn mentions(text: &str, word: &str) -> Vec<(Range<usize>, usize)> {
    let lower = text.to_ascii_lowercase();
    let mention = |(start, _): (usize, &str)| {
        let rest = text[start + word.len()..].trim_start_matches([' ', '#']);
        let digits = leading_name(rest);
        let number = digits.parse().ok().filter(|&number| number > 0)?;
        let range = start..text.len() - rest.len() + digits.len();
        (!text[..start].ends_with(is_name_character)).then_some((range, number))
    };
    lower.match_indices(word).filter_map(mention).collect()
}

/// `prose` has no code blocks in it.
pub fn find(prose: &str) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    let (cited, rest) = split_citations(prose);
    cited.into_iter().for_each(|claim| claims.extend(Some(claim).filter(|claim| !claims.contains(claim))));
    for sentence in rest.lines().flat_map(sentences).filter(|sentence| sentence.len() <= LONGEST_CLAIM) {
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

/// Each `[step 7: ...]`, with its step from 0 and its words.
pub fn citations(text: &str) -> Vec<(Range<usize>, usize, &str)> {
    let mut end = 0;
    let citation = |(mention, step): (Range<usize>, usize)| {
        let start = text[..mention.start].strip_suffix('[').map(str::len).filter(|&start| start >= end)?;
        let line = text[mention.end..].strip_prefix([':', ','])?.lines().next()?;
        let mut depth = 0;
        let closes = |word: &Word<'_>| {
            depth += i32::from(word.text == "[") - i32::from(word.text == "]");
            depth < 0
        };
        let length = prose::words(line).find(closes)?.start;
        end = mention.end + length + 2;
        Some((start..end, step - 1, line[..length].trim()))
    };
    mentions(text, "step").into_iter().filter_map(citation).collect()
}

/// The claims in the form that we ask for, and the text without them.
fn split_citations(prose: &str) -> (Vec<Claim>, String) {
    let (mut claims, mut rest, mut done) = (Vec::new(), String::new(), 0);
    for (range, step, words) in citations(prose) {
        let claim =
            |(subject, value)| Claim { subject, value, anchor: Whereabouts::Step(step), is_cited: true };
        let unreadable = || vec![(Subject::Unreadable(words.to_owned()), Literal::None)];
        claims.extend(cited_values(words).unwrap_or_else(unreadable).into_iter().map(claim));
        rest += &prose[done..range.start];
        done = range.end;
    }
    (claims, rest + &prose[done..])
}

/// `t = 2, i = 0`, or one claim such as `a, b = 4, 9`, `x == 0 is False` or `returns 3`.
pub fn cited_values(words: &str) -> Option<Vec<(Subject, Literal)>> {
    let one = |words: &str| {
        let all = Vec::from_iter(prose::words(words));
        let mut links = ["returns", "is", "=", "=="]
            .into_iter()
            .flat_map(|link| all.iter().filter(move |word| word.text == link));
        links.find_map(|link| {
            let (subject, value) = (words[..link.start].trim(), &words[link.range().end..]);
            let value = Literal::parse(&format!("({value})")).filter(|_| !value.trim().is_empty())?;
            let named = (!subject.is_empty()).then(|| subject.to_owned());
            Some((
                if link.text == "returns" { Subject::Result(named) } else { Subject::Expression(named?) },
                value,
            ))
        })
    };
    let (words, listed) = (words.replace('`', ""), format!("({})", words.replace('`', "")));
    let items = prose::bracketed(&listed)
        .and_then(|(items, _)| items.into_iter().map(one).collect::<Option<Vec<_>>>());
    items.filter(|items| !items.is_empty()).or_else(|| Some(vec![one(&words)?]))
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
        Some(after) => !before.ends_with(is_name_character) && after.starts_with(' '),
        None => false,
    };
    let link = LINKS.into_iter().chain(RETURNS).find(opens)?;
    let (value, after) = Literal::leading(rest[link.len()..].trim_start_matches([' ', '`', '*']))?;
    if !is_whole(after) || is_hedged(before) {
        return None;
    }
    let named = subject_ending(before);
    // In `a, b = 4, 9`, the 4 is not `b`'s.
    let has_more = after.strip_prefix(',').and_then(Literal::leading).is_some();
    if has_more && link == "=" {
        return None;
    }
    let subject = match named {
        _ if RETURNS.contains(&link) => Subject::Result(named.map(str::to_owned)),
        named => Subject::Expression(named?.to_owned()),
    };
    let end = sentence.len() - after.len();
    let (step, line) = (nearest(sentence, "step", at..end), nearest(sentence, "line", at..end));
    let anchor = match (step, line.and_then(|line| u32::try_from(line).ok())) {
        (Some(step), _) => Whereabouts::Step(step - 1),
        (_, Some(line)) => Whereabouts::Line(line),
        _ => Whereabouts::Nowhere,
    };
    Some((Claim { subject, value, anchor, is_cited: false }, end))
}

fn is_whole(after: &str) -> bool {
    let next = after.trim_start_matches(['`', '*']).trim_start();
    let word = leading_name(next).to_lowercase();
    // In "`x == 0` is False", the claim is the one that follows.
    let is_condition = ["is", "was", "evaluates", "returns"].contains(&word.as_str());
    let is_closed = after.starts_with('`') && !next.starts_with(['+', '-', '/']);
    let is_arithmetic = after.trim_start().starts_with(['+', '-', '/', '%', '<', '>', '=', '[', '^'])
        || after.starts_with(" *")
        || after.strip_prefix(['*', '.']).is_some_and(|rest| rest.starts_with(is_name_character));
    !is_condition
        && (is_closed
            || (!is_arithmetic && (word.is_empty() || AFTER_VALUE.split(' ').any(|allowed| allowed == word))))
}

fn is_hedged(before: &str) -> bool {
    // The `if` of quoted code is not the sentence's own.
    let prose = before.split('`').step_by(2).collect::<Vec<_>>().join(" ").to_lowercase();
    // What the C++ of a translation does is what the program should do.
    let prose = prose.replace("c++", "should");
    let words = prose.rsplit(|c: char| !c.is_alphabetic() && c != '\'');
    let is_an_order = prose.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with("set ");
    let mut clause = words.take_while(|word| !TURNS.contains(word));
    is_an_order || clause.any(|word| word.ends_with("n't") || HEDGES.split(' ').any(|hedge| hedge == word))
}

/// The expression that ends `before`: a span of code, or a name with its indexes, calls and fields.
fn subject_ending(before: &str) -> Option<&str> {
    let text = before.trim_end_matches([' ', '*']);
    if let Some(code) = text.strip_suffix('`').filter(|code| code.matches('`').count() % 2 == 1) {
        let code = code.rsplit('`').next()?;
        let condition = ["if ", "elif ", "while "].iter().find_map(|word| code.strip_prefix(word));
        return Some(condition.unwrap_or(code).trim_end_matches(':')).filter(|code| !code.is_empty());
    }
    let mut depth = 0;
    let is_outside = |&(_, character): &(usize, char)| {
        depth += i32::from(")]}".contains(character)) - i32::from("([{".contains(character));
        depth < 0 || (depth == 0 && !is_name_character(character) && !".([".contains(character))
    };
    let start =
        text.char_indices().rev().find(is_outside).map_or(0, |(at, character)| at + character.len_utf8());
    let lead = text[..start].trim_end();
    if lead.ends_with(['+', '-', '/', '%', '<', '>', '=']) || text[..start].ends_with("* ") {
        return None;
    }
    // "The length of xs is 3" is not about `xs`, and in `f(n=3)` nothing is claimed of `n`.
    let is_of_another = lead.ends_with(" of") && !lead.ends_with("value of");
    let is_argument =
        depth < 0 && lead.strip_suffix('(').is_some_and(|callee| callee.ends_with(is_name_character));
    let starts_with_name =
        prose::words(&text[start..]).next().is_some_and(|first| first.kind == WordKind::Name);
    (starts_with_name && !is_of_another && !is_argument).then(|| &text[start..])
}

/// The number of the mention that a claim is about: one straight after it, else the last before it, else the next.
fn nearest(sentence: &str, word: &str, claim: Range<usize>) -> Option<usize> {
    let all = mentions(sentence, word);
    let next = all.iter().find(|(range, _)| range.start >= claim.end);
    let is_attached = |(range, _): &&(Range<usize>, usize)| {
        let between = sentence[claim.end..range.start].trim_matches([' ', '`', '*', '(', '[']);
        ["", "at", "in", "on", "after", "before"].contains(&between)
    };
    next.filter(is_attached)
        .or(all.iter().rfind(|(range, _)| range.end <= claim.start))
        .or(next)
        .map(|(_, number)| *number)
}
