//! From a syntax tree to code that records itself: insert probes, and compile.

mod assertion;
pub mod compile;
mod expressions;
mod nodes;
mod parts;
mod statements;

pub use expressions::Rewriter;
pub use expressions::order_sets;
pub use parts::watch_parts;
pub use statements::{Options, example, instrument};
