//! All that is read from Python source, with ruff's parser. The page does not link this crate, and
//! reaches it through its `Runner`.

pub mod discovery;
pub mod graph;
mod identity;
pub mod magics;
pub mod names;
pub mod reading;
mod unit;

pub use identity::tree_hash;
pub use unit::{Unit, docstring, file_name, last_name, preamble_length, source_of_file};
