//! Files, tasks, limits and diffs: what the user brings.

pub mod arguments;
pub mod cell;
pub mod diff;
pub mod fences;
pub mod limits;
pub mod literal;
pub mod paste;
pub mod patch;
pub mod paths;
pub mod project;
pub mod prose;
mod simulation;
pub mod task;
mod task_fields;
pub mod text;
