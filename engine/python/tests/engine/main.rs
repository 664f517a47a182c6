//! The engine, run natively. One binary, since each takes seconds to link.

mod discovery;
mod errors;
mod generated;
mod graph;
mod ldb;
mod machine;
mod methods;
mod next;
mod properties;
mod pycapsule;
mod recording;
mod scripted;
mod sets;
mod support;
