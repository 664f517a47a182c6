//! A dynamic backward slice: the steps whose values, or whose decisions, another step depended on.

mod caches;
mod diversions;
mod gaps;
mod routes;
mod skips;

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, HashSet};

use blockwise_recording::log::{FrameId, ObjectId, Value};
use blockwise_recording::program::{Inner, SO_FAR, ScopeId, ScopeKind, SiteId, SiteKind, Source};
use blockwise_recording::{Place, Recording, StepKind};

use super::{control, loops};
use crate::steps;

/// `sorted` may call its key a million times, and only the last few calls are followed.
const MOST_CALLS: usize = 8;

/// A value that a step used.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub label: String,
    pub value: String,
    /// The step that it came from, if the recording has one.
    pub origin: Option<usize>,
    /// If it is an object as a whole: that, and a time just before its last change.
    earlier: Option<(ObjectId, usize)>,
    /// Where it was read, and when.
    source: Option<(Place, Value, usize)>,
}

/// One step of a slice, with what it depended on directly.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub step: usize,
    pub inputs: Vec<Input>,
    /// The branch, or the exception, because of which it ran.
    pub condition: Option<usize>,
    /// What else it depends on, which cannot be followed.
    pub gaps: Vec<String>,
}

impl Input {
    /// What a place holds at a time.
    pub fn of(recording: &Recording, label: &str, place: &Place, value: Value, time: usize) -> Self {
        let written = recording.writer(place, time);
        let whole = value.as_object().map(|object| Self::of_object(recording, label, object, time));
        let direct = Self {
            label: label.to_owned(),
            value: recording.repr(value, time, steps::LONGEST_VALUE),
            origin: recording.last_use(value, written.unwrap_or(0)..time).or(written),
            earlier: None,
            source: None,
        };
        let source = Some((place.clone(), value, time));
        Self { source, ..whole.filter(|whole| whole.origin > written).unwrap_or(direct) }
    }

    fn of_object(recording: &Recording, label: &str, object: ObjectId, time: usize) -> Self {
        let change = recording.last_change(object, time);
        Self {
            label: label.to_owned(),
            value: recording.repr(Value::Object(object), time, steps::LONGEST_VALUE),
            origin: change.map(|(step, _)| step),
            earlier: change.map(|(step, _)| (object, step)),
            source: None,
        }
    }
}

/// Gives the links latest first, and works out no more of them than are taken.
pub struct Slice<'a> {
    recording: &'a Recording,
    /// By when each step was over, so that a statement comes before the calls that it made.
    waiting: BinaryHeap<(usize, Reverse<usize>)>,
    seen: HashSet<usize>,
    /// The time that is asked about. A statement that is still running then has no later results.
    end: usize,
    /// For a step that changed part of an object that was read whole: the rest of that object.
    rests: HashMap<usize, Vec<(String, ObjectId, usize)>>,
    deciders: HashMap<ScopeId, Vec<Vec<SiteId>>>,
    /// For a scope's variable, and whether it holds an object: the branches over the statements that may change it.
    guards: HashMap<(ScopeId, String, bool), BTreeSet<SiteId>>,
    guarded: OnceCell<Vec<skips::Guarded<'a>>>,
    diversions: OnceCell<diversions::Diversions>,
    /// The lines of which only the latest runs were looked at, since the last link.
    sampled: BTreeSet<u32>,
    spare_runs: usize,
    cached: Vec<(&'a str, ScopeId)>,
    has_routes: bool,
}

/// The statement that gave the run's result: the one that failed, else the last that printed, else the last of all.
pub fn result_step(recording: &Recording) -> Option<usize> {
    let failed = recording.fatal_step().and_then(|step| recording.statement_of(step));
    let works = |&step: &usize| recording.site(step).is_some_and(|site| site.kind != SiteKind::Declaration);
    let asserts = |&step: &usize| works(&step) && recording.span(step).source != Source::Code;
    let all = 0..recording.steps().len();
    failed
        .or_else(|| all.clone().rfind(asserts))
        .or(recording.outputs().last().map(|output| output.step as usize))
        .or_else(|| all.clone().rfind(works))
}

