//! From a syntax tree to code that records itself: insert probes, and compile.

mod appending;
mod assertion;
pub mod compile;
mod expressions;
mod inner;
mod meter;
pub mod nodes;
mod parts;
mod statements;

pub use appending::append_in_place;
pub use expressions::Rewriter;
pub use expressions::order_sets;
pub use inner::step_inside;
pub use meter::Metering;
pub use parts::watch_parts;
pub use statements::{Options, example, instrument};
