//! The engine, run natively. One binary, since each takes seconds to link.

mod scratch;
mod support;
