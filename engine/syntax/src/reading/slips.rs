//! What word processors, terminals and Python 2 leave in code. Each is named, and mended only if
//! the user asks; no mend touches the inside of a string.

use std::ops::Range;

use blockwise_project::fences;
use blockwise_project::text::indentation;
use blockwise_running::parser::{LogicalLine, Slip, Token, TokenKind};

use super::quotes::CurlyQuotes;

pub fn find(text: &str) -> Vec<Slip> {
    let quotes = CurlyQuotes::find(text);
    let lines = &quotes.lines;
    let mends = [
        ("A Markdown fence with no partner", "Remove the fence", remove_fences(text, lines)),
        ("Curly quotes, as a word processor makes them", "Straighten the quotes", quotes.straighten(text)),
        (
            "Non-breaking or invisible spaces, as a web page has them",
            "Use plain spaces",
            plain_spaces(text, lines),
        ),
        (">>> prompts, copied from a Python session", "Remove the prompts", remove_prompts(text, lines)),
        ("Tabs mixed with spaces in the indentation", "Indent with spaces", expand_tabs(text, lines)),
        ("A Python 2 print, without parentheses", "Add the parentheses", parenthesise_prints(text, lines)),
    ];
    let slip = |(problem, remedy, mended): (&str, &str, String)| {
        let line = text.lines().zip(mended.lines()).take_while(|(old, new)| old == new).count() + 1;
        (mended != text).then(|| Slip {
            problem: problem.to_owned(),
            remedy: remedy.to_owned(),
            line,
            mended,
        })
    };
    mends.into_iter().filter_map(slip).collect()
}

/// The ranges are in order. One that overlaps an earlier one is passed over.
pub(super) fn replaced(text: &str, changes: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut changed, mut done) = (String::new(), 0);
    for (range, new) in changes {
        let Some(kept) = text.get(done..range.start) else { continue };
        changed.extend([kept, &new]);
        done = range.end;
    }
    changed + &text[done..]
}

fn remove_fences(text: &str, lines: &[LogicalLine]) -> String {
    lines.iter().map(|line| &text[line.range.clone()]).filter(|line| !fences::is_marker(line)).collect()
}

fn plain_spaces(text: &str, lines: &[LogicalLine]) -> String {
    let is_string = |token: &&Token| matches!(token.kind, TokenKind::String | TokenKind::UnclosedString);
    let strings = lines.iter().flat_map(|line| &line.tokens).filter(is_string).map(Token::range);
    let mut kept: Vec<_> = strings.chain(lines.iter().flat_map(|line| line.comments.clone())).collect();
    kept.sort_by_key(|range| range.start);
    let is_kept = |at: usize| {
        kept.get(kept.partition_point(|range| range.end <= at)).is_some_and(|range| range.contains(&at))
    };
    let plain = |(at, character): (usize, char)| match character {
        _ if character.is_ascii() || is_kept(at) => Some(character),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    text.char_indices().filter_map(plain).collect()
}

/// What the session printed becomes comments, so nothing is lost. The code before it may have doctests, which stay.
fn remove_prompts(text: &str, lines: &[LogicalLine]) -> String {
    let prompted = lines.iter().find(|line| text[line.range.clone()].trim_start().starts_with(">>>"));
    let (before, session) = text.split_at(prompted.map_or(text.len(), |line| line.range.start));
    let without_prompt = |line: &str| {
        let written = line.trim_start();
        match written.strip_prefix(">>>").or(written.strip_prefix("...")) {
            Some(code) => code.strip_prefix(' ').unwrap_or(code).to_owned(),
            None if written.is_empty() || written.starts_with('#') => line.to_owned(),
            None => format!("# {line}"),
        }
    };
    before.to_owned() + &session.split_inclusive('\n').map(without_prompt).collect::<String>()
}

fn expand_tabs(text: &str, lines: &[LogicalLine]) -> String {
    let margin = |line: &LogicalLine| indentation(&text[line.range.clone()]);
    let statements = || lines.iter().filter(|line| !line.tokens.is_empty());
    if !['\t', ' '].iter().all(|&blank| statements().any(|line| margin(line).contains(blank))) {
        return text.to_owned();
    }
    let width = |line: &LogicalLine, tab: usize| {
        let advance = |column, blank| if blank == '\t' { (column / tab + 1) * tab } else { column + 1 };
        margin(line).chars().fold(0, advance)
    };
    // The author's tab is the one under which blocks open after colons and close to a level seen before.
    let nests = |&tab: &usize| {
        let (mut levels, mut opens) = (vec![0], false);
        statements().all(|line| {
            let (column, deepest) = (width(line, tab), levels[levels.len() - 1]);
            let fits = if opens { column > deepest } else { levels.contains(&column) };
            levels.retain(|&level| level < column);
            levels.push(column);
            opens = line.tokens.last().is_some_and(|last| last.text == ":");
            fits
        })
    };
    let tab = [4, 8, 2].into_iter().find(nests).unwrap_or(4);
    let expanded = |line: &LogicalLine| {
        (line.range.start..line.range.start + margin(line).len(), " ".repeat(width(line, tab)))
    };
    replaced(text, lines.iter().map(expanded))
}

fn parenthesise_prints(text: &str, lines: &[LogicalLine]) -> String {
    let statements = lines.iter().flat_map(|line| line.tokens.split(|token| token.text == ";"));
    replaced(text, statements.filter_map(|tokens| python_3_print(text, tokens)))
}

fn python_3_print(text: &str, tokens: &[Token]) -> Option<(Range<usize>, String)> {
    let opens_statement = |&at: &usize| tokens[at].text == "print" && (at == 0 || tokens[at - 1].text == ":");
    let (print, rest) = tokens[(0..tokens.len()).find(opens_statement)?..].split_first()?;
    if ["(", "=", "==", ".", ",", ")", "]", "}"].contains(&rest.first()?.text.as_str()) {
        return None;
    }
    let written = |tokens: &[Token]| Some(text[tokens.first()?.start..tokens.last()?.range().end].to_owned());
    let (file, values) = match rest {
        [shift, rest @ ..] if shift.text == ">>" => {
            let comma = rest.iter().position(|token| token.text == ",").unwrap_or(rest.len());
            (
                written(&rest[..comma]).map(|file| format!("file={file}")),
                rest.get(comma + 1..).unwrap_or_default(),
            )
        }
        _ => (None, rest),
    };
    let (values, ending) = match values {
        [values @ .., comma] if comma.text == "," => (values, Some("end=\" \"".to_owned())),
        _ => (values, None),
    };
    let arguments: Vec<String> = [written(values), ending, file].into_iter().flatten().collect();
    Some((print.start..rest.last()?.range().end, format!("print({})", arguments.join(", "))))
}
