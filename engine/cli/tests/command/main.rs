//! The built command, run as a user would run it. Every reply in these tests is model-written.

mod asking;
mod classroom;
mod datasets;
mod explain;
mod folder;
mod handing_out;
mod lab;
mod link;
mod mcp;
mod measure;
mod project;
mod repair;
mod support;
mod test;
mod trace;
mod verdicts;
