//! The recorder's copy of the program's objects, as last logged. Comparing an object with its copy
//! gives the edits to log.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use blockwise_recording::log::{Event, ObjectId, ObjectKind, TextId, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use rustpython_vm::builtins::{PyList, PyStr};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Inspector, Scalar, Shape};
use super::keys::KeyIndex;
use super::label;
use super::touch::{SMALL, Touch, replacement};
use super::variables::Name;
use super::writer::Writer;
use crate::sets;

/// Entries kept of one collection, and characters of one text: at first, and once the log is long.
const KEPT_ENTRIES: [usize; 2] = [250_000, 200];
const KEPT_CHARACTERS: [usize; 2] = [10_000, 200];
/// Objects that no variable reaches but the program still holds (a result on its way back, a default
/// argument) keep their identity while they are among the latest few.
const KEPT_ORPHANS: usize = 64;
/// What looking at an object costs, in items, besides its items.
const OBJECT_WEIGHT: usize = 8;

/// Holding the object keeps its address from being reused.
struct Tracked {
    object: PyObjectRef,
    value: Value,
    /// How many variables and copies refer to it.
    holders: u32,
    copy: Option<Box<Copy>>,
}

pub struct Copy {
    pub id: ObjectId,
    pub shape: Shape,
    pub items: VecDeque<PyObjectRef>,
    pub most_entries: usize,
    pub omitted: usize,
    pub keys: Option<KeyIndex>,
    /// Where each item is in the table of a large set that has CPython's order.
    pub slots: Option<VecDeque<usize>>,
    /// Whether the next [`Shadow::settle`] compares it whole.
    is_due: bool,
    /// The address of the dict that holds an instance's fields, or that a view is of.
    dict: Option<usize>,
}

pub struct Shadow {
    pub writer: Rc<Writer>,
    pub inspector: Inspector,
    tracked: FxHashMap<usize, Tracked>,
    objects: ObjectId,
    strings: FxHashMap<Box<[u8]>, TextId>,
    /// By the addresses of interned names, which are never freed.
    names: FxHashMap<usize, TextId>,
    unread: Vec<PyObjectRef>,
    /// The instances and views that change with a dict, all by their addresses.
    dependents: FxHashMap<usize, Vec<usize>>,
    released: Vec<PyObjectRef>,
    orphans: VecDeque<usize>,
    /// Not if the program could notice an object living a little longer.
    pub keeps_orphans: bool,
    weight: usize,
    /// Dropping a reference can run the user's `__del__`, so it waits until the recorder is free.
    pub garbage: Vec<PyObjectRef>,
}

impl Shadow {
    pub fn new(writer: Rc<Writer>, inspector: Inspector, keeps_orphans: bool) -> Self {
        Self {
            writer,
            inspector,
            tracked: FxHashMap::default(),
            objects: 0,
            strings: FxHashMap::default(),
            names: FxHashMap::default(),
            unread: Vec::new(),
            dependents: FxHashMap::default(),
            released: Vec::new(),
            orphans: VecDeque::new(),
            keeps_orphans,
            weight: 0,
            garbage: Vec::new(),
        }
    }

    /// Roughly what [`Self::refresh_all`] costs.
    pub fn weight(&self) -> usize {
        self.weight + self.tracked.len()
    }

    /// Takes a reference to the object. Its contents are logged by the next [`Self::settle`].
    #[inline]
    pub fn retain(&mut self, object: &PyObject, vm: &VirtualMachine) -> Value {
        match inspect::scalar(object, vm) {
            Some(Scalar::Value(value)) => value,
            Some(Scalar::ShortString(text)) => Value::Text(self.short_string(text)),
            None => self.track(object, vm),
        }
    }

    pub fn name(&mut self, name: Name) -> TextId {
        *self.names.entry(name.as_object().get_id()).or_insert_with(|| self.writer.text(name.as_str()))
    }

    fn short_string(&mut self, text: &Py<PyStr>) -> TextId {
        if let Some(&known) = self.strings.get(text.as_bytes()) {
            return known;
        }
        let id = self.writer.text(&label::string_repr(text, usize::MAX));
        self.strings.insert(text.as_bytes().into(), id);
        id
    }

