//! Works out from the recording which variable or entry a statement's `grid[i - 1][j]` was.

use std::collections::VecDeque;

use super::Recording;
use crate::log::{FrameId, ObjectId, ObjectKind, Value};
use crate::program::{Guard, Operator, Term};

/// Somewhere that holds a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Variable(FrameId, String),
    Entry(ObjectId, Key),
}

/// A position, a dict's key, or a field's name.
#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Value(Value),
    Text(String),
    Tuple(Vec<Key>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// With its indexes as they were: `grid[2][3]`.
    pub label: String,
    pub place: Place,
    pub value: Value,
    /// False if this is only as far along the term as the recording could follow.
    pub is_whole: bool,
}

impl Recording {
    pub fn resolve(&self, term: &Term, frame: FrameId, time: usize) -> Option<Resolved> {
        let variable = |label: String, frame: FrameId, name: &str| {
            let value = Some(self.value_of(frame, name, time)).filter(|value| *value != Value::Unbound)?;
            Some(Resolved { label, place: Place::Variable(frame, name.to_owned()), value, is_whole: true })
        };
        if let Term::Name(name) = term {
            let mut seen = std::iter::successors(Some(frame), |&frame| self.host_of(frame));
            let holder = seen.find(|&frame| self.variable(frame, name).is_some());
            return variable(name.clone(), holder.unwrap_or(self.globals_of(frame)), name);
        }
        if let Some((label, module, name)) = self.module_variable(term, frame, time)
            && let Some(resolved) = variable(label, module, name)
        {
            return Some(resolved);
        }
        let (owner, key) = self.owner_and_key(term, frame, time)?;
        let entry = || {
            let (Value::Object(object), key) = (owner.value, key.filter(|_| owner.is_whole)?) else {
                return None;
            };
            let find = |object| {
                let items = self.heap.items(object, time);
                Some((object, self.position(object, &key, &items, time)?, items))
            };
            let of_class =
                || self.classes_of(object).filter(|_| matches!(term, Term::Field(..))).find_map(find);
            let (object, at, items) = find(object).or_else(of_class)?;
            let label = match term {
                Term::Field(_, name) => format!("{}.{name}", owner.label),
                _ => format!("{}[{}]", owner.label, self.key_text(&key, time)),
            };
            Some(Resolved { label, place: self.entry(object, at, &items), value: items[at], is_whole: true })
        };
        Some(entry().unwrap_or(Resolved { is_whole: false, ..owner }))
    }

    /// Where else an instance's attribute may be. Bases are not recorded, so it is its own class, then the others.
    fn classes_of(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        let (kind, name) = self.class_of(object);
        let classes = self
            .heap
            .classes()
            .iter()
            .rev()
            .copied()
            .filter(move |_| matches!(kind, ObjectKind::Fields | ObjectKind::Class));
        classes.clone().filter(move |&class| self.class_of(class).1 == name).chain(classes)
    }

    /// The place of the value at `at` among an object's items.
    pub fn entry(&self, object: ObjectId, at: usize, items: &VecDeque<Value>) -> Place {
        let is_keyed = self.heap.object(object).kind.stride() == 2;
        Place::Entry(object, Key::Value(if is_keyed { items[at - 1] } else { Value::Int(at as i64) }))
    }

    pub(super) fn owner_and_key(
        &self,
        term: &Term,
        frame: FrameId,
        time: usize,
    ) -> Option<(Resolved, Option<Key>)> {
        match term {
            Term::Field(owner, name) => {
                Some((self.resolve(owner, frame, time)?, Some(Key::Text(name.clone()))))
            }
            Term::Item(owner, index) => {
                Some((self.resolve(owner, frame, time)?, self.key(index, frame, time)))
            }
            _ => None,
        }
    }

    /// Where the value under `key` is among an object's items.
    pub(super) fn position(
        &self,
        object: ObjectId,
        key: &Key,
        items: &VecDeque<Value>,
        time: usize,
    ) -> Option<usize> {
        match (self.heap.object(object).kind, key) {
            (ObjectKind::List | ObjectKind::Tuple | ObjectKind::Set, &Key::Value(Value::Int(index))) => {
                let at = if index < 0 { index + items.len() as i64 } else { index };
                usize::try_from(at).ok().filter(|&at| at < items.len())
            }
            (kind, _) if kind.stride() == 2 => {
                (0..items.len()).step_by(2).find(|&at| self.is_key(key, items[at], time)).map(|at| at + 1)
            }
            _ => None,
        }
    }

