//! What happened to a frame's variables between two times.

use std::collections::HashSet;
use std::ops::Range;

use super::Recording;
use crate::log::{FrameId, ObjectId, ObjectKind, Value};

/// How many objects one variable is searched through for a change.
pub(super) const SEARCHED_OBJECTS: usize = 20_000;
/// A large value reports at most this many changed parts; with more, it is shown whole.
const PARTS_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct VariableState {
    pub name: String,
    pub before: Value,
    pub after: Value,
    /// Rebound to something else, or changed in place at any depth.
    pub changed: bool,
}

/// A change as text. `place` is a variable or a part of one, such as `grid[2][3]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub place: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Recording {
    /// The frame's variables that are bound at either end of `during`.
    pub fn states(&self, frame: FrameId, during: Range<usize>) -> Vec<VariableState> {
        let state = |variable| {
            let [before, after] = [during.start, during.end].map(|time| self.value_at(variable, time));
            let changed = self.differs(before, after, &during, &mut HashSet::new());
            VariableState { name: self.variable_name(variable).to_owned(), before, after, changed }
        };
        let states = self.variable_ids(frame).map(state);
        states.filter(|state| (state.before, state.after) != (Value::Unbound, Value::Unbound)).collect()
    }

    /// A changed variable in words: whole if that fits in `longest` characters, else by its changed parts.
    pub fn describe(&self, state: &VariableState, during: &Range<usize>, longest: usize) -> Vec<Change> {
        let mut changes = Vec::new();
        self.describe_into(&mut changes, state.name.clone(), (state.before, state.after), during, longest, 0);
        changes
    }

    fn describe_into(
        &self,
        changes: &mut Vec<Change>,
        place: String,
        (before, after): (Value, Value),
        during: &Range<usize>,
        longest: usize,
        depth: usize,
    ) {
        let show = |value, time| (value != Value::Unbound).then(|| self.repr(value, time, longest));
        let whole = Change { place, before: show(before, during.start), after: show(after, during.end) };
        let fits = |text: &Option<String>| {
            text.as_ref().is_none_or(|text| text.len() <= longest && !text.contains("..."))
        };
        // An instance's other fields would push the changed one out of sight.
        let is_crowded = |object| {
            let length: usize = [&whole.before, &whole.after].into_iter().flatten().map(String::len).sum();
            self.heap.object(object).kind == ObjectKind::Fields && length > longest
        };
        let parts = match after {
            Value::Object(object)
                if before == after
                    && depth < 8
                    && (is_crowded(object) || !(fits(&whole.before) && fits(&whole.after))) =>
            {
                self.changed_parts(object, during)
            }
            _ => Vec::new(),
        };
        if parts.is_empty() || parts.len() > PARTS_NAMED {
            return changes.push(whole);
        }
        for (suffix, values) in parts {
            self.describe_into(changes, whole.place.clone() + &suffix, values, during, longest, depth + 1);
        }
    }

    /// The first few entries that differ, if the others stayed in their places.
    fn changed_parts(&self, object: ObjectId, during: &Range<usize>) -> Vec<(String, (Value, Value))> {
        let kind = self.heap.object(object).kind;
        if kind == ObjectKind::Set {
            return Vec::new();
        }
        let [old, new] = [during.start, during.end].map(|time| self.heap.items(object, time));
        let stride = kind.stride();
        let mut seen = HashSet::from([object]);
        let mut parts = Vec::new();
        for at in (0..old.len().max(new.len())).step_by(stride) {
            let key = *new.get(at).unwrap_or_else(|| &old[at]);
            if stride == 2 && old.get(at).is_some_and(|&old_key| !self.is_same(old_key, key)) {
                return Vec::new();
            }
            let [before, after] =
                [&old, &new].map(|items| items.get(at + stride - 1).copied().unwrap_or(Value::Unbound));
            if self.differs(before, after, during, &mut seen) {
                let suffix = match kind {
                    ObjectKind::Dict => format!("[{}]", self.repr(key, during.end, 24)),
                    ObjectKind::Fields | ObjectKind::Class => {
                        format!(".{}", self.repr(key, during.end, usize::MAX))
                    }
                    _ => format!("[{at}]"),
                };
                parts.push((suffix, (before, after)));
                if parts.len() > PARTS_NAMED {
                    break;
                }
            }
        }
        parts
    }

    pub fn is_same(&self, a: Value, b: Value) -> bool {
        match (a, b) {
            (Value::Text(a), Value::Text(b)) => a == b || self.text(a) == self.text(b),
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            _ => a == b,
        }
    }

    fn differs(
        &self,
        before: Value,
        after: Value,
        during: &Range<usize>,
        seen: &mut HashSet<ObjectId>,
    ) -> bool {
        if !self.is_same(before, after) {
            return true;
        }
        let Value::Object(root) = after else { return false };
        if !self.heap.any_edited(during) {
            return false;
        }
        let mut waiting = vec![root];
        while let Some(object) = waiting.pop() {
            if seen.len() > SEARCHED_OBJECTS || !seen.insert(object) {
                continue;
            }
            let edited = self.heap.was_edited(object, during);
            if !edited && !self.heap.object(object).holds_objects {
                continue;
            }
            let new = self.heap.items(object, during.end);
            if edited {
                let old = self.heap.items(object, during.start);
                if old.len() != new.len() || old.iter().zip(&new).any(|(&a, &b)| !self.is_same(a, b)) {
                    return true;
                }
            }
            waiting.extend(new.into_iter().filter_map(Value::as_object));
        }
        false
    }
}