    #[inline(never)]
    fn track(&mut self, object: &PyObject, vm: &VirtualMachine) -> Value {
        if let Some(tracked) = self.tracked.get_mut(&object.get_id()) {
            tracked.holders += 1;
            return tracked.value;
        }
        let thrift = usize::from(self.writer.is_thrifty());
        let copy =
            self.inspector.shape(object, vm).map(|shape| self.declare(object, shape, KEPT_ENTRIES[thrift]));
        let value = match &copy {
            Some(copy) => Value::Object(copy.id),
            None => Value::Text(match label::label(object, KEPT_CHARACTERS[thrift], vm) {
                // Two iterators read alike, and the text is all the identity that each has.
                label if label.starts_with('<') => self.writer.unshared_text(&label),
                label => self.writer.text(&label),
            }),
        };
        self.tracked.insert(object.get_id(), Tracked { object: object.to_owned(), value, holders: 1, copy });
        value
    }

    fn declare(&mut self, object: &PyObject, shape: Shape, most_entries: usize) -> Box<Copy> {
        let named = object.downcast_ref().filter(|_| shape == Shape::Class).unwrap_or(object.class());
        self.writer.write(&Event::Object { kind: shape.kind(), class: self.writer.text(&named.name()) });
        self.unread.push(object.to_owned());
        self.weight += OBJECT_WEIGHT;
        self.objects += 1;
        Box::new(Copy {
            id: self.objects - 1,
            shape,
            items: VecDeque::new(),
            most_entries,
            omitted: 0,
            keys: None,
            slots: None,
            is_due: true,
            dict: None,
        })
    }

    #[inline]
    pub fn release(&mut self, object: PyObjectRef, vm: &VirtualMachine) {
        if inspect::scalar(&object, vm).is_none() {
            self.released.push(object);
        }
    }

    /// As [`Self::release`], where there is no interpreter at hand.
    pub fn release_later(&mut self, objects: impl Iterator<Item = PyObjectRef>) {
        self.released.extend(objects);
    }

    /// Logs a value that no variable holds.
    pub fn glimpse(&mut self, object: &PyObject, vm: &VirtualMachine) -> Value {
        let value = self.retain(object, vm);
        if matches!(value, Value::Text(_) | Value::Object(_)) {
            self.release(object.to_owned(), vm);
        }
        self.settle(vm);
        value
    }

    /// Logs the contents of new objects, then lets go of those no longer referred to. Both are
    /// work lists, since a linked list can be deeper than any stack.
    #[inline]
    pub fn settle(&mut self, vm: &VirtualMachine) {
        if !(self.unread.is_empty() && self.released.is_empty()) {
            self.work_through(vm);
        }
    }

    fn work_through(&mut self, vm: &VirtualMachine) {
        while let Some(object) = self.unread.pop() {
            self.refresh(&object, vm);
        }
        while let Some(object) = self.released.pop() {
            let address = object.get_id();
            let Some(tracked) = self.tracked.get_mut(&address) else {
                self.garbage.push(object);
                continue;
            };
            drop(object);
            tracked.holders -= 1;
            if tracked.holders > 0 {
                continue;
            }
            if self.keeps_orphans && tracked.copy.is_some() && tracked.object.strong_count() > 1 {
                self.orphans.push_back(address);
                if self.orphans.len() > KEPT_ORPHANS {
                    let oldest = self.orphans.pop_front();
                    self.forget_unheld(oldest.unwrap_or_default(), vm);
                }
            } else {
                self.forget_unheld(address, vm);
            }
        }
    }

    fn forget_unheld(&mut self, address: usize, vm: &VirtualMachine) {
        let Entry::Occupied(entry) = self.tracked.entry(address) else { return };
        if entry.get().holders > 0 {
            return;
        }
        let Tracked { object, copy, .. } = entry.remove();
        if let Some(mut copy) = copy {
            self.depend(address, &mut copy, None);
            self.weight -= OBJECT_WEIGHT + copy.items.len();
            copy.items.into_iter().for_each(|item| self.release(item, vm));
        }
        self.garbage.push(object);
    }

    /// How many of the object's references are the recorder's.
    pub fn references_to(&self, object: &PyObject) -> usize {
        self.tracked.get(&object.get_id()).map_or(0, |tracked| 1 + tracked.holders as usize)
    }

    pub fn follows(&self, object: &PyObject) -> bool {
        self.tracked.contains_key(&object.get_id()) || self.dependents.contains_key(&object.get_id())
    }

