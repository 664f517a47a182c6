//! Tasks, recordings, prompts, replies, repair methods and links. No I/O, no Leptos, no RustPython.

pub mod analysis;
pub mod dataset;
pub mod diff;
pub mod drawing;
pub mod ending;
pub mod explain;
pub mod limits;
pub mod link;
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
mod splice;
mod spreadsheet;
pub mod steps;
pub mod stored;
pub mod suite;
pub mod task;
pub mod text;
pub mod trace;
pub mod transcript;

pub use splice::splice;
