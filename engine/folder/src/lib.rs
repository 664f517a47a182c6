//! A whole project as it comes and goes: a folder, a zip or a notebook. Nothing here knows a disk or a browser.
//!
//! Whoever has the files names them all to a [`Listing`], and reads it the `.gitignore` files among them.
//! That gives a [`Collector`], which asks for the bytes of those that it wants. They make an [`UnconvertedFolder`],
//! whose notebooks have yet to become programs, since that takes the parser.
//! The end is a [`Folder`], which becomes a project once it has an entry point.

pub mod archive;
pub mod class;
mod clutter;
mod collector;
mod entry_point;
mod error;
mod ignore_lists;
mod listing;
pub mod notebook;
mod path;
mod platforms;
mod remarks;
mod unconverted;

use std::collections::BTreeMap;

use blockwise_project::cell::Magic;
pub use clutter::{ENVIRONMENT_MARKS, reason_to_skip};
pub use collector::{Collector, Request};
pub use entry_point::{Grouping, looks_like_tests};
pub use error::{FolderError, Omission};
pub use listing::Listing;
pub use unconverted::UnconvertedFolder;

pub const MAX_FILES: usize = 500;
pub const MAX_TEXT_BYTES: usize = 4_000_000;
/// Text or not. Each must be opened to tell which.
pub const MAX_LISTED_FILES: usize = 5000;
/// Of one `.gitignore`. No more of it is read.
pub const MAX_IGNORE_LIST_BYTES: usize = 100_000;
/// With its outputs, which are not kept.
pub const MAX_NOTEBOOK_BYTES: usize = 50_000_000;
/// Packed, and unpacked too.
pub const MAX_ZIP_BYTES: usize = 100_000_000;

/// Every path is relative, with `/` between its parts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folder {
    /// The name of the one folder that held everything, if there was one.
    pub name: Option<String>,
    pub files: BTreeMap<String, String>,
    /// A folder that is left out whole is named once.
    pub left_out: BTreeMap<String, Omission>,
    /// For each file that was made from a notebook, its lines of magics.
    pub magics: BTreeMap<String, Vec<Magic>>,
}