    fn depend(&mut self, address: usize, copy: &mut Copy, dict: Option<usize>) {
        let old = std::mem::replace(&mut copy.dict, dict);
        if old == dict {
            return;
        }
        if let Some(Entry::Occupied(mut entry)) = old.map(|old| self.dependents.entry(old)) {
            entry.get_mut().retain(|&other| other != address);
            entry.get().is_empty().then(|| entry.remove());
        }
        dict.into_iter().for_each(|dict| self.dependents.entry(dict).or_default().push(address));
    }

    /// Logs a change to a large collection, or to one item, at once. Anything else is compared whole before the next step.
    pub fn touch(&mut self, object: &PyObject, touch: Touch, vm: &VirtualMachine) {
        let address = object.get_id();
        self.postpone_dependents(address);
        let Some(tracked) = self.tracked.get_mut(&address) else { return };
        let Some(mut copy) = tracked.copy.take_if(|copy| !copy.is_due) else { return };
        let is_followed = if copy.items.len() > SMALL {
            self.follow(object, &mut copy, touch, vm).is_some()
        } else {
            replacement(object, &copy, &touch, vm)
                .map(|(at, item)| self.replace(&mut copy, at, item, vm))
                .is_some()
        };
        if is_followed {
            self.put_back(object, copy, vm);
        } else if let Some(tracked) = self.tracked.get_mut(&address) {
            (copy.keys, copy.slots) = (None, None);
            tracked.copy = Some(copy);
            self.postpone(address);
        }
    }

    /// Instances may share their fields, and a variable may hold the dict of them.
    pub fn touch_fields(&mut self, object: &PyObject) {
        let dict = self.tracked.get(&object.get_id()).and_then(|tracked| tracked.copy.as_ref()?.dict);
        self.postpone(object.get_id());
        if let Some(dict) = dict {
            self.postpone(dict);
            self.postpone_dependents(dict);
        }
    }

    fn postpone(&mut self, address: usize) {
        postpone(&mut self.tracked, &mut self.unread, address);
    }

    fn postpone_dependents(&mut self, dict: usize) {
        for &address in self.dependents.get(&dict).into_iter().flatten() {
            postpone(&mut self.tracked, &mut self.unread, address);
        }
    }

    /// Logs how the object differs from its copy.
    fn refresh(&mut self, object: &PyObject, vm: &VirtualMachine) {
        if let Some(mut copy) = self.tracked.get_mut(&object.get_id()).and_then(|tracked| tracked.copy.take())
        {
            self.compare_whole(object, &mut copy, vm);
            let kept = copy.items.len();
            copy.slots = (kept > SMALL).then(|| sets::follow_slots(object, kept)).flatten();
            self.put_back(object, copy, vm);
        }
    }

    fn put_back(&mut self, object: &PyObject, mut copy: Box<Copy>, vm: &VirtualMachine) {
        if let Some(length) = inspect::length(object, copy.shape, vm) {
            let omitted = length.saturating_sub(copy.items.len() / copy.shape.kind().stride());
            if std::mem::replace(&mut copy.omitted, omitted) != omitted {
                self.writer.write(&Event::Omitted { object: copy.id, entries: omitted as u32 });
            }
        }
        if let Some(tracked) = self.tracked.get_mut(&object.get_id()) {
            tracked.copy = Some(copy);
        }
    }

    fn compare_whole(&mut self, object: &PyObject, copy: &mut Copy, vm: &VirtualMachine) {
        copy.is_due = false;
        self.depend(object.get_id(), copy, inspect::underlying_dict(object, copy.shape, vm));
        let before = &*copy.items.make_contiguous();
        let difference = |now: &[PyObjectRef]| {
            let same = |(old, new): &(&PyObjectRef, &PyObjectRef)| inspect::is_same(old, new, vm);
            let head = before.iter().zip(now).take_while(same).count();
            let tail = before[head..].iter().rev().zip(now[head..].iter().rev()).take_while(same).count();
            (head, before.len() - head - tail, now[head..now.len() - tail].to_vec())
        };
        let found = match object.downcast_ref::<PyList>().filter(|_| copy.shape == Shape::List) {
            Some(list) => {
                let items = list.borrow_vec();
                Some(difference(&items[..items.len().min(copy.most_entries)]))
            }
            None => inspect::items(object, copy.shape, copy.most_entries, vm).map(|now| difference(&now)),
        };
        let Some((at, removed, inserted)) =
            found.filter(|(_, removed, inserted)| removed + inserted.len() > 0)
        else {
            return;
        };
        copy.keys = None;
        if removed == inserted.len() {
            (at..).zip(inserted).for_each(|(at, item)| _ = self.replace(copy, at, item, vm));
        } else {
            self.splice(copy, at, removed, inserted, vm);
        }
    }

