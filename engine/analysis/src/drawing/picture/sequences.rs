//! Lists of plain values as a strip of cells, and lists of such lists as a grid.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use blockwise_recording::log::{ObjectId, ObjectKind, Value};

use super::panels::{INSET, Painter, ROW, TITLE, text, window};
use super::pointers::Axis;
use super::{Action, Item, Panel, Style};
use crate::drawing::{Rect, clip, width_of};

const CELLS_SHOWN: usize = 12;
const ROWS_SHOWN: usize = 9;
const LONGEST_CELL: usize = 14;
const NARROWEST_CELL: f64 = 26.0;
const LABEL: f64 = 14.0;
/// Of the indexes' smaller font.
const INDEX_CHARACTER: f64 = 6.0;

/// Where the columns of cells are.
struct Columns {
    shown: Range<usize>,
    length: usize,
    x: f64,
    width: f64,
}

impl Columns {
    /// A column before the first or after the last is a place for `…`, or for a pointer that is out of range.
    fn rect(&self, index: i64, y: f64, height: f64) -> Rect {
        Rect {
            x: self.x + (index - self.shown.start as i64) as f64 * self.width,
            y,
            width: self.width,
            height,
        }
    }

    fn indexes(&self, y: f64) -> impl Iterator<Item = Item> {
        self.shown
            .clone()
            .map(move |index| text(Style::Index, &index.to_string(), self.rect(index as i64, y, LABEL)))
    }

    /// The `…` on each side that has more, which turns to the start that `start` makes of a column.
    fn turns(&self, object: ObjectId, y: f64, start: impl Fn(usize) -> (usize, usize)) -> Vec<Item> {
        let sides = [
            (self.shown.start > 0, self.shown.start as i64 - 1, self.shown.start.saturating_sub(CELLS_SHOWN)),
            (self.shown.end < self.length, self.shown.end as i64, self.shown.end),
        ];
        let turn = |(_, at, to)| Item {
            action: Some(Action::Turn(object, start(to))),
            ..text(Style::More, "…", self.rect(at, y, ROW))
        };
        sides.into_iter().filter(|(has_more, ..)| *has_more).map(turn).collect()
    }
}

