//! Tests, their results, and the seam to whatever runs Python.

pub mod errand;
pub mod footprint;
pub mod parser;
pub mod runner;
pub mod screening;
pub mod suite;
pub mod variants;