    /// Returns whether it differed.
    pub(super) fn replace(
        &mut self,
        copy: &mut Copy,
        at: usize,
        item: PyObjectRef,
        vm: &VirtualMachine,
    ) -> bool {
        if inspect::is_same(&copy.items[at], &item, vm) {
            return false;
        }
        let value = self.retain_item(copy, at, &item, vm);
        self.writer.write(&ManuallyDrop::new(Event::Replace { object: copy.id, at: at as u32, item: value }));
        let old = std::mem::replace(&mut copy.items[at], item);
        self.release(old, vm);
        true
    }

    pub(super) fn splice(
        &mut self,
        copy: &mut Copy,
        at: usize,
        removed: usize,
        items: Vec<PyObjectRef>,
        vm: &VirtualMachine,
    ) {
        let values = items.iter().zip(at..).map(|(item, at)| self.retain_item(copy, at, item, vm)).collect();
        self.writer.write(&Event::Splice {
            object: copy.id,
            at: at as u32,
            removed: removed as u32,
            items: values,
        });
        self.weight = self.weight + items.len() - removed;
        blockwise_recording::splice::splice(&mut copy.items, at, removed, items.into_iter(), |old| {
            self.release(old, vm);
        });
    }

    fn retain_item(&mut self, copy: &Copy, at: usize, item: &PyObject, vm: &VirtualMachine) -> Value {
        let value = self.retain(item, vm);
        let is_field_name =
            matches!(copy.shape.kind(), ObjectKind::Fields | ObjectKind::Class) && at.is_multiple_of(2);
        if is_field_name { Value::Text(self.writer.text(&inspect::text_of(item))) } else { value }
    }

    pub fn refresh_all(&mut self, vm: &VirtualMachine) {
        let mut changeable: Vec<_> = self
            .tracked
            .values()
            .filter_map(|tracked| {
                let copy = tracked
                    .copy
                    .as_ref()
                    .filter(|copy| !matches!(copy.shape, Shape::Tuple | Shape::NamedTuple))?;
                Some((copy.id, tracked.object.clone()))
            })
            .collect();
        // The log must not depend on addresses.
        changeable.sort_unstable_by_key(|(id, _)| *id);
        for (_, object) in changeable {
            self.refresh(&object, vm);
        }
        self.settle(vm);
    }

    fn reachable(&self, mut waiting: Vec<usize>) -> FxHashSet<usize> {
        let mut seen = FxHashSet::default();
        while let Some(address) = waiting.pop() {
            if let Some(tracked) = self.tracked.get(&address).filter(|_| !seen.contains(&address)) {
                seen.insert(address);
                waiting.extend(tracked.copy.iter().flat_map(|copy| &copy.items).map(AsObject::get_id));
            }
        }
        seen
    }

    /// Lets go of whatever no variable reaches, cycles included, so that Python's collector can free it.
    pub fn collect(&mut self, variables: Vec<usize>, vm: &VirtualMachine) {
        let live = self.reachable(variables);
        let dead: Vec<_> = self
            .tracked
            .extract_if(|address, _| !live.contains(address))
            .map(|(_, tracked)| tracked)
            .collect();
        for Tracked { object, mut copy, .. } in dead {
            copy.iter_mut().for_each(|copy| self.depend(object.get_id(), copy, None));
            self.weight -= copy.as_ref().map_or(0, |copy| OBJECT_WEIGHT + copy.items.len());
            copy.into_iter().flat_map(|copy| copy.items).for_each(|item| self.release(item, vm));
            self.garbage.push(object);
        }
        self.orphans.clear();
        self.settle(vm);
    }
}

fn postpone(tracked: &mut FxHashMap<usize, Tracked>, unread: &mut Vec<PyObjectRef>, address: usize) {
    if let Some(Tracked { object, copy: Some(copy), .. }) = tracked.get_mut(&address)
        && !std::mem::replace(&mut copy.is_due, true)
    {
        unread.push(object.clone());
    }
}
