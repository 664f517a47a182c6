//! Which step wrote a value, and when a variable changes.

use std::collections::HashSet;
use std::ops::Range;

use super::changes::SEARCHED_OBJECTS;
use super::{Key, Place, Recording, StepKind};
use crate::log::{FrameId, ObjectId, ObjectKind, Value};
use crate::program::{SiteKind, Term};

/// A store of the value that was there already is not in the log, and is looked for this far back.
const STEPS_SEARCHED: usize = 1000;
const STEPS_SEARCHED_FOR_USE: usize = 50_000;

impl Recording {
    /// The step that gave a place the value that it has at `time`: a statement, or for a parameter the call.
    pub fn writer(&self, place: &Place, time: usize) -> Option<usize> {
        match place {
            Place::Variable(frame, name) => self.variable_writer(*frame, name, time),
            Place::Entry(object, key) => self.entry_writer(*object, key, time),
        }
    }

    /// The statement that last changed anything inside an object, and the time of that change.
    pub fn last_change(&self, object: ObjectId, time: usize) -> Option<(usize, usize)> {
        let times = self
            .reachable(object, time)
            .into_iter()
            .filter_map(|inner| self.heap.edits_around(inner, time)[0]);
        let changed = times.max()?;
        Some((self.author(changed)?, changed))
    }

    /// The statement that last changed which item of a list is at this position, from either end.
    pub fn last_shift(&self, list: ObjectId, at: usize, time: usize) -> Option<usize> {
        let is_list = self.heap.object(list).kind == ObjectKind::List;
        // Among equal items, the log cannot tell which one came or went.
        let items = Some(list).filter(|_| is_list).map(|list| self.heap.items(list, time))?;
        let equal = items.iter().skip(at + 1).take_while(|&item| Some(item) == items.get(at)).count();
        self.author(self.heap.shifted_at(list, at + equal, time)?)
    }

    /// An iterator's or a file's state is not recorded, so whichever statement last had it may have moved it on.
    pub fn last_use(&self, value: Value, during: Range<usize>) -> Option<usize> {
        let Value::Text(text) = value else { return None };
        if !self.text(text).starts_with('<')
            || self.text(text).starts_with("<int ")
            || self.is_definition(value, during.end)
        {
            return None;
        }
        let uses = |&step: &usize| {
            let reads = self.site(step).into_iter().flat_map(|site| &site.reads);
            let mut values = reads.filter_map(|read| self.resolve(&read.term, self.step(step).frame, step));
            values.any(|resolved| resolved.value == value) && self.completion(step) <= during.end
        };
        during.clone().skip(1).rev().take(STEPS_SEARCHED_FOR_USE).find(uses)
    }

    /// The nearest step after `step`, or before it, across which a variable is rebound or changed inside.
    pub fn change_near(&self, frame: FrameId, name: &str, step: usize, is_forward: bool) -> Option<usize> {
        let (variable, time) = (self.variable(frame, name)?, step + usize::from(is_forward));
        let history = self.bindings_by_variable.get(variable);
        let binding = |at: usize| self.bindings[history[at] as usize];
        let is_news = |&at: &usize| {
            at == 0 || !self.is_same(self.bound_value(binding(at - 1)), self.bound_value(binding(at)))
        };
        let seen = self.binding_count(variable, time);
        let rebound = if is_forward { (seen..history.len()).find(is_news) } else { (0..seen).rfind(is_news) };
        let held = match seen.checked_sub(1).map(|at| self.bound_value(binding(at))) {
            Some(Value::Object(object)) => self.reachable(object, time),
            _ => HashSet::new(),
        };
        let edited = held
            .into_iter()
            .filter_map(|object| self.heap.edits_around(object, time)[usize::from(is_forward)]);
        let times = edited.chain(rebound.map(|at| binding(at).time as usize));
        let changed = if is_forward { times.min() } else { times.max() }?;
        // A parameter is bound just before its call.
        Some(if self.is_call_of(frame, changed) { changed } else { changed - 1 })
            .filter(|&found| found != step)
    }

