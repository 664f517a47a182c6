//! Setting an exercise, and marking what a class hands in. docs/teaching.md describes it.

pub mod exercise;
mod feedback;
pub mod gradebook;
pub mod groups;
mod hidden_code;
pub mod marking;
mod one_row;
mod program;
pub mod sheet;
mod starter;
