//! What the user should be told about a folder that has been opened.

use blockwise_project::text::{clip_middle, count};

use crate::Folder;

const MOST_NAMED: usize = 8;
const LONGEST_MAGIC: usize = 60;

impl Folder {
    /// Each is a sentence or two about something that will not run.
    pub fn remarks(&self) -> Vec<String> {
        let left_out = self.left_out.iter().filter(|(path, why)| why.is_worth_telling(path));
        let left_out = Vec::from_iter(left_out.map(|(path, why)| format!("{path} ({why})")));
        let left_out = (!left_out.is_empty()).then(|| format!("Left out: {}.", listed(&left_out)));
        let magics = self.magics.iter().filter(|(_, magics)| !magics.is_empty()).map(|(path, magics)| {
            let named = magics
                .iter()
                .map(|magic| format!("{} on line {}", clip_middle(&magic.text, LONGEST_MAGIC), magic.line));
            format!("Not run in {path}, since only Jupyter can: {}.", listed(&Vec::from_iter(named)))
        });
        left_out.into_iter().chain(magics).collect()
    }
}

fn listed(items: &[String]) -> String {
    let (named, rest) = items.split_at(items.len().min(MOST_NAMED));
    let more = (!rest.is_empty()).then(|| format!("and {}", count(rest.len(), "other")));
    Vec::from_iter(named.iter().cloned().chain(more)).join("; ")
}
