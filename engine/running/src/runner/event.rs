//! What the engine notes in a log as tests go by.

use std::collections::BTreeSet;

use blockwise_recording::{Mismatch, Recording};
use serde::{Deserialize, Serialize};

use crate::footprint::Trail;
use crate::suite::{TestCase, TestId, TestResult};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TestEvent {
    Listed(TestCase),
    /// From here on, what goes wrong outside any test is put down to this file.
    Loading(TestCase),
    /// The files that a test file may import. pytest loads others too, which are no part of its tests' runs.
    Imports(String, BTreeSet<String>),
    Started(TestId),
    /// What has run since the last of these.
    Ran(Trail),
    Ended(TestId, TestResult),
    /// The two sides of an assertion that ended the run outside any test.
    Mismatch(Mismatch),
}

impl TestEvent {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("an event is plain data")
    }

    pub(super) fn all_in(recording: &Recording) -> impl Iterator<Item = Self> {
        recording.notes().iter().filter_map(|note| postcard::from_bytes(note).ok())
    }
}
