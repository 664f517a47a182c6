//! Bundles, links, replays, reports and examples.

pub mod bug_report;
pub mod bundle;
pub mod examples;
pub mod link;
pub mod replay;
pub mod saved;
pub mod stored;
