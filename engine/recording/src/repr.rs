//! Values as Python's `repr` writes them, from the recording alone.

use std::collections::VecDeque;

use blockwise_project::text::clip_middle;

use super::Recording;
use crate::log::{ObjectId, ObjectKind, Value};

const DEEPEST: usize = 24;

impl Recording {
    /// A value at a time. Beyond about `longest` characters, a collection keeps its first and last entries.
    pub fn repr(&self, value: Value, time: usize, longest: usize) -> String {
        Writer { recording: self, time, enclosing: Vec::new() }.value(value, longest)
    }
}

/// An object's kind, and whether it is a dict's items, which are written as pairs.
type Layout = (ObjectKind, bool);

struct Writer<'a> {
    recording: &'a Recording,
    time: usize,
    enclosing: Vec<ObjectId>,
}

impl Writer<'_> {
    fn value(&mut self, value: Value, room: usize) -> String {
        match value {
            Value::Unbound => String::new(),
            Value::None => "None".to_owned(),
            Value::Bool(true) => "True".to_owned(),
            Value::Bool(false) => "False".to_owned(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => float(number),
            Value::Text(text) => clip_middle(self.recording.text(text), room.max(16)),
            Value::Object(object) => self.object(object, room),
        }
    }

    fn object(&mut self, id: ObjectId, room: usize) -> String {
        let heap = &self.recording.heap;
        let (kind, class) = (heap.object(id).kind, self.recording.text(heap.object(id).class));
        let is_pairs = kind == ObjectKind::Dict && class == "dict_items";
        let (open, close) = brackets(if is_pairs { ObjectKind::List } else { kind }, class);
        if self.enclosing.contains(&id) || self.enclosing.len() >= DEEPEST {
            return format!("{open}...{close}");
        }
        let items = heap.items(id, self.time);
        if items.is_empty() && kind == ObjectKind::Set {
            return format!("{class}()");
        }
        if items.is_empty() && kind == ObjectKind::Class {
            return format!("<class '{class}'>");
        }
        self.enclosing.push(id);
        let inner_room = room.saturating_sub(open.len() + close.len());
        let entries = self.entries((kind, is_pairs), &items, heap.omitted(id, self.time) > 0, inner_room);
        self.enclosing.pop();
        let lone_comma = if kind == ObjectKind::Tuple && items.len() == 1 { "," } else { "" };
        format!("{open}{}{lone_comma}{close}", entries.join(", "))
    }

    fn entries(
        &mut self,
        layout @ (kind, _): Layout,
        items: &VecDeque<Value>,
        has_more: bool,
        room: usize,
    ) -> Vec<String> {
        let count = items.len() / kind.stride();
        let mut shown = Vec::new();
        let mut used = 0;
        while shown.len() < count && used < room {
            let entry = self.entry(layout, items, shown.len(), room - used);
            used += entry.chars().count() + ", ".len();
            shown.push(entry);
        }
        if has_more {
            shown.push("...".to_owned());
        } else if shown.len() < count {
            // Give the last third of the entries' places to the end of the collection.
            let tail = shown.len() / 3;
            shown.truncate(shown.len() - tail);
            shown.push("...".to_owned());
            let each = room / (3 * tail.max(1));
            shown.extend((count - tail..count).map(|index| self.entry(layout, items, index, each)));
        }
        shown
    }

    fn entry(
        &mut self,
        (kind, is_pairs): Layout,
        items: &VecDeque<Value>,
        index: usize,
        room: usize,
    ) -> String {
        if kind.stride() == 1 {
            return self.value(items[index], room);
        }
        let is_dict = kind == ObjectKind::Dict;
        let key = self.value(items[2 * index], if is_dict { room } else { usize::MAX });
        let value = self.value(items[2 * index + 1], room.saturating_sub(key.len()));
        if is_pairs {
            format!("({key}, {value})")
        } else {
            format!("{key}{}{value}", if is_dict { ": " } else { "=" })
        }
    }
}

fn brackets(kind: ObjectKind, class: &str) -> (String, String) {
    let (plain_class, open, close) = match kind {
        ObjectKind::List => ("list", "[", "]"),
        ObjectKind::Tuple => ("tuple", "(", ")"),
        ObjectKind::Set => ("set", "{", "}"),
        ObjectKind::Dict => ("dict", "{", "}"),
        ObjectKind::Fields | ObjectKind::Cell => ("", "", ""),
        ObjectKind::Class => return (format!("<class '{class}' "), ">".to_owned()),
    };
    if class == plain_class {
        (open.to_owned(), close.to_owned())
    } else {
        (format!("{class}({open}"), format!("{close})"))
    }
}

fn float(number: f64) -> String {
    if number.is_nan() {
        return "nan".to_owned();
    }
    // Rust and Python agree on the digits, and on where exponents start; they spell exponents differently.
    let text = format!("{number:?}");
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats_read_as_in_python() {
        let numbers = [1.0, -0.0, 0.1 + 0.2, 1e15, 1e16, 1e-4, 1.5e-5, 1e100, f64::NEG_INFINITY, f64::NAN];
        let python = "1.0 -0.0 0.30000000000000004 1000000000000000.0 1e+16 0.0001 1.5e-05 1e+100 -inf nan";
        assert_eq!(numbers.map(super::float).join(" "), python);
    }
}
