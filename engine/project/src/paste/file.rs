//! From a file's bytes to its text.

use std::borrow::Cow;

use crate::limits::MAX_SOURCE_BYTES;
use crate::text::plain_lines;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileError {
    #[error("it is over the size limit of {} KB", MAX_SOURCE_BYTES / 1000)]
    TooLarge,
    #[error("it is not text in UTF-8. If it is text, save it as UTF-8")]
    NotText,
}

/// A source file's text with plain line ends, if it is within the size limit.
pub fn decode(bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > most_bytes_for(MAX_SOURCE_BYTES) {
        return Err(FileError::TooLarge);
    }
    Some(plain_text_of(bytes)?).filter(|text| text.len() <= MAX_SOURCE_BYTES).ok_or(FileError::TooLarge)
}

/// As [`text_of`], with plain line ends, and without the Ctrl+Z that Windows' `copy` adds to joined files.
pub fn plain_text_of(bytes: &[u8]) -> Result<String, FileError> {
    Ok(plain_lines(text_of(bytes)?.trim_end_matches('\x1a')))
}

/// UTF-8, or UTF-16 if a byte-order mark says so. The mark is dropped, and line ends are kept.
pub fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>, FileError> {
    // No other encoding would work in the page: xtask/src/legacy_tables.rs takes their tables out.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // A zero byte is valid UTF-8, but no text has one.
    if is_malformed || text.contains('\0') { Err(FileError::NotText) } else { Ok(text) }
}

/// The size of the largest file whose text can have this length, which is one in UTF-16.
pub const fn most_bytes_for(text_length: usize) -> usize {
    2 * text_length + 2
}
