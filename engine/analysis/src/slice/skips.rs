//! The steps that decided that an object or a global would stay as it was: branches in any call, and stores of the
//! value that was there.

use std::collections::BTreeSet;
use std::ops::Range;

use blockwise_recording::Place;
use blockwise_recording::log::Value;
use blockwise_recording::program::{Program, Site, SiteId, SiteKind, Term};

use super::{MOST_CALLS, Slice, control};

/// Of one statement, the latest so many runs are always looked at.
pub(super) const MOST_RUNS: usize = 64;
/// How many runs of branches one slice may look at beyond those.
pub(super) const SPARE_RUNS: usize = 20_000;

/// What a statement under a branch would change.
pub(super) struct Guarded<'a> {
    branch: SiteId,
    term: &'a Term,
    /// It changes the object that the term holds, and not the place.
    is_inside: bool,
}

pub(super) fn changed_by(site: &Site) -> impl Iterator<Item = (&Term, bool)> {
    let written = site.writes.iter().map(|term| match term {
        Term::Item(owner, _) => (&**owner, true),
        _ => (term, false),
    });
    // A call that is a statement of its own is made for what it changes.
    let is_call = site.kind == SiteKind::Statement && site.writes.is_empty();
    let calls = site.callees.iter().filter(move |call| is_call && call.function.last_name() != Some("print"));
    let given = calls.flat_map(|call| call.function.owner().into_iter().chain(&call.arguments));
    written.chain(given.map(|term| (term, true)))
}

pub(super) fn guarded_changes(program: &Program) -> Vec<Guarded<'_>> {
    let mut all = Vec::new();
    for scope in &program.scopes {
        let deciders = control::deciders(program, scope);
        for id in program.sites_in(scope) {
            let (mut waiting, mut branches) = (vec![id], BTreeSet::new());
            while let Some(site) = waiting.pop() {
                let own = &deciders[(program.site(site).block - scope.blocks[0]) as usize];
                waiting.extend(own.iter().filter(|&&branch| branches.insert(branch)));
            }
            for (term, is_inside) in changed_by(program.site(id)) {
                all.extend(branches.iter().map(|&branch| Guarded { branch, term, is_inside }));
            }
        }
    }
    all
}

impl Slice<'_> {
    /// For an object that is read whole. Such a store leaves no change in the recording.
    pub(super) fn follow_stores(&mut self, object: Value, time: usize) {
        let recording = self.recording;
        for (id, site) in (0..).zip(&recording.program().sites) {
            for owner in site.writes.iter().filter_map(Term::owner) {
                let runs = recording.site_steps(id);
                let earlier =
                    runs[..runs.partition_point(|&run| (run as usize) < time)].iter().rev().take(MOST_RUNS);
                let is_into_it = |&run: &usize| {
                    recording
                        .resolve(owner, recording.step(run).frame, run)
                        .is_some_and(|met| met.value == object)
                };
                earlier.map(|&run| run as usize).filter(is_into_it).for_each(|run| self.add(run));
            }
        }
    }

    pub(super) fn follow_skipped_elsewhere(&mut self, place: &Place, value: Value, during: Range<usize>) {
        let recording = self.recording;
        let mut found = Vec::new();
        for change in self.guarded.get_or_init(|| guarded_changes(recording.program())) {
            let may_match = match (change.term, place) {
                _ if change.is_inside => matches!(value, Value::Object(_)),
                (Term::Name(own), Place::Variable(_, name)) => own == name,
                (term, _) => matches!(term, Term::Field(..)),
            };
            let runs = if may_match { recording.site_steps(change.branch) } else { &[] };
            let [first, end] =
                [during.start, during.end].map(|time| runs.partition_point(|&step| (step as usize) < time));
            let is_match = |&step: &usize| {
                let frame = recording.step(step).frame;
                let is_own = matches!(place, Place::Variable(own, name) if *own == frame && change.term.last_name() == Some(name));
                let resolved = recording.resolve(change.term, frame, step).filter(|_| !is_own);
                resolved.is_some_and(
                    |met| if change.is_inside { met.value == value } else { met.place == *place },
                )
            };
            let runs = &runs[first.min(end)..end];
            let (mut looked_at, most): (usize, _) = (0, MOST_RUNS + self.spare_runs);
            let latest = runs.iter().rev().take(most).map(|&step| step as usize).inspect(|_| looked_at += 1);
            let matches = Vec::from_iter(latest.filter(is_match).take(MOST_CALLS + 1));
            self.spare_runs -= looked_at.saturating_sub(MOST_RUNS);
            if matches.len() > MOST_CALLS || looked_at < runs.len() {
                self.sampled.insert(recording.program().site(change.branch).span.line);
            }
            found.extend(matches.into_iter().take(MOST_CALLS));
        }
        found.into_iter().for_each(|step| self.add(step));
    }
}