impl<'a> Slice<'a> {
    fn new(recording: &'a Recording, end: usize) -> Self {
        Self {
            recording,
            waiting: BinaryHeap::new(),
            seen: HashSet::new(),
            end,
            rests: HashMap::new(),
            deciders: HashMap::new(),
            guards: HashMap::new(),
            guarded: OnceCell::new(),
            diversions: OnceCell::new(),
            sampled: BTreeSet::new(),
            spare_runs: skips::SPARE_RUNS,
            cached: caches::cached_functions(recording),
            has_routes: true,
        }
    }

    pub fn from_step(recording: &'a Recording, step: usize) -> Self {
        let mut slice = Self::new(recording, recording.completion(step).max(step + 1));
        slice.add(step);
        slice
    }

    /// Only the steps that worked out a value, and the branches that they ran under. A bug is likelier there.
    pub fn of_values(recording: &'a Recording, step: usize) -> Self {
        Self { has_routes: false, ..Self::from_step(recording, step) }
    }

    pub fn from_value(recording: &'a Recording, value: &Input) -> Self {
        let read = value.source.as_ref().map(|&(_, _, time)| time);
        let end = read.or(value.origin.map(|origin| recording.completion(origin))).unwrap_or_default();
        let mut slice = Self::new(recording, end.max(value.origin.map_or(0, |origin| origin + 1)));
        slice.follow(value);
        slice
    }

    fn add(&mut self, step: usize) {
        if step < self.end && self.seen.insert(step) {
            let is_call = self.recording.step(step).kind == StepKind::Call;
            self.waiting.push((if is_call { step } else { self.recording.completion(step) }, Reverse(step)));
        }
    }

    fn follow(&mut self, input: &Input) {
        if let Some((place, value, time)) = input.source.as_ref().filter(|_| self.has_routes) {
            self.follow_place(place, *value, *time);
            if matches!(value, Value::Object(_)) {
                self.follow_stores(*value, *time);
            }
        }
        let Some(origin) = input.origin else { return };
        if let Some((object, time)) = input.earlier {
            let rests = self.rests.entry(origin).or_default();
            if rests.iter().all(|(_, other, _)| *other != object) {
                rests.push((input.label.clone(), object, time));
            }
        }
        self.add(origin);
    }

    /// What a statement read, or with `passed_only`, what it read for its calls.
    fn reads(&self, statement: usize, passed_only: bool) -> Vec<Input> {
        let recording = self.recording;
        let Some(id) = recording.site_at(statement) else { return Vec::new() };
        let (site, frame) = (recording.program().site(id), recording.step(statement).frame);
        let mut inputs: Vec<Input> = Vec::new();
        for read in site.reads.iter().filter(|read| read.is_passed || !passed_only) {
            // A `for` works out its iterable once, though that may change inside afterwards.
            let is_fixed = |value| site.kind == SiteKind::For && !matches!(value, Value::Object(_));
            let time = match recording.resolve(&read.term, frame, statement) {
                Some(now) if is_fixed(now.value) => loops::first_pass(recording, statement, id),
                _ => statement,
            };
            let Some(resolved) = recording.resolve(&read.term, frame, time) else { continue };
            if !recording.is_definition(resolved.value, time)
                && inputs.iter().all(|other| other.label != resolved.label)
            {
                inputs.push(Input::of(recording, &resolved.label, &resolved.place, resolved.value, time));
            }
        }
        inputs
    }

    /// What a statement's calls gave it, of those that started before `time`.
    fn results(&self, statement: usize, time: usize) -> Vec<Input> {
        let calls: Vec<usize> = self.recording.calls_of(statement).take_while(|&call| call < time).collect();
        calls[calls.len().saturating_sub(MOST_CALLS)..].iter().filter_map(|&call| self.result(call)).collect()
    }

    fn result(&self, call: usize) -> Option<Input> {
        let recording = self.recording;
        let scope = recording.scope_of(recording.step(call).frame);
        let last = Some(recording.activation(call).last? as usize).filter(|&last| last < self.end)?;
        let value = match recording.step(last).kind {
            StepKind::Unwind(_) => "an exception".to_owned(),
            _ => recording.repr(recording.result(last), last, steps::LONGEST_VALUE),
        };
        let label = if recording.step(call).kind == StepKind::Call {
            steps::call(recording, call)
        } else {
            format!("next({})", scope.name)
        };
        let input = Input { label, value, origin: recording.statement_of(last), earlier: None, source: None };
        if (scope.inner, recording.step(last).kind) == (Some(Inner::Comprehension), StepKind::Return) {
            let frame = recording.step(call).frame;
            let (place, items) =
                (Place::Variable(frame, SO_FAR.to_owned()), recording.value_of(frame, SO_FAR, last));
            return Some(Input {
                value: input.value,
                ..Input::of(recording, &input.label, &place, items, last)
            });
        }
        (scope.kind == ScopeKind::Function).then_some(input)
    }