impl Painter<'_> {
    pub(super) fn strip(
        &self,
        object: ObjectId,
        name: &str,
        items: &VecDeque<Value>,
        before: &VecDeque<Value>,
    ) -> Panel {
        let is_set = self.recording.class_of(object).0 == ObjectKind::Set;
        let start = self.folds.starts.get(&object).map(|start| start.0);
        let shown = window(items.len(), CELLS_SHOWN, start, self.focus((object, false), items, before));
        let cells = self.cells(object, name, shown.clone(), items, before);
        let columns = self.columns((object, false), shown.clone(), items.len(), INSET, cells.iter());
        let is_whole = shown.len() == items.len();
        let title = self.title(object, is_whole);
        let mut all = placed(cells, &columns, TITLE);
        all.extend(columns.turns(object, TITLE, |column| (column, 0)));
        if !is_set {
            all.extend(columns.indexes(TITLE + ROW));
            all.extend(self.pointers_under((object, false), &columns, TITLE + ROW + LABEL));
        }
        Panel { extent: (!is_whole).then_some((items.len(), 1)), ..framed(&title, all) }
    }

    /// None unless every item is a list of plain values, and no two are the same list.
    pub(super) fn grid(
        &self,
        object: ObjectId,
        name: &str,
        items: &VecDeque<Value>,
        before: &VecDeque<Value>,
        is_drawn: impl Fn(ObjectId) -> bool,
    ) -> Option<Panel> {
        let (recording, start) = (self.recording, self.folds.starts.get(&object));
        let is_list = |object: ObjectId| recording.class_of(object) == (ObjectKind::List, "list");
        let as_row =
            |item: &Value| item.as_object().filter(|&row| is_list(row) && !recording.holds_objects(row));
        let rows: Vec<ObjectId> = items
            .iter()
            .map(as_row)
            .collect::<Option<_>>()
            .filter(|_| is_list(object) && !items.is_empty())?;
        let edited = rows.iter().position(|&row| recording.was_edited(row, &self.during));
        let shown = window(
            rows.len(),
            ROWS_SHOWN,
            start.map(|start| start.0),
            edited.or_else(|| self.focus((object, false), items, before)),
        );
        if rows.iter().collect::<HashSet<_>>().len() < rows.len()
            || rows[shown.clone()].iter().any(|&row| is_drawn(row))
        {
            return None;
        }
        let contents = |index: usize| {
            [self.during.end, self.during.start].map(|time| recording.items(rows[index], time))
        };
        let contents: Vec<_> = shown.clone().map(contents).collect();
        let length = contents.iter().map(|[now, _]| now.len()).max().unwrap_or(0);
        let busy = &contents[edited.filter(|row| shown.contains(row)).map_or(0, |row| row - shown.start)];
        let across = window(
            length,
            CELLS_SHOWN,
            start.map(|start| start.1),
            self.focus((object, true), &busy[0], &busy[1]),
        );
        let cells_of = |(index, [now, old]): (usize, &[VecDeque<Value>; 2])| {
            self.cells(
                rows[index],
                &format!("{name}[{index}]"),
                across.start..across.end.min(now.len()),
                now,
                old,
            )
        };
        let cells: Vec<Vec<Item>> = shown.clone().zip(&contents).map(cells_of).collect();
        let margin = INSET + shown.end.to_string().len() as f64 * INDEX_CHARACTER + 6.0;
        let columns = self.columns((object, true), across.clone(), length, margin, cells.iter().flatten());
        let top = TITLE + LABEL + if shown.start > 0 { ROW } else { 0.0 };
        let y = |index: usize| top + (index as f64 - shown.start as f64) * ROW;
        let mut all: Vec<Item> = columns.indexes(top - LABEL).collect();
        for (index, cells) in shown.clone().zip(cells) {
            all.push(text(
                Style::Index,
                &index.to_string(),
                Rect { x: 2.0, y: y(index), width: margin - 2.0, height: ROW },
            ));
            all.extend(placed(cells, &columns, y(index)));
            let names = self
                .pointers
                .get(&(object, false))
                .into_iter()
                .flatten()
                .filter(|(_, at)| *at == index as i64);
            let label = format!("← {}", names.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "));
            let beside = Rect {
                width: width_of(&label) + 2.0 * INSET,
                ..columns.rect((across.end + usize::from(across.end < length)) as i64, y(index), ROW)
            };
            all.extend(
                (label != "← ").then(|| Item { is_centred: false, ..text(Style::Pointer, &label, beside) }),
            );
        }
        all.extend(columns.turns(object, top, |column| (shown.start, column)));
        let turn = |row: usize, y: f64| Item {
            action: Some(Action::Turn(object, (row, across.start))),
            ..text(Style::More, "…", columns.rect(across.start as i64, y, ROW))
        };
        all.extend((shown.start > 0).then(|| turn(shown.start.saturating_sub(ROWS_SHOWN), TITLE)));
        all.extend((shown.end < rows.len()).then(|| turn(shown.end, y(shown.end))));
        all.extend(self.pointers_under(
            (object, true),
            &columns,
            y(shown.end + usize::from(shown.end < rows.len())),
        ));
        let is_whole = shown.len() == rows.len() && across.len() == length;
        Some(Panel {
            extent: (!is_whole).then_some((rows.len(), length)),
            inlets: shown.clone().map(|index| (rows[index], y(index) + ROW / 2.0)).collect(),
            ..framed(
                &format!("{} lists", if is_whole { "list of".to_owned() } else { self.title(object, false) }),
                all,
            )
        })
    }

    fn cells(
        &self,
        object: ObjectId,
        name: &str,
        shown: Range<usize>,
        items: &VecDeque<Value>,
        before: &VecDeque<Value>,
    ) -> Vec<Item> {
        // What an insertion or a removal only moved along has not changed.
        let same = |(old, new): &(&Value, &Value)| self.recording.is_same(**old, **new);
        let head = before.iter().zip(items).take_while(same).count();
        let moved = if before.len() == items.len() {
            0
        } else {
            before.range(head..).rev().zip(items.range(head..).rev()).take_while(same).count()
        };
        let cell = |at: usize| {
            let old = if at >= items.len() - moved {
                Some(items[at])
            } else {
                before.get(at).copied().filter(|_| at < head || before.len() == items.len())
            };
            let content =
                self.cell(format!("{name}[{at}]"), self.recording.entry(object, at, items), old, items[at]);
            let short = clip(&content.text, LONGEST_CELL);
            let detail = if content.detail.is_empty() && short != content.text {
                content.text.clone()
            } else {
                content.detail.clone()
            };
            Item { text: short, detail, note: String::new(), is_centred: true, ..content }
        };
        shown.map(cell).collect()
    }

    fn columns<'a>(
        &self,
        axis: Axis,
        shown: Range<usize>,
        length: usize,
        x: f64,
        cells: impl Iterator<Item = &'a Item>,
    ) -> Columns {
        let widest_index = shown.end.to_string().len() as f64 * INDEX_CHARACTER;
        let width = cells.map(|cell| width_of(&cell.text)).fold(widest_index, f64::max) + 10.0;
        let width = width.max(NARROWEST_CELL).ceil();
        let points_before = self.pointers.get(&axis).into_iter().flatten().any(|(_, at)| *at == -1);
        Columns { x: x + if shown.start > 0 || points_before { width } else { 0.0 }, shown, length, width }
    }

    /// A pointer one place out of range is drawn too: that is where an off-by-one shows.
    fn pointers_under(&self, axis: Axis, columns: &Columns, y: f64) -> Vec<Item> {
        let is_shown = |at: i64| {
            let is_beside = (at == -1 && columns.shown.start == 0)
                || (at == columns.length as i64 && columns.shown.end == columns.length);
            is_beside || usize::try_from(at).is_ok_and(|at| columns.shown.contains(&at))
        };
        let mut items: Vec<Item> = Vec::new();
        for (name, at) in self.pointers.get(&axis).into_iter().flatten().filter(|(_, at)| is_shown(*at)) {
            let (label, cell) = (format!("↑{}", clip(name, 8)), columns.rect(*at, y, LABEL));
            // The arrow, not the middle of the name, is under the cell.
            let mut rect =
                Rect {
                    x: cell.x + cell.width / 2.0 - width_of("↑") / 2.0, width: width_of(&label), ..cell
                };
            while items.iter().any(|other| {
                other.rect.y == rect.y
                    && other.rect.x < rect.right() + 2.0
                    && rect.x < other.rect.right() + 2.0
            }) {
                rect.y += LABEL;
            }
            items.push(text(Style::Pointer, &label, rect));
        }
        items
    }
}

fn placed(cells: Vec<Item>, columns: &Columns, y: f64) -> Vec<Item> {
    cells
        .into_iter()
        .zip(columns.shown.clone())
        .map(|(cell, at)| Item { rect: columns.rect(at as i64, y, ROW), ..cell })
        .collect()
}

/// A panel that is just large enough.
fn framed(title: &str, mut items: Vec<Item>) -> Panel {
    let width = items.iter().map(|item| item.rect.right()).fold(width_of(title) + INSET, f64::max) + INSET;
    let height = items.iter().map(|item| item.rect.bottom() + INSET).fold(TITLE, f64::max);
    items.insert(0, text(Style::Title, title, Rect { x: 0.0, y: 0.0, width, height: TITLE }));
    Panel { rect: Rect { x: 0.0, y: 0.0, width, height }, items, ..Panel::default() }
}
