//! The rebindings that sent a later change to another object, and so kept this one as it was.

use std::collections::HashMap;

use blockwise_recording::Recording;
use blockwise_recording::log::{ObjectId, Value};

use super::Slice;
use super::skips::{MOST_RUNS, changed_by};

/// For each object: a change that it was spared, and the rebinding that saw to that.
pub(super) type Diversions = HashMap<ObjectId, Vec<(usize, usize)>>;

fn diversions(recording: &Recording) -> Diversions {
    let mut all = Diversions::new();
    for (id, site) in (0..).zip(&recording.program().sites) {
        let owners = changed_by(site)
            .filter_map(|(term, is_inside)| if is_inside { Some(term) } else { term.owner() });
        for owner in owners {
            for change in recording.site_steps(id).iter().rev().take(MOST_RUNS).map(|&run| run as usize) {
                let frame = recording.step(change).frame;
                let held_at = |time| Some(recording.resolve(owner, frame, time)?.value);
                let places = owner.with_owners().filter_map(|part| recording.resolve(part, frame, change));
                for rebinding in places.filter_map(|met| recording.writer(&met.place, change)) {
                    if let Some(Value::Object(spared)) =
                        held_at(rebinding).filter(|old| Some(*old) != held_at(change))
                    {
                        all.entry(spared).or_default().push((change, rebinding));
                    }
                }
            }
        }
    }
    all
}

impl Slice<'_> {
    pub(super) fn follow_diversions(&mut self, value: Value, time: usize) {
        let Value::Object(object) = value else { return };
        let all = self.diversions.get_or_init(|| diversions(self.recording));
        let earlier = all.get(&object).into_iter().flatten().filter(|(change, _)| *change < time);
        Vec::from_iter(earlier.map(|&(_, rebinding)| rebinding)).into_iter().for_each(|step| self.add(step));
    }
}
