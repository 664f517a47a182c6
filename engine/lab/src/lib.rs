//! Comparing methods on a data set, and the data of NExT's self-training. docs/lab.md describes it.
//! The page and the command each bring a clock, a store, engines and a display, and share all the rest.

pub mod batch;
pub mod batch_run;
pub mod dataset;
pub mod filter;
pub mod merge;
pub mod plot;
pub mod progress;
pub mod results;
pub mod scheduler;
pub mod self_training;
pub mod setup;
pub mod statistics;
