//! Tasks, recordings, prompts, replies, repair methods and links. No I/O, no Leptos, no RustPython.

pub mod dataset;
pub mod diff;
pub mod ending;
pub mod explain;
pub mod limits;
pub mod link;
pub mod log;
pub mod methods;
pub mod model;
pub mod paste;
pub mod program;
pub mod recording;
pub mod reply;
pub mod runner;
mod scan;
mod splice;
pub mod stored;
pub mod suite;
pub mod task;
pub mod text;
pub mod trace;
pub mod transcript;

pub use splice::splice;
