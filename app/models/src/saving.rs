//! The rules for saved work: where a draft is written, what is still unwritten, and what is dropped.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use blockwise_project::task::Task;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::envelope;
use blockwise_sharing::label::{Kind, Label, Lineage, Stamp};

use crate::draft::Draft;

/// Conversations cost time or money to have again, so only plain runs are ever dropped.
pub const MOST_RUNS: usize = 100;
/// A write is usually over well within this, before anyone could close the tab.
const LATE_MS: u64 = 500;

/// One version of a draft, on its way to being saved.
pub struct DraftWrite {
    pub label: Label,
    /// Its label if it must become a copy.
    pub spare: Label,
    pub bundle: Bundle,
    pub lineage: Lineage,
}

impl DraftWrite {
    pub fn of(draft: &Draft, spare_id: String) -> Self {
        let name = match draft.label.name.trim() {
            "" => String::new(),
            name => format!("{name} (copy)"),
        };
        let spare = Label { id: spare_id, name, ..draft.label.clone() };
        Self { label: draft.label.clone(), spare, bundle: draft.bundle(), lineage: draft.lineage.clone() }
    }

    /// Whether that is this version, or a later one from the same tab.
    pub fn is_covered_by(&self, saved: &Label) -> bool {
        saved.stamp.writer == self.label.stamp.writer && saved.stamp.time >= self.label.stamp.time
    }

    /// The label to save it under, given what has its id now. Another tab's work is never written over.
    pub fn destination(&self, saved: Option<&Label>, has_lock: bool) -> &Label {
        match saved {
            Some(saved) if self.is_covered_by(saved) => &self.label,
            Some(saved) if !has_lock || !self.lineage.includes(&saved.stamp) => &self.spare,
            _ => &self.label,
        }
    }
}

/// What this tab has still to write.
pub struct Backlog {
    /// By id, the drafts whose last write has failed or is still to come.
    unsaved: BTreeMap<String, (Label, Bundle)>,
    /// Why a write failed, until every draft has been written.
    problem: Option<String>,
    latest: Stamp,
}

impl Backlog {
    pub fn new(writer: String) -> Self {
        Self { unsaved: BTreeMap::new(), problem: None, latest: Stamp { writer, time: 0 } }
    }

    /// Later than any before it, even if the clock is put back.
    pub fn stamp(&mut self, now: u64) -> Stamp {
        self.latest.time = now.max(self.latest.time + 1);
        self.latest.clone()
    }

    pub fn add(&mut self, write: &DraftWrite) {
        self.unsaved.insert(write.label.id.clone(), (write.label.clone(), write.bundle.clone()));
    }

    /// Of the keys typed while a write waited, only the last needs writing.
    pub fn is_latest(&self, write: &DraftWrite) -> bool {
        self.unsaved.get(&write.label.id).is_some_and(|(label, _)| label.stamp == write.label.stamp)
    }

    /// Returns whether that ends a problem.
    pub fn finish(&mut self, write: &DraftWrite) -> bool {
        if self.is_latest(write) {
            self.unsaved.remove(&write.label.id);
        }
        self.unsaved.is_empty() && self.problem.take().is_some()
    }

    /// Returns whether it is news. The same thing is not told again at every key.
    pub fn fail(&mut self, problem: &str) -> bool {
        self.problem.replace(problem.to_owned()).as_deref() != Some(problem)
    }

    /// Whether closing the tab now would lose something.
    pub fn is_behind(&self, now: u64) -> bool {
        self.unsaved.values().any(|(label, _)| self.problem.is_some() || now > label.stamp.time + LATE_MS)
    }

    /// Hands over what could not be written, for the user to keep.
    pub fn take_unsaved(&mut self) -> Vec<(Label, Bundle)> {
        std::mem::take(&mut self.unsaved).into_values().collect()
    }
}

/// The same for the same task, so that its run is saved once.
pub fn run_id(task: &Task) -> String {
    let mut hasher = DefaultHasher::new();
    envelope::PLAIN.encode(task).hash(&mut hasher);
    format!("run-{:x}", hasher.finish())
}

pub fn newest_first(mut labels: Vec<Label>) -> Vec<Label> {
    labels.sort_by_key(|label| Reverse(label.stamp.time));
    labels
}

pub fn runs_to_drop(labels: Vec<Label>) -> impl Iterator<Item = Label> {
    newest_first(labels).into_iter().filter(|label| label.kind == Kind::Run).skip(MOST_RUNS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(id: &str, writer: &str, time: u64) -> Label {
        Label { id: id.into(), stamp: Stamp { writer: writer.into(), time }, ..Label::default() }
    }

    /// By this tab, of a draft that another wrote at time 5.
    fn write(id: &str, time: u64) -> DraftWrite {
        let (label, spare, origin) =
            (label(id, "this", time), label("spare", "this", time), label(id, "other", 5));
        let mut lineage = Lineage::default();
        [origin.stamp, label.stamp.clone()].into_iter().for_each(|stamp| lineage.add(stamp));
        DraftWrite { label, spare, bundle: Bundle::default(), lineage }
    }

    #[test]
    fn a_write_never_replaces_another_tabs_work() {
        for (saved, has_lock, expected) in [
            (None, false, "a"),
            (Some(("other", 5)), true, "a"),
            (Some(("other", 5)), false, "spare"),
            (Some(("other", 6)), true, "spare"),
            (Some(("this", 8)), true, "a"),
            (Some(("this", 9)), false, "a"),
        ] {
            let saved = saved.map(|(writer, time)| label("a", writer, time));
            assert_eq!(write("a", 9).destination(saved.as_ref(), has_lock).id, expected, "{saved:?}");
        }
    }

    #[test]
    fn stamps_rise_when_the_clock_does_not() {
        let mut backlog = Backlog::new("this".into());
        assert_eq!([100, 100, 40, 200].map(|now| backlog.stamp(now).time), [100, 101, 102, 200]);
    }

    #[test]
    fn the_tab_is_behind_while_its_last_version_is_late() {
        let (mut backlog, first, second) = (Backlog::new("this".into()), write("a", 10), write("a", 11));
        backlog.add(&first);
        backlog.add(&second);
        assert_eq!([&first, &second].map(|write| backlog.is_latest(write)), [false, true]);
        backlog.finish(&first);
        assert_eq!([11, 12 + LATE_MS].map(|now| backlog.is_behind(now)), [false, true]);
        backlog.finish(&second);
        assert!(!backlog.is_behind(u64::MAX));
    }

    #[test]
    fn a_problem_is_told_once_and_lasts_until_every_draft_is_written() {
        let (mut backlog, one, other) = (Backlog::new("this".into()), write("a", 10), write("b", 11));
        backlog.add(&one);
        backlog.add(&other);
        assert_eq!(["full", "full", "blocked"].map(|problem| backlog.fail(problem)), [true, false, true]);
        assert!(backlog.is_behind(11));
        assert_eq!([&one, &other].map(|write| backlog.finish(write)), [false, true]);
    }

    #[test]
    fn only_the_oldest_plain_runs_are_dropped() {
        let of_kind = |kind, time| Label { kind, ..label("", "", time) };
        let runs = (1..=MOST_RUNS as u64 + 2).map(|time| of_kind(Kind::Run, time));
        let others = [Kind::Draft, Kind::Link, Kind::Conversation].map(|kind| of_kind(kind, 0));
        let dropped: Vec<u64> =
            runs_to_drop(runs.chain(others).collect()).map(|run| run.stamp.time).collect();
        assert_eq!(dropped, [2, 1]);
    }
}
