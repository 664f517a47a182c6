//! Comparing methods on a data set, and the data of NExT's self-training. docs/lab.md describes it.
//! The page and the command each have their own store and queue, and share all the rest.

pub mod batch;
mod caller;
pub mod dataset;
pub mod harvest;
pub mod plot;
pub mod results;
pub mod statistics;
pub mod trial;
