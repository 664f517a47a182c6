//! A list as a row of bars, or as a heap: its array above its tree.

use blockwise_recording::log::{ObjectId, ObjectKind, Value};
use blockwise_recording::{Key, Place, Recording};

use super::sight::{Moment, Sighting, has_word, label};
use super::{
    Diagram, Form, LINE, Label, Link, MARGIN, MOST_NODES, Mark, NODE_HEIGHT, Node, as_number, node_width,
    samples,
};
use crate::drawing::{Rect, clip, width_of};

const TALLEST_BAR: f64 = 76.0;
const SHORTEST_BAR: f64 = 2.0;
/// A label's type beside a node's.
const LABEL_SCALE: f64 = 11.0 / 12.0;
const LEVEL: f64 = 38.0;
/// There is always room for so many, so that what is below stays put.
const POINTERS: usize = 2;

pub struct Plan {
    longest: usize,
    cell_width: f64,
    /// Of its values and 0, if all are numbers.
    range: Option<(f64, f64)>,
    /// It keeps its length, and its own values are moved about in it.
    is_rearranged: bool,
    /// A heap that counts from 1 has None at 0.
    root: usize,
}

impl Plan {
    pub fn of(recording: &Recording, list: ObjectId) -> Option<Self> {
        if recording.class_of(list) != (ObjectKind::List, "list") {
            return None;
        }
        let version = |time| {
            Some((time, Vec::from(recording.items(list, time))))
                .filter(|(_, items)| items.len() <= MOST_NODES)
        };
        let versions: Vec<_> =
            samples(recording.edit_times(list)).into_iter().map(version).collect::<Option<_>>()?;
        let values =
            || versions.iter().flat_map(|(time, items)| items.iter().map(move |&item| (*time, item)));
        let is_item = |(_, item)| !matches!(item, Value::Object(inner) if recording.class_of(inner).0 != ObjectKind::Tuple);
        let longest = versions
            .iter()
            .map(|(_, items)| items.len())
            .max()
            .filter(|&longest| longest > 2 && values().all(is_item))?;
        let range = values().try_fold((0.0, 0.0), |(low, high): (f64, f64), (_, item)| {
            as_number(item).map(|number| (low.min(number), high.max(number)))
        });
        let whole =
            Vec::from_iter(versions.iter().map(|(_, items)| items).skip_while(|items| items.len() < longest));
        let is_rearranged = whole.len() > 1
            && whole
                .iter()
                .all(|items| items.len() == longest && items.iter().all(|item| whole[0].contains(item)))
            && whole[0].iter().any(|item| whole[0].iter().filter(|other| *other == item).count() == 1);
        let cell_width = node_width(values().map(|(time, item)| label(recording, item, time)));
        Some(Self {
            longest,
            cell_width,
            range,
            is_rearranged,
            root: usize::from(whole[0][0] == Value::None),
        })
    }

    pub fn forms(&self) -> impl Iterator<Item = Form> + use<> {
        self.range.map(|_| Form::Bars).into_iter().chain([Form::Heap])
    }

    pub fn likely_form(&self, recording: &Recording, names: &[&str]) -> Option<Form> {
        let mut calls = recording.program().sites.iter().flat_map(|site| &site.callees);
        let is_heap = names.iter().any(|name| has_word(name, &["heap", "minheap", "maxheap"]))
            || calls.any(|call| {
                call.function
                    .last_name()
                    .is_some_and(|function| function.starts_with("heap") && !function.contains("sort"))
                    && call
                        .arguments
                        .first()
                        .and_then(|first| first.last_name())
                        .is_some_and(|first| names.contains(&first))
            });
        if is_heap { Some(Form::Heap) } else { self.range.filter(|_| self.is_rearranged).map(|_| Form::Bars) }
    }

    /// None if the list is not now what the plan saw of it.
    pub fn bars(&self, moment: &Moment<'_>, list: &Sighting) -> Option<Diagram> {
        let (cells, (low, high)) = (self.cells(moment, list)?, self.range?);
        let numbers: Vec<f64> =
            cells.iter().map(|cell| as_number(cell.source.as_ref()?.2)).collect::<Option<_>>()?;
        let (low, high) =
            numbers.iter().fold((low, high), |(low, high), &number| (low.min(number), high.max(number)));
        let y =
            |number: f64| MARGIN + LINE + TALLEST_BAR * (high - number) / (high - low).max(f64::MIN_POSITIVE);
        let mut diagram = self.with_indexes(moment, list, &cells, MARGIN + LINE + TALLEST_BAR + SHORTEST_BAR);
        for (cell, number) in cells.into_iter().zip(numbers) {
            let (top, x) = (y(number.max(0.0)), cell.rect.x);
            let height = (y(number.min(0.0)) - top).max(SHORTEST_BAR);
            diagram.labels.push(Label::note((x + self.cell_width / 2.0, top - LINE / 2.0), &cell.text));
            let rect = Rect { x: x + 2.0, y: top, width: self.cell_width - 4.0, height };
            diagram.nodes.push(Node { rect, text: String::new(), ..cell });
        }
        Some(diagram)
    }