    pub fn is_key(&self, key: &Key, value: Value, time: usize) -> bool {
        match (key, value) {
            (Key::Text(wanted), Value::Text(text)) => self.text(text) == wanted,
            (Key::Tuple(wanted), Value::Object(tuple)) => {
                let items = self.heap.items(tuple, time);
                items.len() == wanted.len()
                    && wanted.iter().zip(items).all(|(key, item)| self.is_key(key, item, time))
            }
            (&Key::Value(Value::Object(wanted)), Value::Object(other)) if wanted != other => {
                let parts = || self.heap.items(wanted, time).into_iter().map(Key::Value).collect();
                self.heap.object(wanted).kind == ObjectKind::Tuple
                    && self.is_key(&Key::Tuple(parts()), value, time)
            }
            (&Key::Value(wanted), _) => self.is_same(wanted, value),
            _ => false,
        }
    }

    pub fn key(&self, term: &Term, frame: FrameId, time: usize) -> Option<Key> {
        let value = |term| {
            self.resolve(term, frame, time)
                .filter(|resolved| resolved.is_whole)
                .map(|resolved| resolved.value)
        };
        let number = |term| {
            if let Key::Value(Value::Int(number)) = self.key(term, frame, time)? {
                Some(number)
            } else {
                None
            }
        };
        let int = match term {
            Term::Text(text) => return Some(Key::Text(text.clone())),
            Term::Tuple(items) => {
                return items
                    .iter()
                    .map(|item| self.key(item, frame, time))
                    .collect::<Option<_>>()
                    .map(Key::Tuple);
            }
            Term::Int(number) => *number,
            Term::Length(of) => {
                if let Value::Object(object) = value(of)? {
                    self.length(object, time) as i64
                } else {
                    return None;
                }
            }
            Term::Arithmetic(left, operator, right) => {
                let (left, right) = (number(left)?, number(right)?);
                match operator {
                    Operator::Add => left.checked_add(right),
                    Operator::Subtract => left.checked_sub(right),
                    Operator::Multiply => left.checked_mul(right),
                    // These agree with Python's for a positive divisor.
                    Operator::FloorDivide => (right > 0).then(|| left.div_euclid(right)),
                    Operator::Modulo => (right > 0).then(|| left.rem_euclid(right)),
                }?
            }
            _ => return value(term).map(Key::Value),
        };
        Some(Key::Value(Value::Int(int)))
    }

    /// False if the recording cannot tell.
    pub fn holds(&self, guard: &Guard, frame: FrameId, time: usize) -> bool {
        let [Some(left), Some(right)] = [&guard.left, &guard.right].map(|term| self.key(term, frame, time))
        else {
            return false;
        };
        let number = |key: &Key| match *key {
            Key::Value(Value::Bool(truth)) => Some(f64::from(truth)),
            Key::Value(Value::Int(number)) => Some(number as f64),
            Key::Value(Value::Float(number)) => Some(number),
            _ => None,
        };
        let string = |key: &Key| match key {
            Key::Text(text) => Some(text.clone()),
            &Key::Value(Value::Text(text)) => Some(self.text(text).to_owned()),
            _ => None,
        };
        let [less, equal, greater] = guard.holds_if;
        if let Some(order) = number(&left).zip(number(&right)).and_then(|(a, b)| a.partial_cmp(&b)) {
            return guard.holds_if[(order as i8 + 1) as usize];
        }
        let strings =
            string(&left).zip(string(&right)).filter(|(a, b)| a.starts_with('\'') && b.starts_with('\''));
        strings.is_some_and(|(a, b)| if a == b { equal } else { less && greater })
    }

    fn key_text(&self, key: &Key, time: usize) -> String {
        match key {
            Key::Value(value) => self.repr(*value, time, 24),
            Key::Text(text) => text.clone(),
            Key::Tuple(keys) => {
                keys.iter().map(|key| self.key_text(key, time)).collect::<Vec<_>>().join(", ")
            }
        }
    }
}
