//! Each object's contents at any time, rebuilt from its edits.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::grouped::Grouped;
use super::growing::push;
use super::packed::{Packed, WideValues};
use crate::log::{ObjectId, ObjectKind, TextId, Value};

/// A copy is kept once this many items, or as many as the object has, have changed since the last.
const EDITS_BETWEEN_COPIES: usize = 64;
/// Moving this many items along, to make room in the middle, counts as one change.
const MOVES_PER_EDIT: usize = 1024;

pub struct Object {
    pub kind: ObjectKind,
    pub class: TextId,
    /// Whether it ever holds another object; if not, nothing inside it can change unseen.
    pub holds_objects: bool,
}

/// It takes `removed` items away at `at`, and puts in those from `first_item` up to the next edit's.
struct Edit {
    time: u32,
    at: u32,
    removed: u32,
    first_item: u32,
}

#[derive(Default)]
pub struct HeapBuilder {
    objects: Vec<Object>,
    classes: Vec<ObjectId>,
    edits: Vec<Edit>,
    /// The object of each edit, until the edits have been grouped by it.
    edited: Vec<ObjectId>,
    items: Vec<Packed>,
    wide: WideValues,
    omitted: HashMap<ObjectId, Vec<(u32, u32)>>,
}

impl HeapBuilder {
    pub fn declare(&mut self, kind: ObjectKind, class: TextId) {
        self.classes.extend((kind == ObjectKind::Class).then_some(self.objects.len() as ObjectId));
        self.objects.push(Object { kind, class, holds_objects: false });
    }

    pub fn pack(&mut self, value: Value) -> Packed {
        self.wide.pack(value)
    }

    pub fn splice(&mut self, time: u32, object: ObjectId, at: u32, removed: u32, items: &[Packed]) {
        self.objects[object as usize].holds_objects |= items.iter().any(|item| item.is_object());
        let first_item = self.items.len() as u32;
        match items {
            &[only] => push(&mut self.items, only),
            _ => self.items.extend_from_slice(items),
        }
        push(&mut self.edits, Edit { time, at, removed, first_item });
        push(&mut self.edited, object);
    }

    pub fn omit(&mut self, time: u32, object: ObjectId, entries: u32) {
        self.omitted.entry(object).or_default().push((time, entries));
    }

    pub fn finish(mut self) -> Heap {
        self.edits.shrink_to_fit();
        let edits_by_object =
            Grouped::new(self.objects.len(), std::mem::take(&mut self.edited).iter().copied());
        Heap { log: self, edits_by_object, copies: Mutex::default() }
    }
}

/// An object's contents after its first `edits` edits.
struct Snapshot {
    edits: usize,
    items: VecDeque<Packed>,
}

pub struct Heap {
    log: HeapBuilder,
    edits_by_object: Grouped,
    /// Made on first look, for much-edited objects only.
    copies: Mutex<HashMap<ObjectId, Arc<[Snapshot]>>>,
}

impl Heap {
    pub fn unpack(&self, value: Packed) -> Value {
        self.log.wide.unpack(value)
    }

    fn inserted(&self, edit: u32) -> &[Packed] {
        let end = self
            .log
            .edits
            .get(edit as usize + 1)
            .map_or(self.log.items.len(), |next| next.first_item as usize);
        &self.log.items[self.log.edits[edit as usize].first_item as usize..end]
    }

    pub fn object(&self, object: ObjectId) -> &Object {
        &self.log.objects[object as usize]
    }

    pub fn count(&self) -> usize {
        self.log.objects.len()
    }

    pub fn edit_times(&self, object: ObjectId) -> impl Iterator<Item = usize> {
        self.edits_by_object.get(object).iter().map(|&edit| self.log.edits[edit as usize].time as usize)
    }

    pub fn classes(&self) -> &[ObjectId] {
        &self.log.classes
    }

    /// When a sequence last lost or gained an item ahead of this one, or lost one right behind it.
    pub fn shifted_at(&self, object: ObjectId, at: usize, time: usize) -> Option<usize> {
        let edits = self.edits_by_object.get(object)[..self.edit_count(object, time)].iter().rev();
        let shifts = |(put, edit): &(usize, &Edit)| {
            let taken = edit.removed as usize;
            *put != taken && edit.at as usize <= at + usize::from(taken > *put)
        };
        edits
            .map(|&edit| (self.inserted(edit).len(), &self.log.edits[edit as usize]))
            .find(shifts)
            .map(|(_, edit)| edit.time as usize)
    }

    pub fn items(&self, object: ObjectId, time: usize) -> VecDeque<Value> {
        let edits = &self.edits_by_object.get(object)[..self.edit_count(object, time)];
        let (done, mut items) = if edits.len() <= EDITS_BETWEEN_COPIES {
            (0, VecDeque::new())
        } else {
            let copies = self.copies(object);
            let copy = &copies[copies.partition_point(|copy| copy.edits <= edits.len()) - 1];
            (copy.edits, copy.items.clone())
        };
        for &edit in &edits[done..] {
            self.apply(edit, &mut items);
        }
        items.into_iter().map(|item| self.unpack(item)).collect()
    }