    fn is_call_of(&self, frame: FrameId, step: usize) -> bool {
        self.steps()
            .get(step)
            .is_some_and(|recorded| recorded.kind == StepKind::Call && recorded.frame == frame)
    }

    /// The statement whose changes are logged at `time`.
    fn author(&self, time: usize) -> Option<usize> {
        let last = time.checked_sub(1)?;
        if self.step(last).kind.leaves() { self.calling_statement(last) } else { self.statement_of(last) }
    }

    fn variable_writer(&self, frame: FrameId, name: &str, time: usize) -> Option<usize> {
        let binding = self.binding_at(self.variable(frame, name)?, time)?;
        let changed = match self.bound_value(binding) {
            Value::Object(cell) if self.heap.object(cell).kind == ObjectKind::Cell => {
                self.heap.edits_around(cell, time)[0]?
            }
            _ => binding.time as usize,
        };
        let assigns = |term: &Term| matches!(term, Term::Name(written) if written == name);
        let sites = self
            .program
            .sites_in(self.scope_of(frame))
            .filter(|&site| self.program.site(site).writes.iter().any(assigns));
        let has_stored = |site, step: usize| {
            let is_exhausted =
                self.program.site(site).kind == SiteKind::For && self.outcome(step) != Some(true);
            !is_exhausted && self.has_completed(step, time)
        };
        let silent = sites.filter_map(|site| {
            self.runs_before(site, frame, time)
                .take_while(|&step| step >= changed)
                .find(|&step| has_stored(site, step))
        });
        let writer = silent
            .max()
            .or_else(|| if self.is_call_of(frame, changed) { Some(changed) } else { self.author(changed) })?;
        // What a module has at its start, it was given by the entry point.
        let is_given = frame != 0 && frame == self.globals_of(frame) && self.is_call_of(frame, writer);
        let imported = if is_given {
            Some((0, name, writer))
        } else {
            self.imported_from(writer, name, self.bound_value(binding))
        };
        imported
            .and_then(|(module, member, time)| self.variable_writer(module, member, time))
            .or(Some(writer))
    }

    fn entry_writer(&self, object: ObjectId, key: &Key, time: usize) -> Option<usize> {
        let items = self.heap.items(object, time);
        let at = self.position(object, key, &items, time)?;
        let (changed, settled) = self.heap.placed_at(object, at, time)?;
        let is_this =
            |term: &Term, step: usize| match (self.owner_and_key(term, self.step(step).frame, step), key) {
                (Some((owner, Some(stored))), &Key::Value(wanted)) => {
                    owner.value == Value::Object(object) && self.is_key(&stored, wanted, time)
                }
                _ => false,
            };
        let stores_here = |&step: &usize| {
            self.site(step).is_some_and(|site| site.writes.iter().any(|term| is_this(term, step)))
                && self.has_completed(step, time)
        };
        (settled.max(time.saturating_sub(STEPS_SEARCHED))..time)
            .rfind(stores_here)
            .or_else(|| self.author(changed))
    }

    fn has_completed(&self, statement: usize, time: usize) -> bool {
        let end = self.completion(statement);
        end <= time && self.steps().get(end).is_some_and(|next| !matches!(next.kind, StepKind::Raise(_)))
    }

    fn reachable(&self, root: ObjectId, time: usize) -> HashSet<ObjectId> {
        let (mut seen, mut waiting) = (HashSet::new(), vec![root]);
        while let Some(object) = waiting.pop().filter(|_| seen.len() < SEARCHED_OBJECTS) {
            if seen.insert(object) && self.heap.object(object).holds_objects {
                waiting.extend(self.heap.items(object, time).into_iter().filter_map(Value::as_object));
            }
        }
        seen
    }
}
