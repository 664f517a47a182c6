//! From a file's bytes to its text.

use crate::limits::MAX_SOURCE_BYTES;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileError {
    #[error("it is over the size limit of {} KB", MAX_SOURCE_BYTES / 1000)]
    TooLarge,
    #[error("it is not a text file")]
    Binary,
    #[error("it says that its encoding is {0}, and it cannot be read as that")]
    Encoding(String),
}

/// A source file's text, as [`text_of`] reads it, if it is within the size limit.
pub fn decode(bytes: &[u8], legacy: impl Fn(&str, &[u8]) -> Option<String>) -> Result<String, FileError> {
    // Twice the limit, since UTF-16 shrinks on reading.
    if bytes.len() > 2 * MAX_SOURCE_BYTES + 2 {
        return Err(FileError::TooLarge);
    }
    Some(text_of(bytes, legacy)?).filter(|text| text.len() <= MAX_SOURCE_BYTES).ok_or(FileError::TooLarge)
}

/// Reads UTF-8 and UTF-16 itself. `legacy` decodes by a WHATWG label, for a file whose coding line
/// names another encoding, or that has none and is not UTF-8: Windows saves those as windows-1252.
pub fn text_of(bytes: &[u8], legacy: impl Fn(&str, &[u8]) -> Option<String>) -> Result<String, FileError> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..0x80, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..0x80, ..] => utf16(bytes, u16::from_be_bytes),
        // An editor that saves as UTF-8 leaves an old coding line as it was.
        _ => Some(match (std::str::from_utf8(bytes), declared_encoding(bytes)) {
            (Ok(text), _) => text.to_owned(),
            (Err(_), Some(name)) => legacy(&web_label(&name), bytes).ok_or(FileError::Encoding(name))?,
            (Err(_), None) => legacy("windows-1252", bytes).ok_or(FileError::Binary)?,
        }),
    };
    // DOS ended a text file with Ctrl+Z.
    let text = crate::text::plain_lines(text.ok_or(FileError::Binary)?.trim_end_matches('\x1a'));
    if text.chars().any(|character| character < '\x07') { Err(FileError::Binary) } else { Ok(text) }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

/// PEP 263: a comment on one of the first two lines.
fn declared_encoding(bytes: &[u8]) -> Option<String> {
    bytes.split(|&byte| byte == b'\n').take(2).find_map(|line| {
        let line = String::from_utf8_lossy(line);
        let (_, rest) = line.trim_start().strip_prefix('#')?.split_once("coding")?;
        let name = rest.strip_prefix([':', '='])?.trim_start();
        Some(name.chars().take_while(|&c| c.is_ascii_alphanumeric() || "-_.".contains(c)).collect())
    })
}

fn web_label(python_name: &str) -> String {
    match python_name.to_lowercase().replace('_', "-").as_str() {
        "latin-1" => "latin1".to_owned(),
        "cp932" | "shiftjis" => "shift_jis".to_owned(),
        "cp936" => "gbk".to_owned(),
        "cp949" => "euc-kr".to_owned(),
        "cp950" => "big5".to_owned(),
        "mac-roman" | "macroman" => "macintosh".to_owned(),
        other => other.to_owned(),
    }
}
