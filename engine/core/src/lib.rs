//! Tasks, recordings, prompts, replies, repair methods and links. No I/O, no Leptos, no RustPython.

pub mod analysis;
pub mod checking;
pub mod dataset;
pub mod diff;
pub mod distrust;
pub mod drawing;
pub mod ending;
pub mod explain;
pub mod limits;
pub mod link;
pub mod literal;
pub mod log;
pub mod methods;
pub mod model;
pub mod paste;
pub mod program;
pub mod question;
pub mod recording;
pub mod reply;
pub mod runner;
mod scan;
mod search;
mod splice;
mod spreadsheet;
pub mod steps;
pub mod stored;
pub mod suite;
pub mod task;
pub mod text;
mod tokens;
pub mod trace;
pub mod transcript;
mod trials;

pub use splice::splice;
