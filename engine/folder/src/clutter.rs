//! What lies in a project's folder and is no part of the project.

use crate::{Omission, path};

/// A folder that holds one of these is a virtual environment, whatever its name.
pub const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

/// What `python -m venv .` puts beside the user's files.
const ENVIRONMENT_PARTS: [&str; 9] =
    ["pyvenv.cfg", "bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"];

const CLUTTER: &[&str] = &[
    ".DS_Store",
    ".cache",
    ".coverage",
    ".direnv",
    ".eggs",
    ".git",
    ".gitattributes",
    ".gitignore",
    ".hg",
    ".hypothesis",
    ".idea",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".nox",
    ".pixi",
    ".pyre",
    ".pytest_cache",
    ".pytype",
    ".ropeproject",
    ".ruff_cache",
    ".spyproject",
    ".svn",
    ".tox",
    ".virtual_documents",
    ".vs",
    ".vscode",
    "Icon\r",
    "Thumbs.db",
    "__MACOSX",
    "__pycache__",
    "__pypackages__",
    "desktop.ini",
    "htmlcov",
    "node_modules",
    "site-packages",
];
const CLUTTER_ENDINGS: [&str; 6] = [".pyc", ".pyo", ".egg-info", ".dist-info", ".swp", "~"];

/// Besides `.env.NAME`. No program of a course reads these.
const KEY_FILES: &[&str] = &[
    ".env",
    ".envrc",
    ".git-credentials",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".ssh",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "secrets.toml",
];

/// For a file or a folder whose name is enough to leave it out.
pub fn omission_by_name(name: &str) -> Option<Omission> {
    // macOS keeps a file's attributes in `._NAME`, on a disk or in an archive that has no room for them.
    if CLUTTER.contains(&name)
        || name.starts_with("._")
        || CLUTTER_ENDINGS.iter().any(|end| name.ends_with(end))
    {
        return Some(Omission::Clutter);
    }
    // A project goes into links and prompts.
    (KEY_FILES.contains(&name) || name.starts_with(".env.")).then_some(Omission::Secrets)
}

/// Why the file or folder at this path from the top is left out, with all that it holds. `is_environment` says
/// whether a folder holds one of [`ENVIRONMENT_MARKS`], where the empty path is the top folder.
pub fn reason_to_skip(path: &str, is_environment: impl Fn(&str) -> bool) -> Option<Omission> {
    if is_environment(path) || (ENVIRONMENT_PARTS.contains(&path) && is_environment("")) {
        return Some(Omission::Environment);
    }
    omission_by_name(path::split(path).1)
}
