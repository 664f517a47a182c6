//! Paths inside a project.

pub use blockwise_project::paths::is_python;
use icu_normalizer::ComposingNormalizerBorrowed;

use crate::FolderError;

/// With `/` between its parts, and none of them empty or `.`. It is empty for the folder itself.
pub fn normalise(path: &str) -> Result<String, FolderError> {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive = parts
        .first()
        .is_some_and(|first| matches!(first.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic()));
    if path.starts_with(['/', '\\']) || has_drive || parts.contains(&"..") {
        return Err(FolderError::OutsidePath(path.to_owned()));
    }
    // macOS may store a letter and its accent apart, where a program's source has them as one.
    Ok(ComposingNormalizerBorrowed::new_nfc().normalize(&parts.join("/")).into_owned())
}

/// `a`, `a/b` and `a/b/c`, for `a/b/c`.
pub fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

/// The folder that holds it, which is empty at the top, and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn stem<'a>(path: &'a str, extension: &str) -> Option<&'a str> {
    path.rsplit_once('.').filter(|(_, actual)| actual.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
}

pub fn is_notebook(path: &str) -> bool {
    stem(path, "ipynb").is_some()
}

pub fn is_zip(path: &str) -> bool {
    stem(path, "zip").is_some()
}

/// Python, or a notebook that becomes Python.
pub fn is_program(path: &str) -> bool {
    is_python(path) || is_notebook(path)
}

/// `NAME.py`, for `NAME.ipynb`.
pub fn program_of(notebook: &str) -> String {
    format!("{}.py", stem(notebook, "ipynb").unwrap_or(notebook))
}
