//! The variables at a step as a picture: frames on the left, the objects that they lead to in
//! columns by distance, and an arrow for each reference.

mod arrows;
mod panels;
mod sequences;

use std::collections::{HashMap, HashSet, VecDeque};

use blockwise_recording::log::{ObjectId, Value};
use blockwise_recording::{Place, Recording};
use panels::Painter;

use super::{Point, Rect, pointers};
use crate::steps;

/// How many objects are drawn from one variable, or from one that was opened.
const OBJECTS_FROM_A_ROOT: usize = 31;
const MOST_OBJECTS: usize = 150;
const COLUMN_GAP: f64 = 40.0;
const ROW_GAP: f64 = 14.0;
const MARGIN: f64 = 12.0;

/// What the user has opened of the things that are too large to draw whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folds {
    /// The first row and column to show. Without one, an object shows the part where the step's work is.
    pub starts: HashMap<ObjectId, (usize, usize)>,
    pub opened: HashSet<ObjectId>,
    /// Those that a diagram draws, each with what a reference to it says in place of an arrow.
    pub drawn_apart: HashMap<ObjectId, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Ask why this place, so called, has this value.
    Why(String, Place, Value),
    Turn(ObjectId, (usize, usize)),
    Open(ObjectId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Title,
    Name,
    Value,
    Reference,
    More,
    Index,
    Pointer,
}

/// A text in a box, relative to its panel.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub style: Style,
    pub rect: Rect,
    pub is_centred: bool,
    pub text: String,
    /// What it was before this step, if there is room to say.
    pub note: String,
    /// More of it than the text says.
    pub detail: String,
    pub changed: bool,
    /// The step's statement read it.
    pub is_read: bool,
    pub action: Option<Action>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    pub rect: Rect,
    /// None for a frame.
    pub object: Option<ObjectId>,
    /// A path to it, such as `tree.left`.
    pub name: String,
    pub items: Vec<Item>,
    /// If only part of it is drawn: how many rows and columns it has.
    pub extent: Option<(usize, usize)>,
    column: usize,
    /// Where arrows arrive, for the object and for any rows that it holds as a grid.
    inlets: Vec<(ObjectId, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub points: Vec<Point>,
    pub from: String,
    pub to: String,
    pub changed: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub panels: Vec<Panel>,
    pub arrows: Vec<Arrow>,
    pub width: f64,
    pub height: f64,
}

impl Item {
    fn target(&self) -> Option<(&str, ObjectId)> {
        match (&self.action, self.style) {
            (Some(Action::Why(name, _, Value::Object(object))), Style::Reference) => Some((name, *object)),
            _ => None,
        }
    }
}

impl Picture {
    /// As things are just after `step`.
    pub fn at(recording: &Recording, step: usize, folds: &Folds) -> Self {
        let (frames, mut left_out) = steps::frames_shown(recording, step);
        let painter = Painter::new(recording, step, &frames, folds);
        let mut picture = Self::default();
        for &frame in &frames {
            let panel = painter.frame(frame, left_out);
            let is_globals = recording.globals_of(frame) == frame;
            let is_needless = is_globals && panel.items.len() == 1 && frame != frames[0] && left_out == 0;
            picture.panels.extend((!is_needless).then_some(panel));
            left_out = if is_globals { 0 } else { left_out };
        }
        picture.panels.iter_mut().fold(MARGIN, |y, panel| {
            panel.rect.y = y;
            panel.rect.bottom() + ROW_GAP
        });
        // The outermost frame's objects come first, so that they stay put while calls come and go.
        for frame in (0..picture.panels.len()).rev() {
            for root in 0..picture.panels[frame].items.len() {
                picture.add_objects(frame, root, &painter, folds);
            }
        }
        picture.place_columns();
        picture.mark_unopened();
        picture.arrows = arrows::route(&picture.panels);
        let corners = picture.panels.iter().map(|panel| (panel.rect.right(), panel.rect.bottom()));
        let reached = corners.chain(picture.arrows.iter().flat_map(|arrow| arrow.points.iter().copied()));
        (picture.width, picture.height) = reached
            .fold((0.0, 0.0), |(x, y): Point, corner| (x.max(corner.0 + MARGIN), y.max(corner.1 + MARGIN)));
        picture
    }

    fn has(&self, object: ObjectId) -> bool {
        self.panels.iter().flat_map(|panel| &panel.inlets).any(|(shown, _)| *shown == object)
    }

    /// Those that one item leads to, nearest first, each level with the panel that it hangs from.
    fn add_objects(&mut self, panel: usize, item: usize, painter: &Painter<'_>, folds: &Folds) {
        let (mut waiting, mut room) = (VecDeque::from([(panel, item)]), OBJECTS_FROM_A_ROOT);
        while let Some((parent, item)) = waiting.pop_front() {
            let holder = &self.panels[parent];
            let Some((name, object)) = holder.items[item].target().filter(|(_, object)| !self.has(*object))
            else {
                continue;
            };
            if folds.opened.contains(&object) {
                room += OBJECTS_FROM_A_ROOT;
            } else if room == 0
                || (holder.column > 0
                    && self.panels.len() >= MOST_OBJECTS + folds.opened.len() * OBJECTS_FROM_A_ROOT)
            {
                continue;
            }
            let mut added = painter.object(object, name, |row| self.has(row));
            added.column = holder.column + 1;
            let above = self
                .panels
                .iter()
                .filter(|other| other.column == added.column)
                .map(|other| other.rect.bottom() + ROW_GAP);
            added.rect.y = above.fold(if holder.column == 0 { MARGIN } else { holder.rect.y }, f64::max);
            waiting.extend((0..added.items.len()).map(|item| (self.panels.len(), item)));
            self.panels.push(added);
            room -= 1;
        }
    }

    fn place_columns(&mut self) {
        let mut x = MARGIN;
        for column in 0..=self.panels.iter().map(|panel| panel.column).max().unwrap_or(0) {
            let in_column = self.panels.iter_mut().filter(|panel| panel.column == column);
            x = in_column.fold(x, |next, panel| {
                panel.rect.x = x;
                next.max(panel.rect.right() + COLUMN_GAP)
            });
        }
    }

    /// A reference to an object that there was no room for becomes a way to open it.
    fn mark_unopened(&mut self) {
        let drawn: HashSet<ObjectId> =
            self.panels.iter().flat_map(|panel| &panel.inlets).map(|(object, _)| *object).collect();
        for item in self.panels.iter_mut().flat_map(|panel| &mut panel.items) {
            if let Some((_, object)) = item.target().filter(|(_, object)| !drawn.contains(object)) {
                (item.style, item.text, item.action) =
                    (Style::More, "…".to_owned(), Some(Action::Open(object)));
            }
        }
    }
}
