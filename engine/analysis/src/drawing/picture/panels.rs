//! The inside of one panel: a frame, or an object with an entry to a row.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use blockwise_project::text::{count, thousands};
use blockwise_recording::log::{FrameId, ObjectId, ObjectKind, Value};
use blockwise_recording::program::ScopeKind;
use blockwise_recording::{Place, Recording, VariableState};

use super::pointers::{self, Axis};
use super::{Action, Folds, Item, Panel, Style};
use crate::drawing::{Rect, clip, width_of};
use crate::steps;

pub const TITLE: f64 = 20.0;
pub const ROW: f64 = 22.0;
pub const INSET: f64 = 6.0;
const ROWS_SHOWN: usize = 10;
const LONGEST_VALUE: usize = 26;
const LONGEST_NAME: usize = 18;
const LONGEST_DETAIL: usize = 400;
/// Wide enough for most values and their notes, so that a frame keeps its size from step to step.
const FRAME_VALUE: f64 = 92.0;

pub struct Painter<'a> {
    pub recording: &'a Recording,
    pub during: Range<usize>,
    pub folds: &'a Folds,
    pub pointers: HashMap<Axis, Vec<(String, i64)>>,
    pub read: Vec<Place>,
    pub written: Vec<Place>,
}

pub fn text(style: Style, text: &str, rect: Rect) -> Item {
    let is_centred = matches!(style, Style::Index | Style::Pointer | Style::More);
    Item {
        style,
        rect,
        is_centred,
        text: text.to_owned(),
        note: String::new(),
        detail: String::new(),
        changed: false,
        is_read: false,
        action: None,
    }
}

/// The part of `length` entries to show: all, or `most` from `start`, or the page that holds `focus`.
pub fn window(length: usize, most: usize, start: Option<usize>, focus: Option<usize>) -> Range<usize> {
    if length <= most + most / 3 {
        return 0..length;
    }
    let start = start.unwrap_or(focus.unwrap_or(0) / most * most).min(length - most);
    start..start + most
}

impl<'a> Painter<'a> {
    pub fn new(recording: &'a Recording, step: usize, frames: &[FrameId], folds: &'a Folds) -> Self {
        let pointers = pointers::find(recording, frames.first().copied().unwrap_or(0), step + 1);
        Self {
            recording,
            during: step..step + 1,
            folds,
            pointers,
            read: steps::entries_read(recording, step),
            written: steps::entries_written(recording, step),
        }
    }

    /// Whether a value is drawn in its cell. A short tuple of plain values is, since it cannot change.
    pub fn is_inline(&self, value: Value) -> bool {
        let Value::Object(object) = value else { return true };
        let is_plain_tuple = self.recording.class_of(object) == (ObjectKind::Tuple, "tuple")
            && !self.recording.holds_objects(object);
        self.recording.is_definition(value, self.during.end)
            || (is_plain_tuple
                && self.recording.repr(value, self.during.end, 2 * LONGEST_VALUE).len() <= LONGEST_VALUE)
    }

    /// A cell with no place on the page yet.
    pub fn cell(&self, name: String, place: Place, before: Option<Value>, value: Value) -> Item {
        let whole = self.recording.repr(value, self.during.end, LONGEST_DETAIL);
        let apart = value.as_object().and_then(|object| self.folds.drawn_apart.get(&object));
        let (style, shown) = match apart {
            Some(mention) => (Style::Value, clip(mention, LONGEST_VALUE)),
            None if self.is_inline(value) => (Style::Value, clip(&whole, LONGEST_VALUE)),
            None => (Style::Reference, String::new()),
        };
        let changed = before.is_none_or(|before| !self.recording.is_same(before, value));
        let was = before.filter(|&before| {
            changed && style == Style::Value && before != Value::Unbound && self.is_inline(before)
        });
        Item {
            note: was
                .map(|before| {
                    format!("was {}", self.recording.repr(before, self.during.start, LONGEST_VALUE))
                })
                .unwrap_or_default(),
            detail: if shown == whole { String::new() } else { whole },
            changed: changed || (style == Style::Value && self.written.contains(&place)),
            is_read: self.read.contains(&place),
            action: Some(Action::Why(name, place, value)),
            ..text(style, &shown, Rect::default())
        }
    }

    /// `left_out` is how many calls are not drawn, which the globals' title tells.
    pub fn frame(&self, frame: FrameId, left_out: usize) -> Panel {
        let (recording, scope) = (self.recording, self.recording.scope_of(frame));
        let mut states = recording.states(frame, self.during.clone());
        states.retain(|state| {
            state.after != Value::Unbound
                && !recording.names_definition(&state.name, state.after, self.during.end)
        });
        let row = |state: VariableState| {
            let place = Place::Variable(frame, state.name.clone());
            (state.name.clone(), self.cell(state.name, place, Some(state.before), state.after))
        };
        let name = match (scope.kind, left_out) {
            (ScopeKind::Module, 1..) => {
                format!("{}, {} further out", steps::frame_title(recording, frame), count(left_out, "call"))
            }
            _ => steps::frame_title(recording, frame),
        };
        let title = if states.is_empty() { format!("{name}: no variables") } else { name.clone() };
        Panel { name, ..rows(&title, states.into_iter().map(row).collect(), FRAME_VALUE) }
    }