    pub fn omitted(&self, object: ObjectId, time: usize) -> usize {
        let history = self.log.omitted.get(&object).map_or(&[][..], Vec::as_slice);
        let seen = history.partition_point(|&(at, _)| at as usize <= time);
        history[..seen].last().map_or(0, |&(_, entries)| entries as usize)
    }

    pub fn through_cell(&self, value: Value, time: usize) -> Value {
        match value {
            Value::Object(cell) if self.object(cell).kind == ObjectKind::Cell => {
                self.items(cell, time).front().copied().unwrap_or(Value::Unbound)
            }
            _ => value,
        }
    }

    pub fn was_edited(&self, object: ObjectId, during: &Range<usize>) -> bool {
        self.edit_count(object, during.start) != self.edit_count(object, during.end)
    }

    pub fn any_edited(&self, during: &Range<usize>) -> bool {
        self.all_edits_by(during.start) != self.all_edits_by(during.end)
    }

    /// How many edits there have been, of all objects.
    pub fn all_edits_by(&self, time: usize) -> usize {
        self.log.edits.partition_point(|edit| edit.time as usize <= time)
    }

    /// The times of an object's last edit up to `time`, and of its first after.
    pub fn edits_around(&self, object: ObjectId, time: usize) -> [Option<usize>; 2] {
        let (before, after) = self.edits_by_object.get(object).split_at(self.edit_count(object, time));
        [before.last(), after.first()]
            .map(|edit| edit.map(|&edit| self.log.edits[edit as usize].time as usize))
    }

    /// When the item that is at `at` at `time` was put in, and when it came to be at that position.
    pub fn placed_at(&self, object: ObjectId, mut at: usize, time: usize) -> Option<(usize, usize)> {
        let mut moved = None;
        for &edit in self.edits_by_object.get(object)[..self.edit_count(object, time)].iter().rev() {
            let (put, edit) = (self.inserted(edit).len(), &self.log.edits[edit as usize]);
            if at >= edit.at as usize + put {
                at = at - put + edit.removed as usize;
                moved = moved.or((put != edit.removed as usize).then_some(edit.time));
            } else if at >= edit.at as usize {
                return Some((edit.time as usize, moved.unwrap_or(edit.time) as usize));
            }
        }
        None
    }

    /// Whether at most `most` items have ever been put in it by `time`, so that it is quick to rebuild.
    pub fn is_small(&self, object: ObjectId, time: usize, most: usize) -> bool {
        let edits = &self.edits_by_object.get(object)[..self.edit_count(object, time)];
        edits.len() <= most && edits.iter().map(|&edit| self.inserted(edit).len()).sum::<usize>() <= most
    }

    /// Every edit in order: its time, where it starts, how many items it removes, and those that it puts in.
    pub fn edits(&self) -> impl Iterator<Item = (usize, u32, u32, &[Packed])> {
        (0..)
            .zip(&self.log.edits)
            .map(|(index, edit)| (edit.time as usize, edit.at, edit.removed, self.inserted(index)))
    }

    fn edit_count(&self, object: ObjectId, time: usize) -> usize {
        let edits = self.edits_by_object.get(object);
        edits.partition_point(|&edit| self.log.edits[edit as usize].time as usize <= time)
    }

    /// Makes now the copies that would take long to make at first look.
    pub fn prepare(&self) {
        let is_busy =
            |&object: &ObjectId| self.edits_by_object.get(object).len() > 100 * EDITS_BETWEEN_COPIES;
        (0..self.log.objects.len() as ObjectId).filter(is_busy).for_each(|object| drop(self.copies(object)));
    }

    fn copies(&self, object: ObjectId) -> Arc<[Snapshot]> {
        let mut cache = self.copies.lock().unwrap_or_else(PoisonError::into_inner);
        let copies = cache.entry(object).or_insert_with(|| {
            let mut copies = vec![Snapshot { edits: 0, items: VecDeque::new() }];
            let mut items = VecDeque::new();
            let mut since_copy = 0;
            for (index, &edit) in self.edits_by_object.get(object).iter().enumerate() {
                self.apply(edit, &mut items);
                let (put, Edit { at, removed, .. }) =
                    (self.inserted(edit).len(), &self.log.edits[edit as usize]);
                let moved =
                    if put == *removed as usize { 0 } else { (*at as usize).min(items.len() - *at as usize) };
                since_copy += put.max(1) + moved / MOVES_PER_EDIT;
                if since_copy >= EDITS_BETWEEN_COPIES.max(items.len()) {
                    copies.push(Snapshot { edits: index + 1, items: items.clone() });
                    since_copy = 0;
                }
            }
            copies.into()
        });
        Arc::clone(copies)
    }

    fn apply(&self, edit: u32, items: &mut VecDeque<Packed>) {
        let (inserted, edit) = (self.inserted(edit), &self.log.edits[edit as usize]);
        crate::splice::splice(items, edit.at as usize, edit.removed as usize, inserted.iter().copied(), drop);
    }
}
