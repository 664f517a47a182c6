//! Setting an exercise, and marking what a class hands in. docs/teaching.md describes it.

pub mod exercise;
pub mod gradebook;
pub mod groups;
mod hidden_code;
pub mod marking;
mod program;
pub mod sheet;
mod starter;