    pub fn heap(&self, moment: &Moment<'_>, list: &Sighting) -> Option<Diagram> {
        let cells = self.cells(moment, list)?;
        let mut diagram = self.with_indexes(moment, list, &cells, MARGIN + NODE_HEIGHT);
        let levels = (self.longest.max(cells.len()) - self.root).ilog2() + 1;
        let (top, width) = (diagram.size.1, f64::from(1u32 << (levels - 1)) * (self.cell_width + 6.0));
        // Counted from 1, the children of `place` are at twice that and the next.
        let rect = |place: usize| {
            let (level, first) = (place.ilog2(), 1usize << place.ilog2());
            let x =
                self.left() + width * ((place - first) as f64 + 0.5) / first as f64 - self.cell_width / 2.0;
            Rect { x, y: top + f64::from(level) * LEVEL, width: self.cell_width, height: NODE_HEIGHT }
        };
        for (place, cell) in (1..).zip(cells.iter().skip(self.root)) {
            diagram.nodes.push(Node { rect: rect(place), is_round: true, ..cell.clone() });
            diagram.links.extend(
                (place > 1).then(|| Link::between(rect(place / 2), rect(place), 0.0, false, Mark::None)),
            );
        }
        diagram.nodes.extend(cells);
        diagram.size = (diagram.size.0.max(self.left() + width + MARGIN), top + f64::from(levels) * LEVEL);
        Some(diagram)
    }

    /// There is room for a pointer that is one place out of range, which is where an off-by-one shows.
    fn left(&self) -> f64 {
        MARGIN + NODE_HEIGHT
    }

    fn cells(&self, moment: &Moment<'_>, list: &Sighting) -> Option<Vec<Node>> {
        let recording = moment.recording;
        let [before, items] = [moment.step, moment.time].map(|time| recording.items(list.object, time));
        let cell = |(at, &item): (usize, &Value)| {
            let place = Place::Entry(list.object, Key::Value(Value::Int(at as i64)));
            let mark = match before.get(at) {
                old if old.is_none_or(|&old| !recording.is_same(old, item)) => Mark::Changed,
                _ if moment.written.contains(&place) => Mark::Changed,
                _ if moment.read.contains(&place) => Mark::Read,
                _ => Mark::None,
            };
            let centre = (self.left() + (at as f64 + 0.5) * self.cell_width, MARGIN + NODE_HEIGHT / 2.0);
            let node = Node::around(centre, self.cell_width, label(recording, item, moment.time));
            Node {
                is_round: false,
                mark,
                source: Some((format!("{}[{at}]", list.name), place, item)),
                ..node
            }
        };
        (items.len() <= MOST_NODES).then(|| items.iter().enumerate().map(cell).collect())
    }

    /// All but the nodes: the indexes and pointers from `top` down, and the words.
    fn with_indexes(&self, moment: &Moment<'_>, list: &Sighting, cells: &[Node], top: f64) -> Diagram {
        let at = |index: i64, line: usize| {
            (self.left() + (index as f64 + 0.5) * self.cell_width, top + (line as f64 + 0.7) * LINE)
        };
        let mut labels =
            Vec::from_iter((0..cells.len() as i64).map(|index| Label::note(at(index, 0), index)));
        let mut words = Vec::from_iter(cells.iter().map(|cell| cell.detail.clone())).join(", ") + ".";
        let pointers = moment.pointers.get(&(list.object, false)).into_iter().flatten();
        for (line, (name, index)) in
            pointers.enumerate().filter(|(_, (_, index))| (-1..=cells.len() as i64).contains(index))
        {
            // The arrow, not the middle of the name, is under the cell.
            let ((x, y), short) = (at(*index, 1 + line), clip(name, 8));
            labels.push(Label::pointer(
                (x.max(MARGIN) + LABEL_SCALE * width_of(&short) / 2.0, y),
                format!("↑{short}"),
            ));
            words += &format!(" {name} is {index}.");
        }
        let legend = vec![(Mark::Read, "read".to_owned()), (Mark::Changed, "written".to_owned())];
        for (mark, word) in &legend {
            let marked = Vec::from_iter(
                (0..cells.len()).filter(|&at| cells[at].mark == *mark).map(|at| at.to_string()),
            );
            words.extend((!marked.is_empty()).then(|| format!(" Just {word}: index {}.", marked.join(", "))));
        }
        let lines = moment.pointers.get(&(list.object, false)).map_or(0, Vec::len).max(POINTERS) + 1;
        let width = self.left() + 2.0 * NODE_HEIGHT + self.longest.max(cells.len()) as f64 * self.cell_width;
        Diagram {
            size: (width, top + lines as f64 * LINE + MARGIN),
            labels,
            legend,
            in_words: words,
            ..Diagram::default()
        }
    }
}
