//! From a syntax tree to code that records itself: insert probes, and compile.

mod assertion;
pub mod compile;
mod expressions;
mod meter;
mod nodes;
mod parts;
mod statements;

pub use expressions::Rewriter;
pub use expressions::order_sets;
pub use meter::Metering;
pub use parts::watch_parts;
pub use statements::{Options, example, instrument};
