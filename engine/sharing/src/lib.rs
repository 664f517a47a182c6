//! Bundles, links, replays, reports and examples.

pub mod bug_report;
pub mod bundle;
pub mod envelope;
pub mod examples;
pub mod label;
pub mod link;
pub mod redaction;
pub mod replay;
pub mod version_1;
