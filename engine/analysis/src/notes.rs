//! Notes pinned to steps. A note names its step by the statement and how often that has run, so it stays
//! put when the program is edited elsewhere.

use blockwise_recording::Recording;
use blockwise_recording::program::SiteId;
use serde::{Deserialize, Serialize};

/// Links hold it, so a field is never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub text: String,
    /// The test's name, or empty for the whole program.
    pub test: String,
    /// Empty for the start of the run.
    pub statement: String,
    /// How often a statement that reads so had run before.
    pub earlier: usize,
    /// How many steps after that one it is, for a call or a return.
    pub offset: usize,
}

impl Note {
    pub fn at(recording: &Recording, test: &str, step: usize, text: &str) -> Self {
        let anchor = (0..=step).rev().find_map(|at| Some((at, recording.site_at(at)?)));
        let (at, statement) = anchor.map_or((0, ""), |(at, site)| (at, text_of(recording, site)));
        Self {
            text: text.to_owned(),
            test: test.to_owned(),
            statement: statement.to_owned(),
            earlier: runs_of(recording, statement).partition_point(|&other| (other as usize) < at),
            offset: step - at,
        }
    }

    /// None if this is another test's run, or one that no longer gets there.
    pub fn step_in(&self, recording: &Recording, test: &str) -> Option<usize> {
        let anchor = match self.statement.as_str() {
            _ if test != self.test => return None,
            "" => 0,
            statement => *runs_of(recording, statement).get(self.earlier)? as usize,
        };
        anchor.checked_add(self.offset).filter(|&step| step < recording.steps().len())
    }
}

fn text_of(recording: &Recording, site: SiteId) -> &str {
    recording.program().text(recording.program().site(site).span)
}

fn runs_of(recording: &Recording, statement: &str) -> Vec<u32> {
    let sites =
        (0..recording.program().sites.len() as SiteId).filter(|&site| text_of(recording, site) == statement);
    let mut steps: Vec<u32> = sites.flat_map(|site| recording.site_steps(site)).copied().collect();
    steps.sort_unstable();
    steps
}
