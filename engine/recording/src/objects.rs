//! What a recording knows of each object, and whether a value is only a definition.

use std::collections::VecDeque;
use std::ops::Range;

use super::Recording;
use crate::log::{ObjectId, ObjectKind, Value};

impl Recording {
    /// An object's kind and the name of its class.
    pub fn class_of(&self, object: ObjectId) -> (ObjectKind, &str) {
        (self.heap.object(object).kind, self.text(self.heap.object(object).class))
    }

    /// Every object of the run, in the order in which they were first seen.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        0..self.heap.count() as ObjectId
    }

    /// The time of each edit of an object, from its first contents on. Several may have one time.
    pub fn edit_times(&self, object: ObjectId) -> impl Iterator<Item = usize> {
        self.heap.edit_times(object)
    }

    /// Whether an object ever holds another.
    pub fn holds_objects(&self, object: ObjectId) -> bool {
        self.heap.object(object).holds_objects
    }

    pub fn was_edited(&self, object: ObjectId, during: &Range<usize>) -> bool {
        self.heap.was_edited(object, during)
    }

    /// What is recorded of an object's contents, in the layout of its kind.
    pub fn items(&self, object: ObjectId, time: usize) -> VecDeque<Value> {
        self.heap.items(object, time)
    }

    /// A collection's or instance's number of entries.
    pub fn length(&self, object: ObjectId, time: usize) -> usize {
        self.heap.items(object, time).len() / self.heap.object(object).kind.stride()
            + self.heap.omitted(object, time)
    }

    /// Whether a variable only names a definition, as after `def` or `import`. One that holds a function does not.
    pub fn names_definition(&self, name: &str, value: Value, time: usize) -> bool {
        let is_held = |text: &str| {
            let own_name = text.trim_end_matches(['>', '\'']).rsplit([' ', '\'']).next();
            ["<function ", "<class ", "<built-in "].iter().any(|kind| text.starts_with(kind))
                && own_name != Some(name)
        };
        self.is_definition(value, time) && !matches!(value, Value::Text(text) if is_held(self.text(text)))
    }

    /// Whether a value is only a definition (function, module, empty class), which views leave out.
    pub fn is_definition(&self, value: Value, time: usize) -> bool {
        match value {
            Value::Text(text) => ["<function ", "<module ", "<class ", "<built-in ", "typing."]
                .iter()
                .any(|kind| self.text(text).starts_with(kind)),
            Value::Object(object) => {
                self.heap.object(object).kind == ObjectKind::Class && self.length(object, time) == 0
            }
            _ => false,
        }
    }
}
