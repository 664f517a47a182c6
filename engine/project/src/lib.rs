//! Files, tasks, spans and diffs: what the user brings.

pub mod chunks;
pub mod diff;
pub mod fences;
pub mod limits;
pub mod literal;
pub mod paste;
pub mod scan;
pub mod task;
pub mod text;
pub mod tokens;
