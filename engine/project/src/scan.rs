//! Just enough of Python's lexical rules to tell code from strings and to find where statements
//! start. It accepts any text, which a parser would not: pasted code and replies are often broken.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Code,
    String,
    Comment,
}

const CURLY_DOUBLE: [char; 4] = ['“', '”', '„', '‟'];
const CURLY_SINGLE: [char; 2] = ['‘', '’'];

/// The straight quote that a character is, or stands for.
pub fn quote_kind(character: char) -> Option<char> {
    match character {
        '"' | '\'' => Some(character),
        _ if CURLY_DOUBLE.contains(&character) => Some('"'),
        _ if CURLY_SINGLE.contains(&character) => Some('\''),
        _ => None,
    }
}

/// Splits all of `text`. A string in curly quotes counts as a string.
pub fn regions(text: &str) -> Vec<(Region, Range<usize>)> {
    let mut regions = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let (region, length) =
            match rest.find(|character| character == '#' || quote_kind(character).is_some()) {
                Some(0) if rest.starts_with('#') => (Region::Comment, rest.find('\n').unwrap_or(rest.len())),
                Some(0) => (Region::String, string_length(rest)),
                next => (Region::Code, next.unwrap_or(rest.len())),
            };
        regions.push((region, at..at + length));
        at += length;
    }
    regions
}

/// How many quotes open the string at the start of `text`: one or three.
pub fn quote_count(text: &str) -> usize {
    let first = text.chars().next();
    let is_curly = first.is_some_and(|first| !first.is_ascii());
    let same = |character: &char| {
        if is_curly {
            quote_kind(*character) == first.and_then(quote_kind)
        } else {
            Some(*character) == first
        }
    };
    if text.chars().take(3).filter(same).count() == 3 { 3 } else { 1 }
}

fn string_length(text: &str) -> usize {
    let Some(opening) = text.chars().next() else { return 0 };
    let quotes = quote_count(text);
    let mut characters = text.char_indices().skip(quotes).peekable();
    let mut closing = 0;
    while let Some((at, character)) = characters.next() {
        let is_apostrophe =
            character == '’' && characters.peek().is_some_and(|(_, next)| next.is_alphabetic());
        let closes = if opening.is_ascii() {
            character == opening
        } else {
            quote_kind(character) == quote_kind(opening) && !is_apostrophe
        };
        closing = if closes { closing + 1 } else { 0 };
        match character {
            _ if closing == quotes => return at + character.len_utf8(),
            '\\' => _ = characters.next(),
            '\n' if quotes == 1 => return at,
            _ => {}
        }
    }
    text.len()
}

/// Splits all of `text` at the line ends that are outside strings and brackets and not escaped.
pub fn logical_lines(text: &str) -> Vec<&str> {
    let (mut lines, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (_, range) in regions(text).into_iter().filter(|(region, _)| *region == Region::Code) {
        for at in range.clone() {
            match text.as_bytes()[at] {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b'\n' if depth == 0 && !text[range.start..at].ends_with('\\') => {
                    lines.push(&text[start..=at]);
                    start = at + 1;
                }
                _ => {}
            }
        }
    }
    lines.extend((start < text.len()).then(|| &text[start..]));
    lines
}

/// Not blank, and not only a comment.
pub fn is_statement(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// The text without its strings and comments.
pub fn code_only(text: &str) -> String {
    regions(text)
        .into_iter()
        .map(|(region, range)| if region == Region::Code { &text[range] } else { " " })
        .collect()
}

/// The words of the code, and of its f-strings, which may hold more code.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    let is_code = move |(region, range): &(Region, Range<usize>)| match region {
        Region::Code => true,
        Region::String => text[..range.start].ends_with(['f', 'F']),
        Region::Comment => false,
    };
    let code = regions(text).into_iter().filter(is_code);
    code.flat_map(move |(_, range)| text[range].split(|character| !is_name_character(character)))
        .filter(|name| !name.is_empty())
}

/// The items inside the bracket that opens `text`, and what follows its close. None if it has none.
pub fn bracketed(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0usize);
    for (_, range) in regions(text).into_iter().filter(|(region, _)| *region == Region::Code) {
        for at in range {
            let byte = text.as_bytes()[at];
            depth = match byte {
                b'(' | b'[' | b'{' => depth + 1,
                b')' | b']' | b'}' => depth.checked_sub(1)?,
                _ => depth,
            };
            if at == 0 && depth == 0 {
                return None;
            }
            if depth == 0 || (depth == 1 && byte == b',') {
                items.extend(Some(text.get(start..at)?.trim()).filter(|item| !item.is_empty()));
                start = at + 1;
            }
            if depth == 0 {
                return Some((items, &text[start..]));
            }
        }
    }
    None
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn leading_name(text: &str) -> &str {
    &text[..text.find(|character| !is_name_character(character)).unwrap_or(text.len())]
}

/// Takes away the indentation that every statement shares.
pub fn dedent(text: &str) -> String {
    let statements = logical_lines(text).into_iter().filter(|line| is_statement(line));
    let shared = statements
        .map(crate::text::indentation)
        .reduce(|a, b| &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()]);
    let margin = shared.unwrap_or_default();
    text.split_inclusive('\n').map(|line| line.strip_prefix(margin).unwrap_or(line)).collect()
}

pub fn indent(text: &str, margin: &str) -> String {
    let indented =
        |line: &str| if line.trim().is_empty() { line.to_owned() } else { format!("{margin}{line}") };
    text.split_inclusive('\n').map(indented).collect()
}
