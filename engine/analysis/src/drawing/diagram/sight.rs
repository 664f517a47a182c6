//! The objects that the variables lead to at a step, each with its name.

use std::collections::{HashMap, HashSet, VecDeque};

use blockwise_recording::log::{FrameId, ObjectId, ObjectKind, Value};
use blockwise_recording::{Place, Recording};

use super::{LONGEST_LABEL, MOST_NODES};
use crate::drawing::pointers::{self, Axis};
use crate::steps;

const MOST_OBJECTS: usize = 600;
/// Of the calls, so many of the innermost and of the outermost are looked in.
const FRAMES_AT_AN_END: usize = 64;

pub struct Sighting {
    pub object: ObjectId,
    /// The shortest way to it from the outermost frame that has one, such as `tree.left`.
    pub name: String,
    /// It is held by a variable, or by a field of an object that is.
    pub is_named: bool,
}

pub struct Moment<'a> {
    pub recording: &'a Recording,
    pub step: usize,
    /// Just after the step.
    pub time: usize,
    pub frame: FrameId,
    pub sightings: Vec<Sighting>,
    /// The current frame's variables, and the fields of the objects that they hold.
    pub locals: Vec<Local>,
    /// The module's variables, if the current frame is another.
    pub globals: Vec<Local>,
    pub pointers: HashMap<Axis, Vec<(String, i64)>>,
    pub read: Vec<Place>,
    pub written: Vec<Place>,
}

pub struct Local {
    pub name: String,
    pub value: Value,
    /// The object of which it is a field.
    pub owner: Option<ObjectId>,
}

impl<'a> Moment<'a> {
    pub fn new(recording: &'a Recording, step: usize) -> Self {
        let (time, frame) = (step + 1, recording.step(step).frame);
        let mut locals = Vec::new();
        for (name, value) in recording.variables(frame, time) {
            locals.push(Local { name: name.to_owned(), value, owner: None });
            let Some(owner) = value.as_object() else { continue };
            let local = |(field, value)| Local { name: format!("{name}.{field}"), value, owner: Some(owner) };
            locals.extend(fields(recording, owner, time).into_iter().map(local));
        }
        let module = Some(recording.globals_of(frame)).filter(|&module| module != frame);
        let globals = module.into_iter().flat_map(|module| recording.variables(module, time));
        let globals =
            globals.map(|(name, value)| Local { name: name.to_owned(), value, owner: None }).collect();
        let (read, written) = (steps::entries_read(recording, step), steps::entries_written(recording, step));
        let (sightings, pointers) = (sightings(recording, step), pointers::find(recording, frame, time));
        Self { recording, step, time, frame, sightings, locals, globals, pointers, read, written }
    }

    /// What the outermost and the current frame call it, without what stands before a dot.
    pub fn names_of(&self, object: ObjectId) -> Vec<&str> {
        let outer =
            self.sightings.iter().filter(|sighting| sighting.object == object).map(|sighting| &sighting.name);
        let inner =
            self.locals.iter().filter(|local| local.value == Value::Object(object)).map(|local| &local.name);
        outer.chain(inner).filter_map(|name| name.rsplit('.').next()).collect()
    }
}

/// A value as a node shows it: text has no quotes, unless it could be taken for something else.
pub fn label(recording: &Recording, value: Value, time: usize) -> String {
    let shown = recording.repr(value, time, 4 * LONGEST_LABEL);
    let word = shown.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let is_plain =
        |word: &&str| word.starts_with(char::is_alphabetic) && !["None", "True", "False"].contains(word);
    word.filter(is_plain).map_or_else(|| shown.clone(), str::to_owned)
}

/// Whether a word of a name starts with one of these, as in `min_heap` or `adjList`. A short one must be the whole word.
pub fn has_word(name: &str, words: &[&str]) -> bool {
    let spaced =
        String::from_iter(name.chars().flat_map(|letter| {
            letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase())
        }));
    let name = if name.contains(char::is_lowercase) { spaced } else { name.to_lowercase() };
    name.split(['_', '.']).any(|part| {
        words.iter().any(|word| if word.len() > 2 { part.starts_with(word) } else { part == *word })
    })
}

/// Empty unless it is an instance.
pub fn fields(recording: &Recording, object: ObjectId, time: usize) -> Vec<(&str, Value)> {
    if recording.class_of(object).0 != ObjectKind::Fields {
        return Vec::new();
    }
    let named =
        |(name, value)| if let Value::Text(name) = name { Some((recording.text(name), value)) } else { None };
    entries(recording, object, time).into_iter().filter_map(named).collect()
}

/// A dict's keys and values, or a sequence's positions and items.
pub fn entries(recording: &Recording, object: ObjectId, time: usize) -> Vec<(Value, Value)> {
    let items = Vec::from(recording.items(object, time));
    match recording.class_of(object).0.stride() {
        2 => items.chunks_exact(2).map(|entry| (entry[0], entry[1])).collect(),
        _ => (0..).map(Value::Int).zip(items).collect(),
    }
}

fn sightings(recording: &Recording, step: usize) -> Vec<Sighting> {
    let time = step + 1;
    let mut frames = Vec::from_iter(recording.stack(step).map(|activation| activation.frame));
    if frames.len() > 2 * FRAMES_AT_AN_END {
        frames.drain(FRAMES_AT_AN_END..frames.len() - FRAMES_AT_AN_END);
    }
    frames.push(recording.globals_of(frames[0]));
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for frame in frames.into_iter().rev() {
        let mut waiting = VecDeque::from_iter(
            recording.variables(frame, time).map(|(name, value)| (name.to_owned(), value, 0)),
        );
        while let Some((name, value, depth)) = waiting.pop_front().filter(|_| found.len() < MOST_OBJECTS) {
            let Some(object) = value.as_object().filter(|&object| seen.insert(object)) else { continue };
            let holds = |(_, value): &(Value, Value)| value.as_object().is_some();
            match recording.class_of(object).0 {
                _ if !recording.holds_objects(object) => {}
                ObjectKind::Fields => {
                    let fields = fields(recording, object, time).into_iter();
                    waiting
                        .extend(fields.map(|(field, value)| (format!("{name}.{field}"), value, depth + 1)));
                }
                _ => {
                    let entries = entries(recording, object, time).into_iter().take(MOST_NODES).filter(holds);
                    let key = |key| recording.repr(key, time, LONGEST_LABEL);
                    waiting.extend(
                        entries.map(|(at, value)| (format!("{name}[{}]", key(at)), value, depth + 2)),
                    );
                }
            }
            found.push(Sighting { object, name, is_named: depth <= 1 });
        }
    }
    found
}
