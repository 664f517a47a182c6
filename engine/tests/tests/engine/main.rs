//! The engine, run natively. One binary, since each takes seconds to link.

mod analysis;
mod checking;
mod discovery;
mod drawing;
mod errands;
mod errors;
mod examples;
mod generated;
mod graph;
mod grounded;
mod ldb;
mod machine;
mod methods;
mod next;
mod page;
mod properties;
mod pycapsule;
mod questions;
mod recording;
mod rehearsal;
mod replay;
mod scripted;
mod sets;
mod support;
mod teaching;
mod tutor;
