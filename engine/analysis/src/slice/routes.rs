//! The steps that decided which value a statement met, and did not hand it over themselves: an alias, a removal that
//! moved an item, a lambda, a default, a cache, a branch that was not taken.

use std::collections::BTreeSet;

use blockwise_recording::log::{FrameId, Value};
use blockwise_recording::program::{Scope, Site, SiteId, SiteKind, Term};
use blockwise_recording::{Key, Place, Recording, Resolved, StepKind};

use super::{Input, Slice};

/// A lambda is followed back through this many hands to where it was written.
const MOST_HANDS: usize = 8;

/// The site of a function's `def`.
fn definition(recording: &Recording, scope: &Scope) -> Option<SiteId> {
    let holds = |site: &Site| {
        site.span.file == scope.span.file && site.span.range().contains(&scope.span.range().start)
    };
    Some(recording.program().sites.iter().position(holds)? as SiteId)
}

impl Slice<'_> {
    pub(super) fn follow_routes(&mut self, step: usize) {
        let recording = self.recording;
        let frame = recording.step(step).frame;
        if recording.step(step).kind == StepKind::Call {
            return self.follow_defaults(step);
        }
        let Some(site) = recording.site(step) else { return };
        // Without the call it would not have run.
        recording.calling_statement(step).into_iter().for_each(|caller| self.add(caller));
        let read = site.reads.iter().map(|read| &read.term);
        for term in read.clone().chain(site.writes.iter().filter_map(Term::owner)) {
            for part in term.with_owners() {
                let Some(resolved) = recording.resolve(part, frame, step) else { continue };
                self.follow_place(&resolved.place, resolved.value, step);
                self.follow_lambda(resolved, step);
                self.follow_deletion(part, step);
                self.last_resizing(part, step).into_iter().for_each(|resizing| self.add(resizing));
            }
        }
        // As with `pop`, what a deletion or a slice's assignment leaves depends on all that was there.
        let moves_items = |term: &&Term| matches!(term, Term::Item(_, key) if **key == Term::Unknown || site.wording.deletes);
        for owner in site.writes.iter().filter(moves_items).filter_map(Term::owner) {
            if let Some(Resolved { label, place, value, .. }) = recording.resolve(owner, frame, step) {
                self.follow(&Input::of(recording, &label, &place, value, step));
            }
        }
        // What it reads after one of its calls, that call may have changed.
        let last = recording.calls_of(step).last().and_then(|call| recording.activation(call).last);
        if let Some(last) = last.filter(|&last| (last as usize) < self.end) {
            let all = read.filter_map(|term| recording.resolve(term, frame, last as usize));
            for resolved in all.filter(|resolved| !recording.is_definition(resolved.value, step)) {
                self.follow(&Input::of(
                    recording,
                    &resolved.label,
                    &resolved.place,
                    resolved.value,
                    last as usize,
                ));
            }
        }
    }

    /// How the place came to hold this very object, whatever has happened inside that since.
    pub(super) fn follow_place(&mut self, place: &Place, value: Value, time: usize) {
        let recording = self.recording;
        let writer = recording.writer(place, time);
        let is_declared =
            |&step: &usize| recording.site(step).is_some_and(|site| site.kind == SiteKind::Declaration);
        if recording.is_definition(value, time) && writer.as_ref().is_none_or(is_declared) {
            return;
        }
        writer.into_iter().for_each(|writer| self.add(writer));
        self.follow_diversions(value, time);
        self.follow_skipped_elsewhere(place, value, writer.unwrap_or(0)..time);
        match place {
            &Place::Entry(list, Key::Value(Value::Int(at))) => {
                recording.last_shift(list, at as usize, time).into_iter().for_each(|shift| self.add(shift));
            }
            Place::Entry(..) => {}
            Place::Variable(frame, name) => {
                self.follow_skipped(*frame, name, value, writer.unwrap_or(0)..time);
            }
        }
    }

    /// The branches that kept the frame from changing the variable meanwhile.
    fn follow_skipped(&mut self, frame: FrameId, name: &str, value: Value, during: std::ops::Range<usize>) {
        let (recording, program) = (self.recording, self.recording.program());
        let is_object = matches!(value, Value::Object(_));
        let key = (recording.scope_id(frame), name.to_owned(), is_object);
        if !self.guards.contains_key(&key) {
            let may_change = |&site: &SiteId| {
                let site = program.site(site);
                // A call that is a statement of its own is made for what it changes.
                let is_call = is_object && site.kind == SiteKind::Statement && site.writes.is_empty();
                site.writes.iter().any(|term| term.root() == Some(name))
                    || site.callees.iter().any(|call| is_call && call.function.root() == Some(name))
            };
            let mut waiting = Vec::from_iter(program.sites_in(recording.scope_of(frame)).filter(may_change));
            let mut guards = BTreeSet::new();
            while let Some(site) = waiting.pop() {
                waiting.extend(self.deciders_of(site, frame).iter().filter(|&&branch| guards.insert(branch)));
            }
            self.guards.insert(key.clone(), guards);
        }
        let latest = self.guards[&key]
            .iter()
            .filter_map(|&branch| recording.runs_before(branch, frame, during.end).next());
        for step in Vec::from_iter(latest.filter(|&step| step > during.start)) {
            self.add(step);
        }
    }

    /// An index from the end depends on every item that came or went.
    fn last_resizing(&self, read: &Term, step: usize) -> Option<usize> {
        let (recording, Term::Item(owner, key)) = (self.recording, read) else { return None };
        let frame = recording.step(step).frame;
        recording.key(key, frame, step).filter(|key| matches!(key, Key::Value(Value::Int(..0))))?;
        let Value::Object(list) = recording.resolve(owner, frame, step)?.value else { return None };
        recording.last_shift(list, recording.length(list, step), step)
    }

    /// Deleting an object's attribute uncovers its class's.
    fn follow_deletion(&mut self, read: &Term, step: usize) {
        let (recording, program) = (self.recording, self.recording.program());
        let owner_at = |term: &Term, step: usize| {
            let Term::Field(owner, name) = term else { return None };
            let owner = (read.last_name() == Some(name)).then_some(owner)?;
            Some(recording.resolve(owner, recording.step(step).frame, step)?.value)
        };
        let Some(owner) = owner_at(read, step) else { return };
        for (id, site) in (0..).zip(&program.sites).filter(|(_, site)| site.wording.deletes) {
            let earlier = recording.site_steps(id).iter().map(|&run| run as usize).filter(|&run| run < step);
            let last =
                earlier.rev().find(|&run| site.writes.iter().any(|term| owner_at(term, run) == Some(owner)));
            last.into_iter().for_each(|run| self.add(run));
        }
    }

    /// A lambda or a generator expression reads its maker's variables when it runs, and has no steps.
    fn follow_lambda(&mut self, mut held: Resolved, time: usize) {
        let recording = self.recording;
        let is_lazy = |text: &str| text.contains("<lambda>") || text.contains("<genexpr>");
        if !matches!(held.value, Value::Text(text) if recording.text(text).starts_with('<') && is_lazy(recording.text(text)))
        {
            return;
        }
        let mut at = time;
        for _ in 0..MOST_HANDS {
            let Some(writer) = recording.writer(&held.place, at) else { return };
            let is_call = recording.step(writer).kind == StepKind::Call;
            let Some(statement) = (if is_call { recording.calling_statement(writer) } else { Some(writer) })
            else {
                return;
            };
            let Some(site) = recording.site(statement) else { return };
            let frame = recording.step(statement).frame;
            let read_at =
                |time| site.reads.iter().filter_map(move |read| recording.resolve(&read.term, frame, time));
            match read_at(statement).find(|earlier| earlier.value == held.value) {
                Some(earlier) => (held, at) = (earlier, statement),
                None => {
                    for late in read_at(time).filter(|late| !recording.is_definition(late.value, time)) {
                        self.follow(&Input::of(recording, &late.label, &late.place, late.value, time));
                    }
                    return;
                }
            }
        }
    }

    fn follow_defaults(&mut self, call: usize) {
        let (recording, program) = (self.recording, self.recording.program());
        let scope = recording.scope_of(recording.step(call).frame);
        let passed = recording.calling_statement(call).and_then(|caller| recording.site(caller));
        let passes_all = |site: &Site| {
            let calls =
                site.callees.iter().filter(|call| call.function.last_name() == Some(scope.own_name()));
            calls.map(|call| call.arguments.len() + usize::from(scope.name.contains('.'))).min()
                >= Some(scope.parameters.len())
        };
        if program.text(scope.span).contains('=') && !passed.is_some_and(passes_all) {
            let runs =
                definition(recording, scope).map(|site| recording.site_steps(site)).unwrap_or_default();
            runs.iter()
                .rfind(|&&step| (step as usize) < call)
                .into_iter()
                .for_each(|&step| self.add(step as usize));
        }
    }
}
