//! The statements of a failing run, most suspect first, by the slice and the Ochiai score together.

use std::collections::BTreeMap;

use blockwise_recording::Recording;
use blockwise_recording::program::{Line, SiteId, SiteKind};

use super::slice::Slice;
use crate::focus::Focus;

/// How far back the slice is followed. A longer one only goes round the same loops again.
const MOST_LINKS: usize = 2000;
/// The slice cannot see an update that a condition skipped, so a branch outside it is not cleared.
const BRANCH_OUTSIDE: f64 = 0.8;
const OUTSIDE: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    pub site: SiteId,
    /// Above 0.
    pub score: f64,
    /// Its steps that the slice holds, in the order in which they ran.
    pub sliced: Vec<usize>,
}

/// The slice is taken from the step `from`. A line that `ochiai` lacks scores 1 there.
pub fn rank(
    recording: &Recording,
    focus: Focus<'_>,
    from: Option<usize>,
    ochiai: &BTreeMap<Line, f64>,
) -> Vec<Suspect> {
    let program = recording.program();
    let mut sliced: BTreeMap<SiteId, Vec<usize>> = BTreeMap::new();
    let links = from.into_iter().flat_map(|step| Slice::of_values(recording, step).take(MOST_LINKS));
    for step in links.map(|link| link.step).filter(|&step| focus.includes(step)) {
        recording.site_at(step).into_iter().for_each(|site| sliced.entry(site).or_default().push(step));
    }
    let suspect = |id: SiteId| {
        let site = program.site(id);
        let last = *recording.site_steps(id).last()? as usize;
        let mut sliced = sliced.get(&id).cloned().unwrap_or_default();
        sliced.sort_unstable();
        let relevance = match (sliced.is_empty() && from.is_some(), site.kind.is_branch()) {
            (false, _) => 1.0,
            (true, true) => BRANCH_OUTSIDE,
            (true, false) => OUTSIDE,
        };
        let score = relevance * ochiai.get(&program.line(site.span)).unwrap_or(&1.0);
        (site.kind != SiteKind::Declaration && focus.includes(last)).then_some(Suspect {
            site: id,
            score,
            sliced,
        })
    };
    let mut suspects: Vec<Suspect> = (0..program.sites.len() as SiteId).filter_map(suspect).collect();
    // Among equals, a longer statement has more places in which to be wrong.
    suspects.sort_by_key(|suspect| std::cmp::Reverse(program.site(suspect.site).wording.length));
    suspects.sort_by(|a, b| b.score.total_cmp(&a.score));
    suspects
}
