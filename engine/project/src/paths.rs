//! What a file's path says of it. A path is relative to the project's folder, with `/` between its parts.

const LONGEST_PATH: usize = 240;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PathError {
    #[error("A file needs a name.")]
    Empty,
    #[error("A file's path must stay inside the project, so it cannot start with / or hold \"..\".")]
    Outside,
    #[error("A file's name cannot hold {0:?}.")]
    Character(char),
    #[error("A file's path can have at most {LONGEST_PATH} characters.")]
    TooLong,
    #[error("There is already a file or folder called {0}.")]
    Taken(String),
    #[error("There is no file called {0}.")]
    Missing(String),
    #[error("A file that is run needs a name that ends in .py.")]
    NotPython,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The files that pytest may read its settings from, in the order in which it looks for them.
pub const TEST_SETTINGS: [&str; 7] =
    ["pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

pub fn is_test_settings(path: &str) -> bool {
    TEST_SETTINGS.contains(&file_name(path))
}

pub fn is_python(path: &str) -> bool {
    path.get(path.len().saturating_sub(".py".len())..).is_some_and(|end| end.eq_ignore_ascii_case(".py"))
}

/// Whether a test runner would look for tests in it.
pub fn is_test_module(path: &str) -> bool {
    file_name(path).strip_suffix(".py").is_some_and(|name| {
        matches!(name, "test" | "tests")
            || name.starts_with("test_")
            || name.ends_with("_test")
            || name.ends_with("_tests")
    })
}

/// Whether pytest would, unless it is told otherwise.
pub fn is_pytests_default(path: &str) -> bool {
    file_name(path)
        .strip_suffix(".py")
        .is_some_and(|name| name.starts_with("test_") || name.ends_with("_test"))
}

/// Whether it holds tests, or what only tests use.
pub fn is_test_code(path: &str) -> bool {
    let is_among_tests = path.split('/').rev().skip(1).any(|folder| matches!(folder, "test" | "tests"));
    is_test_module(path) || (is_python(path) && (is_among_tests || file_name(path) == "conftest.py"))
}

/// `bank.rates` for `bank/rates.py`, and `bank` for `bank/__init__.py`.
pub fn module_name(path: &str) -> String {
    let stem = path.strip_suffix(".py").unwrap_or(path);
    stem.strip_suffix("/__init__").unwrap_or(stem).replace('/', ".")
}

/// A typed path in its plain form, if a file could have it on any system, beside those that are `taken`.
pub fn check<'a>(typed: &str, taken: impl IntoIterator<Item = &'a str>) -> Result<String, PathError> {
    let typed = typed.trim().replace('\\', "/");
    let parts: Vec<&str> =
        typed.split('/').map(str::trim).filter(|part| !matches!(*part, "" | ".")).collect();
    let path = parts.join("/");
    if typed.starts_with('/') || parts.contains(&"..") {
        return Err(PathError::Outside);
    }
    if path.is_empty() || typed.ends_with('/') {
        return Err(PathError::Empty);
    }
    if let Some(character) = path.chars().find(|&found| found.is_control() || "<>:\"|?*".contains(found)) {
        return Err(PathError::Character(character));
    }
    if path.chars().count() > LONGEST_PATH {
        return Err(PathError::TooLong);
    }
    // On Windows and macOS, two names that differ only in case are one file.
    let holds = |outer: &str, inner: &str| {
        format!("{}/", inner.to_lowercase()).starts_with(&format!("{}/", outer.to_lowercase()))
    };
    for other in taken {
        if holds(other, &path) {
            return Err(PathError::Taken(other.to_owned()));
        }
        if holds(&path, other) {
            return Err(PathError::Taken(path));
        }
    }
    Ok(path)
}
