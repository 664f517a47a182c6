//! Why a project was refused, or a file left out of it. Each message can follow "NAME was not opened: ".

use blockwise_project::paste::FileError;
use blockwise_project::text::thousands;
use blockwise_running::runner::EngineError;

use crate::notebook::NotebookError;
use crate::{MAX_FILES, MAX_LISTED_FILES, MAX_TEXT_BYTES, MAX_ZIP_BYTES};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FolderError {
    #[error("it is over the limit of {MAX_FILES} text files")]
    TooManyFiles,
    #[error("it is over the limit of {} files, text or not", thousands(MAX_LISTED_FILES))]
    TooManyListed,
    #[error("its text is over the size limit of {} MB. The largest file read is {largest}", MAX_TEXT_BYTES / 1_000_000)]
    TooMuchText { largest: String },
    #[error("it names a path outside itself: {0}")]
    OutsidePath(String),
    #[error("it has two things at the path {0}")]
    RepeatedPath(String),
    /// A program would not be the same without it.
    #[error("{path}: {why}")]
    PythonFile { path: String, why: Omission },
    #[error("it is over the size limit of {} MB", MAX_ZIP_BYTES / 1_000_000)]
    ZipTooLarge,
    #[error("it unpacks to more than the size limit of {} MB", MAX_ZIP_BYTES / 1_000_000)]
    UnpacksTooLarge,
    #[error("it is over the limit for a class, of {} files and {} MB", thousands(*.files), .bytes / 1_000_000)]
    ClassTooLarge { files: usize, bytes: usize },
    #[error("it is encrypted. Unpack it with its password, and open the folder")]
    Encrypted,
    #[error("it is packed in a way that Blockwise cannot read ({0}). Unpack it, and open the folder")]
    UnsupportedZip(String),
    #[error("it is damaged, cut off or not a zip ({0})")]
    DamagedZip(String),
    #[error("it has no Python file in it")]
    NoPython,
    #[error(transparent)]
    Notebook(#[from] NotebookError),
    #[error("Python could not read it ({0})")]
    Engine(#[from] EngineError),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Omission {
    #[error("it is a virtual environment")]
    Environment,
    #[error("it is a cache, or belongs to a tool")]
    Clutter,
    #[error("it may hold passwords or keys")]
    Secrets,
    #[error("git ignores it")]
    Ignored,
    #[error("it is a link")]
    Link,
    #[error("it could not be read ({0})")]
    Unreadable(String),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Notebook(#[from] NotebookError),
    #[error("{0} is there already")]
    ProgramExists(String),
}

impl Omission {
    /// False for what no one expects to be part of a project.
    pub fn is_worth_telling(&self, path: &str) -> bool {
        *self != Self::Clutter && (*self != Self::Ignored || crate::path::is_python(path))
    }
}
