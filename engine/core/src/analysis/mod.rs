//! What can be worked out from recordings alone. None of it needs a model, or knows how it is drawn.

pub mod alignment;
pub mod calls;
mod control;
pub mod flow;
pub(crate) mod focus;
pub mod indexes;
pub mod loops;
pub mod moves;
pub(crate) mod ranking;
pub mod slice;
pub mod suspects;
pub mod table;
