//! The recorder's copy of the program's objects, as last logged. Comparing an object with its copy
//! gives the edits to log.

use std::collections::VecDeque;
use std::rc::Rc;

use blockwise_recording::log::{Event, ObjectId, ObjectKind, TextId, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use rustpython_vm::builtins::PyList;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Inspector, Scalar, Shape};
use super::label;
use super::touch::{KeyIndex, Touch};
use super::writer::Writer;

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
}

pub struct Shadow {
    pub writer: Rc<Writer>,
    pub inspector: Inspector,
    tracked: FxHashMap<usize, Tracked>,
    objects: ObjectId,
    strings: FxHashMap<Box<[u8]>, TextId>,
    unread: Vec<PyObjectRef>,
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
            unread: Vec::new(),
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
    pub fn retain(&mut self, object: &PyObject, vm: &VirtualMachine) -> Value {
        match inspect::scalar(object, vm) {
            Some(Scalar::Value(value)) => return value,
            Some(Scalar::ShortString(text)) => {
                if let Some(&known) = self.strings.get(text.as_bytes()) {
                    return Value::Text(known);
                }
                let id = self.writer.text(&label::string_repr(text, usize::MAX));
                self.strings.insert(text.as_bytes().into(), id);
                return Value::Text(id);
            }
            None => {}
        }
        if let Some(tracked) = self.tracked.get_mut(&object.get_id()) {
            tracked.holders += 1;
            return tracked.value;
        }
        let thrift = usize::from(self.writer.is_thrifty());
        let copy =
            self.inspector.shape(object, vm).map(|shape| self.declare(object, shape, KEPT_ENTRIES[thrift]));
        let value = match &copy {
            Some(copy) => Value::Object(copy.id),
            None => Value::Text(self.writer.text(&label::label(object, KEPT_CHARACTERS[thrift], vm))),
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
        })
    }

    pub fn release(&mut self, object: PyObjectRef, vm: &VirtualMachine) {
        if inspect::scalar(&object, vm).is_none() {
            self.released.push(object);
        }
    }

    /// At once if that can run none of the user's code.
    pub fn drop_safely(&mut self, object: PyObjectRef, vm: &VirtualMachine) {
        if object.strong_count() == 1 && inspect::scalar(&object, vm).is_none() {
            self.garbage.push(object);
        }
    }

    /// Logs a value that no variable holds.
    pub fn glimpse(&mut self, object: &PyObject, vm: &VirtualMachine) -> Value {
        let value = self.retain(object, vm);
        self.release(object.to_owned(), vm);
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
            self.refresh(&object, Touch::Whole, vm);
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
            if self.keeps_orphans && tracked.object.strong_count() > 1 {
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
        let std::collections::hash_map::Entry::Occupied(entry) = self.tracked.entry(address) else { return };
        if entry.get().holders > 0 {
            return;
        }
        let Tracked { object, copy, .. } = entry.remove();
        if let Some(copy) = copy {
            self.weight -= OBJECT_WEIGHT + copy.items.len();
            copy.items.into_iter().for_each(|item| self.release(item, vm));
        }
        self.garbage.push(object);
    }

    pub fn shape_of(&self, object: &PyObject) -> Option<Shape> {
        Some(self.tracked.get(&object.get_id())?.copy.as_ref()?.shape)
    }

    /// Such as a `ChainMap`: its operators are Python that is not recorded, and may change what it holds.
    pub fn is_library_instance(&self, object: &PyObject) -> bool {
        self.shape_of(object) == Some(Shape::Instance) && self.inspector.is_library_class(object.class())
    }

    /// Logs how the object differs from its copy, looking first where `touch` says.
    pub fn refresh(&mut self, object: &PyObject, touch: Touch, vm: &VirtualMachine) {
        let address = object.get_id();
        let Some(mut copy) = self.tracked.get_mut(&address).and_then(|tracked| tracked.copy.take()) else {
            return;
        };
        if self.follow(object, &mut copy, touch, vm).is_none() {
            self.compare_whole(object, &mut copy, vm);
        }
        if let Some(length) = inspect::length(object, copy.shape, vm) {
            let omitted = length.saturating_sub(copy.items.len() / copy.shape.kind().stride());
            if std::mem::replace(&mut copy.omitted, omitted) != omitted {
                self.writer.write(&Event::Omitted { object: copy.id, entries: omitted as u32 });
            }
        }
        if let Some(tracked) = self.tracked.get_mut(&address) {
            tracked.copy = Some(copy);
        }
    }

    fn compare_whole(&mut self, object: &PyObject, copy: &mut Copy, vm: &VirtualMachine) {
        let difference = |now: &[PyObjectRef]| {
            let same = |(old, new): &(&PyObjectRef, &PyObjectRef)| inspect::is_same(old, new, vm);
            let head = copy.items.iter().zip(now).take_while(same).count();
            let tail = copy.items.range(head..).rev().zip(now[head..].iter().rev()).take_while(same).count();
            (head, copy.items.len() - head - tail, now[head..now.len() - tail].to_vec())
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
        self.writer.write(&Event::Replace { object: copy.id, at: at as u32, item: value });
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

    /// Compares everything that can be reached from `roots`.
    pub fn refresh_reachable(&mut self, roots: &[PyObjectRef], vm: &VirtualMachine) {
        let reachable = self.reachable(roots.iter().map(AsObject::get_id).collect());
        self.refresh_each(reachable, vm);
    }

    pub fn refresh_all(&mut self, vm: &VirtualMachine) {
        let all = self.tracked.keys().copied().collect();
        self.refresh_each(all, vm);
    }

    fn refresh_each(&mut self, addresses: FxHashSet<usize>, vm: &VirtualMachine) {
        let mut changeable: Vec<_> = addresses
            .iter()
            .filter_map(|address| {
                let tracked = self.tracked.get(address)?;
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
            self.refresh(&object, Touch::Whole, vm);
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
        for Tracked { object, copy, .. } in dead {
            self.weight -= copy.as_ref().map_or(0, |copy| OBJECT_WEIGHT + copy.items.len());
            copy.into_iter().flat_map(|copy| copy.items).for_each(|item| self.release(item, vm));
            self.garbage.push(object);
        }
        self.orphans.clear();
        self.settle(vm);
    }
}
