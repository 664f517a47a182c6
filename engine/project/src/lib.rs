//! Files, tasks, spans and diffs: what the user brings.

pub mod cell;
pub mod diff;
pub mod fences;
pub mod limits;
pub mod literal;
pub mod paste;
pub mod prose;
pub mod task;
pub mod text;