    /// `is_drawn` tells whether an object has a panel already.
    pub fn object(&self, object: ObjectId, name: &str, is_drawn: impl Fn(ObjectId) -> bool) -> Panel {
        let [before, items] =
            [self.during.start, self.during.end].map(|time| self.recording.items(object, time));
        let is_sequence = self.recording.class_of(object).0.stride() == 1;
        let mut panel = match self.grid(object, name, &items, &before, is_drawn) {
            Some(grid) => grid,
            None if is_sequence && items.iter().all(|&item| self.is_inline(item)) => {
                self.strip(object, name, &items, &before)
            }
            None => self.entries(object, name, &items, &before),
        };
        panel.inlets.push((object, TITLE / 2.0));
        Panel { object: Some(object), name: name.to_owned(), ..panel }
    }

    /// The class, and the length of an object that is not drawn whole.
    pub fn title(&self, object: ObjectId, is_whole: bool) -> String {
        let (kind, class) = self.recording.class_of(object);
        match is_whole {
            _ if kind == ObjectKind::Class => format!("class {class}"),
            true if kind != ObjectKind::Fields && self.recording.length(object, self.during.end) == 0 => {
                format!("empty {class}")
            }
            true => class.to_owned(),
            false => format!("{class} of {}", thousands(self.recording.length(object, self.during.end))),
        }
    }

    /// Where the step's work in an object is: at its first change, or else at a variable that indexes it.
    pub fn focus(&self, axis: Axis, items: &VecDeque<Value>, before: &VecDeque<Value>) -> Option<usize> {
        let differs = |&at: &usize| before.get(at).is_none_or(|&old| !self.recording.is_same(old, items[at]));
        let pointed = || self.pointers.get(&axis)?.iter().find_map(|(_, at)| usize::try_from(*at).ok());
        (0..items.len()).find(differs).or_else(pointed)
    }

    fn entries(
        &self,
        object: ObjectId,
        name: &str,
        items: &VecDeque<Value>,
        before: &VecDeque<Value>,
    ) -> Panel {
        let (recording, time) = (self.recording, self.during.end);
        let kind = recording.class_of(object).0;
        let (stride, length) = (kind.stride(), items.len() / kind.stride());
        let focus = self.focus((object, false), items, before).map(|at| at / stride);
        let shown = window(length, ROWS_SHOWN, self.folds.starts.get(&object).map(|start| start.0), focus);
        let pointers = self.pointers.get(&(object, false)).filter(|_| stride == 1);
        let entry = |index: usize| {
            let (key, at) = (items[index * stride], index * stride + stride - 1);
            let (label, path) = match kind {
                ObjectKind::Dict => (
                    recording.repr(key, time, LONGEST_NAME),
                    format!("{name}[{}]", recording.repr(key, time, LONGEST_NAME)),
                ),
                _ if stride == 2 => (
                    recording.repr(key, time, usize::MAX),
                    format!("{name}.{}", recording.repr(key, time, usize::MAX)),
                ),
                // A set's members have no indexes.
                ObjectKind::Set => ("•".to_owned(), format!("{name}[{index}]")),
                _ => {
                    let here = pointers
                        .into_iter()
                        .flatten()
                        .filter(|(_, at)| *at == index as i64)
                        .map(|(name, _)| format!("{name} → "));
                    (format!("{}{index}", here.collect::<String>()), format!("{name}[{index}]"))
                }
            };
            let old = match stride {
                1 => before.get(at),
                _ => (0..before.len())
                    .step_by(2)
                    .find(|&old| recording.is_same(before[old], key))
                    .map(|old| &before[old + 1]),
            };
            (label, self.cell(path, recording.entry(object, at, items), old.copied(), items[at]))
        };
        let turn = |start: usize, hidden: usize| {
            let more = Item {
                action: Some(Action::Turn(object, (start, 0))),
                ..text(Style::More, "…", Rect::default())
            };
            (hidden > 0).then(|| (format!("{} more", thousands(hidden)), more))
        };
        let above = turn(shown.start.saturating_sub(ROWS_SHOWN), shown.start);
        let all =
            above.into_iter().chain(shown.clone().map(entry)).chain(turn(shown.end, length - shown.end));
        let is_whole = shown.len() == length;
        Panel {
            extent: (!is_whole).then_some((length, 1)),
            ..rows(&self.title(object, is_whole), all.collect(), 30.0)
        }
    }
}

/// A title, and under it a name and a cell to each row.
fn rows(title: &str, rows: Vec<(String, Item)>, narrowest_value: f64) -> Panel {
    let names =
        rows.iter().map(|(name, _)| width_of(&clip(name, LONGEST_NAME))).fold(0.0, f64::max) + 2.0 * INSET;
    let values =
        rows.iter().map(|(_, cell)| width_of(&cell.text) + 2.0 * INSET).fold(narrowest_value, f64::max);
    let width = ((names + values + INSET).max(width_of(title) + 2.0 * INSET) / 8.0).ceil() * 8.0;
    let mut items = vec![text(Style::Title, title, Rect { x: 0.0, y: 0.0, width, height: TITLE })];
    let mut y = TITLE;
    for (name, mut cell) in rows {
        let label =
            text(Style::Name, &clip(&name, LONGEST_NAME), Rect { x: 0.0, y, width: names, height: ROW });
        cell.rect = Rect { x: names, y, width: width - names - INSET, height: ROW };
        if width_of(&cell.text) + width_of(&cell.note) + 2.0 * INSET > cell.rect.width {
            cell.note.clear();
        }
        items.extend([Item { detail: if label.text == name { String::new() } else { name }, ..label }, cell]);
        y += ROW;
    }
    Panel { rect: Rect { x: 0.0, y: 0.0, width, height: y + INSET }, items, ..Panel::default() }
}