    /// Adds what the statement's calls took from a cache.
    fn add_cached(&self, link: &mut Link) {
        let Some(site) = self.recording.site(link.step) else { return };
        for callee in &site.callees {
            let Some(&(name, function)) =
                self.cached.iter().find(|(name, _)| callee.function.last_name() == Some(name))
            else {
                continue;
            };
            match caches::first_call(self.recording, link.step, callee, function) {
                Some(call) if call > link.step => {}
                Some(call) => link.inputs.extend(
                    self.result(call).map(|input| Input { label: input.label + ", cached", ..input }),
                ),
                None => link.gaps.push(format!("what {name} took from its cache")),
            }
        }
    }

    fn deciders_of(&mut self, site: SiteId, frame: FrameId) -> &[SiteId] {
        let (program, scope) = (self.recording.program(), self.recording.scope_of(frame));
        let all = self
            .deciders
            .entry(self.recording.scope_id(frame))
            .or_insert_with(|| control::deciders(program, scope));
        &all[(program.site(site).block - scope.blocks[0]) as usize]
    }

    fn inputs(&self, step: usize) -> Vec<Input> {
        let recording = self.recording;
        if recording.step(step).kind != StepKind::Call {
            return [self.reads(step, false), self.results(step, self.end)].concat();
        }
        let has_arguments = recording.host_of(recording.step(step).frame).is_none();
        let Some(caller) = recording.calling_statement(step).filter(|_| has_arguments) else {
            return Vec::new();
        };
        let nests = recording.site(caller).is_some_and(|site| site.nests_calls);
        [self.reads(caller, true), self.results(caller, if nests { step } else { 0 })].concat()
    }

    /// The latest branch that decided that a step would run, in its own call or else in a caller.
    fn condition(&mut self, mut step: usize) -> Option<usize> {
        let (recording, program) = (self.recording, self.recording.program());
        loop {
            let frame = recording.step(step).frame;
            if let Some(id) = recording.site_at(step) {
                if program.site(id).kind == SiteKind::Except {
                    let raised = recording
                        .frame_steps_before(frame, step)
                        .find(|&at| matches!(recording.step(at).kind, StepKind::Raise(_)));
                    return recording.statement_of(raised?);
                }
                let branches = self.deciders_of(id, frame).iter();
                if let Some(latest) =
                    branches.filter_map(|&branch| recording.runs_before(branch, frame, step).next()).max()
                {
                    return Some(latest);
                }
            }
            step = recording.calling_statement(step)?;
        }
    }
}

impl Iterator for Slice<'_> {
    type Item = Link;

    fn next(&mut self) -> Option<Link> {
        let (_, Reverse(step)) = self.waiting.pop()?;
        let (mut inputs, condition) = (self.inputs(step), self.condition(step));
        for (label, object, time) in self.rests.remove(&step).unwrap_or_default() {
            let rest = Input::of_object(self.recording, &label, object, time);
            let is_known =
                inputs.iter().any(|input| input.origin == rest.origin && input.value == rest.value);
            inputs.extend(Some(rest).filter(|rest| rest.origin.is_some() && !is_known));
        }
        let mut link = Link { step, inputs, condition, gaps: Vec::new() };
        if self.has_routes {
            link.gaps = gaps::of(self.recording, step);
            gaps::settings(self.recording, step).into_iter().for_each(|setting| self.add(setting));
            self.add_cached(&mut link);
            self.follow_routes(step);
        }
        link.inputs.iter().for_each(|input| self.follow(input));
        condition.into_iter().for_each(|condition| self.add(condition));
        let sampled = std::mem::take(&mut self.sampled).into_iter();
        link.gaps.extend(sampled.map(|line| format!("the earlier runs of line {line}")));
        Some(link)
    }
}
