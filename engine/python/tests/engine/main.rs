//! The engine, run natively. One binary, since each takes seconds to link.

mod discovery;
mod errors;
mod generated;
mod graph;
mod ldb;
mod machine;
mod properties;
mod recording;
mod sets;
mod support;
