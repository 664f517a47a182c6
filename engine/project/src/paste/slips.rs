//! What word processors, terminals and Python 2 leave in code. Each is named, and mended only if
//! the user asks; no mend touches the inside of a string.

use crate::scan::{self, Region};
use crate::text::indentation;

#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub problem: &'static str,
    /// The label of the button that mends it.
    pub remedy: &'static str,
    /// The first line that the mend changes.
    pub line: usize,
    pub mended: String,
}

type Mend = fn(&str) -> String;

const SLIPS: [(&str, &str, Mend); 6] = [
    ("A Markdown fence with no partner", "Remove the fence", remove_fences),
    ("Curly quotes, as a word processor makes them", "Straighten the quotes", straighten_quotes),
    ("Non-breaking or invisible spaces, as a web page has them", "Use plain spaces", plain_spaces),
    (">>> prompts, copied from a Python session", "Remove the prompts", remove_prompts),
    ("Tabs mixed with spaces in the indentation", "Indent with spaces", expand_tabs),
    ("A Python 2 print, without parentheses", "Add the parentheses", parenthesise_prints),
];

pub fn slips(source: &str) -> Vec<Slip> {
    let slip = |&(problem, remedy, mend): &(&'static str, &'static str, Mend)| {
        let mended = mend(source);
        let line = source.lines().zip(mended.lines()).take_while(|(old, new)| old == new).count() + 1;
        (mended != source).then_some(Slip { problem, remedy, line, mended })
    };
    SLIPS.iter().filter_map(slip).collect()
}

fn map_regions(source: &str, wanted: Region, change: impl Fn(&str) -> String) -> String {
    let mapped = scan::regions(source).into_iter().map(|(region, range)| {
        if region == wanted { change(&source[range]) } else { source[range].to_owned() }
    });
    mapped.collect()
}

fn remove_fences(source: &str) -> String {
    scan::logical_lines(source).into_iter().filter(|line| !crate::fences::is_marker(line)).collect()
}

fn straighten_quotes(source: &str) -> String {
    map_regions(source, Region::String, |string| {
        let mut characters: Vec<char> = string.chars().collect();
        let (quotes, length, kind) =
            (scan::quote_count(string), characters.len(), scan::quote_kind(characters[0]));
        let is_closed = length > quotes && string.ends_with(characters[0]) && characters[0].is_ascii();
        if is_closed {
            return string.to_owned();
        }
        // Opened straight and closed curly, it ran on to the end of the line.
        let end = if characters[0].is_ascii() {
            characters.iter().rposition(|&c| scan::quote_kind(c) == kind).map_or(length, |at| at + 1)
        } else {
            length
        };
        for at in (0..quotes).chain(end.saturating_sub(quotes)..end) {
            characters[at] =
                scan::quote_kind(characters[at]).filter(|own| Some(*own) == kind).unwrap_or(characters[at]);
        }
        characters.into_iter().collect()
    })
}

fn plain_spaces(source: &str) -> String {
    map_regions(source, Region::Code, |code| {
        let is_invisible = |character: &char| {
            matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}')
        };
        let plain = |character: char| {
            if character.is_whitespace() && !character.is_ascii() { ' ' } else { character }
        };
        code.chars().filter(|character| !is_invisible(character)).map(plain).collect()
    })
}

/// What the session printed becomes comments, so nothing is lost.
fn remove_prompts(source: &str) -> String {
    let has_prompt = scan::logical_lines(source).iter().any(|line| line.trim_start().starts_with(">>>"));
    if !has_prompt {
        return source.to_owned();
    }
    let mut in_session = false;
    let line_without_prompt = |line: &str| {
        let prompted = line
            .trim_start()
            .strip_prefix(">>>")
            .or(line.trim_start().strip_prefix("...").filter(|_| in_session));
        in_session |= prompted.is_some();
        match prompted {
            Some(code) => code.strip_prefix(' ').unwrap_or(code).to_owned(),
            None if in_session && scan::is_statement(line) => format!("# {line}"),
            None => line.to_owned(),
        }
    };
    // The code before the session may have doctests, which stay.
    let lines = scan::logical_lines(source);
    let (before, session) =
        lines.split_at(lines.iter().take_while(|line| !line.trim_start().starts_with(">>>")).count());
    before.concat() + &session.concat().split_inclusive('\n').map(line_without_prompt).collect::<String>()
}

fn expand_tabs(source: &str) -> String {
    let lines = scan::logical_lines(source);
    let uses = |blank| lines.iter().any(|line| scan::is_statement(line) && indentation(line).contains(blank));
    if !(uses('\t') && uses(' ')) {
        return source.to_owned();
    }
    let width = |line: &str, tab: usize| {
        indentation(line)
            .chars()
            .fold(0, |column, blank| if blank == '\t' { (column / tab + 1) * tab } else { column + 1 })
    };
    // The author's tab is the one under which blocks open after colons and close to a level seen before.
    let nests = |tab: &usize| {
        let (mut levels, mut opens) = (vec![0], false);
        lines.iter().filter(|line| scan::is_statement(line)).all(|line| {
            let (own, deepest) = (width(line, *tab), levels[levels.len() - 1]);
            let fits = if opens { own > deepest } else { levels.contains(&own) };
            levels.retain(|&level| level < own);
            levels.push(own);
            opens = scan::code_only(line).trim_end().ends_with(':');
            fits
        })
    };
    let tab = [4, 8, 2].into_iter().find(nests).unwrap_or(4);
    lines.iter().map(|line| " ".repeat(width(line, tab)) + &line[indentation(line).len()..]).collect()
}

fn parenthesise_prints(source: &str) -> String {
    scan::logical_lines(source)
        .into_iter()
        .map(|line| python_3_print(line).unwrap_or_else(|| line.to_owned()))
        .collect()
}

fn python_3_print(line: &str) -> Option<String> {
    let regions = scan::regions(line);
    let opens_statement =
        |&at: &usize| line[..at].trim().is_empty() || line[..at].trim_end().ends_with([':', ';']);
    let code = regions.iter().filter(|(region, _)| *region == Region::Code);
    let start = code
        .flat_map(|(_, range)| line[range.clone()].match_indices("print").map(|(at, _)| range.start + at))
        .find(opens_statement)?;
    let comment = regions.last().filter(|(region, _)| *region == Region::Comment);
    let comment = comment.or(regions
        .iter()
        .rev()
        .nth(1)
        .filter(|(region, range)| *region == Region::Comment && range.end + 1 == line.len()));
    let end = line[..comment.map_or(line.len(), |(_, range)| range.start)].trim_end().len();
    let after = line.get(start + "print".len()..end)?;
    let printed = after.trim_start();
    if after.starts_with(scan::is_name_character)
        || printed.is_empty()
        || printed.starts_with(['(', '=', '.', ',', ')'])
    {
        return None;
    }
    let (file, printed) =
        match printed.strip_prefix(">>").map(|rest| rest.split_once(',').unwrap_or((rest, ""))) {
            Some((file, printed)) => (Some(format!("file={}", file.trim())), printed.trim()),
            None => (None, printed),
        };
    let stays_on_line = printed.ends_with(',').then(|| "end=\" \"".to_owned());
    let values = Some(printed.trim_end_matches(',').to_owned()).filter(|values| !values.is_empty());
    let arguments: Vec<String> = [values, stays_on_line, file].into_iter().flatten().collect();
    Some(format!("{}print({}){}", &line[..start], arguments.join(", "), &line[end..]))
}
