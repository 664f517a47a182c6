//! Small text helpers shared by prompts and views.

/// `1234567` as `1,234,567`.
pub fn thousands(number: usize) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// Text of more than `longest` characters keeps its two ends, around `...`.
pub fn clip_middle(text: &str, longest: usize) -> String {
    let length = text.chars().count();
    if length <= longest {
        return text.to_owned();
    }
    let half = longest / 2;
    let head: String = text.chars().take(half).collect();
    let tail: String = text.chars().skip(length - half).collect();
    format!("{head}...{tail}")
}

/// A multi-line statement on one line.
pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Whether a value's text shows where an object is, as Python's plain `repr` does.
pub fn has_address(text: &str) -> bool {
    text.contains(" at 0x")
}

/// For text or a quoted attribute in HTML or SVG, where a control character would be an error.
pub fn escape_markup(text: &str) -> String {
    let escapes = [('&', "&amp;"), ('"', "&quot;"), ('<', "&lt;"), ('>', "&gt;")];
    escapes.iter().fold(text.replace(char::is_control, " "), |text, (from, to)| text.replace(*from, to))
}

/// The text from the comments that stand above the statement at `start`, and at its margin, up to that statement.
pub fn comments_above(text: &str, start: usize) -> &str {
    let mut lines = text.get(..start).unwrap_or_default().rsplit('\n');
    let Some(margin) = lines.next().filter(|margin| margin.trim().is_empty()) else { return "" };
    // With triple quotes, it may be the last line of a string.
    let is_comment = |line: &&str| {
        line.strip_prefix(margin).is_some_and(|rest| rest.starts_with('#'))
            && !["\"\"\"", "'''"].iter().any(|quotes| line.contains(quotes))
    };
    let (mut first, mut at) = (start, start);
    for line in lines.take_while(|line| is_comment(line) || line.trim().is_empty()) {
        at -= line.len() + 1;
        if is_comment(&line) {
            first = at;
        }
    }
    text.get(first..start).unwrap_or_default()
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Each line that is not blank, without the margin `from` if it has that, and with the margin `to`.
pub fn with_margin(text: &str, from: &str, to: &str) -> String {
    let moved = |line: &str| {
        let line = line.strip_prefix(from).unwrap_or(line);
        if line.trim().is_empty() { line.to_owned() } else { format!("{to}{line}") }
    };
    text.split_inclusive('\n').map(moved).collect()
}

/// The indentation that all these lines start with.
pub fn shared_margin<'a>(lines: impl Iterator<Item = &'a str>) -> &'a str {
    let shared = |a: &'a str, b: &str| &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()];
    lines.map(indentation).reduce(shared).unwrap_or_default()
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Its runs of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_name_character(character)).filter(|word| !word.is_empty())
}

pub fn leading_name(text: &str) -> &str {
    &text[..text.find(|character| !is_name_character(character)).unwrap_or(text.len())]
}

/// The straight quote that a character is, or that a word processor made it from.
pub fn straight_quote(character: char) -> Option<char> {
    match character {
        '"' | '“' | '”' | '„' | '‟' => Some('"'),
        '\'' | '‘' | '’' => Some('\''),
        _ => None,
    }
}

/// The editor counts UTF-16 units where the parser counts bytes.
pub fn utf16_offset(text: &str, byte_offset: usize) -> usize {
    text[..text.floor_char_boundary(byte_offset)].encode_utf16().count()
}

pub fn byte_offset(text: &str, utf16_offset: usize) -> usize {
    let mut units = 0;
    let is_past = |(_, character): &(usize, char)| {
        units += character.len_utf16();
        units > utf16_offset
    };
    text.char_indices().find(is_past).map_or(text.len(), |(at, _)| at)
}

/// With no byte order mark, and Unix line ends.
pub fn plain_lines(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// A Markdown fence that nothing in the text can close.
pub fn fence_for(text: &str) -> String {
    "`".repeat(text.split(|character| character != '`').map(str::len).max().unwrap_or(0).max(2) + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_thousands() {
        assert_eq!([0, 999, 1000, 1_234_567].map(thousands), ["0", "999", "1,000", "1,234,567"]);
    }

    #[test]
    fn clips_between_characters() {
        assert_eq!(clip_middle("日本語のテキスト", 4), "日本...スト");
        assert_eq!(clip_middle("four", 4), "four");
    }

    #[test]
    fn an_emoji_is_two_editor_units() {
        assert_eq!(utf16_offset("🐍日x", "🐍日".len()), 3);
        assert_eq!(byte_offset("🐍日x", 3), "🐍日".len());
    }
}
