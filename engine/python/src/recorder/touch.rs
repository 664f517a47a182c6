//! Follows the commonest changes to a large collection without reading the rest of it.

use rustpython_vm::builtins::{PyDict, PyFloat, PyInt};
use rustpython_vm::{PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Shape};
use super::keys::{self, KeyIndex};
use super::shadow::{Copy, Shadow};
use crate::sets;

/// Up to this many items, comparing them all is as quick.
pub const SMALL: usize = 64;

/// Where an object may have changed.
pub enum Touch {
    Whole,
    /// Items were added or removed at the end.
    Tail,
    /// Items were added or removed at the start.
    Head,
    /// The items have moved so many places to the right, and others have come in behind them.
    Shifted(isize),
    /// The entry under this index or key was set, added or removed. A dict's has the value that was put there.
    Entry(PyObjectRef, Option<PyObjectRef>),
    Keys(Vec<PyObjectRef>),
    /// `OrderedDict.move_to_end`.
    MovedToEnd(PyObjectRef),
    HeapPush,
    /// A heap's root was taken or replaced.
    HeapPop,
}

/// A Python index into a sequence of this length.
fn position(index: &PyObject, length: usize) -> Option<usize> {
    let index = isize::try_from(index.downcast_ref::<PyInt>()?.as_bigint()).ok()?;
    Some(if index < 0 { length.saturating_add_signed(index) } else { index as usize })
}

/// The place and the new item, if all that `touch` did was to put another in a small list or dict.
pub fn replacement(
    object: &PyObject,
    copy: &Copy,
    touch: &Touch,
    vm: &VirtualMachine,
) -> Option<(usize, PyObjectRef)> {
    let Touch::Entry(key, value) = touch else { return None };
    let items = copy.items.len();
    let has_its_length =
        || inspect::length(object, copy.shape, vm) == Some(items / copy.shape.kind().stride());
    match copy.shape {
        Shape::List if has_its_length() => {
            let at = position(key, items)?;
            Some((at, inspect::item(object, copy.shape, at, vm)?))
        }
        // Two keys that are not a number look alike.
        Shape::Dict if has_its_length() && !key.downcastable::<PyFloat>() => {
            let place = copy.items.iter().step_by(2).position(|known| inspect::is_same(known, key, vm))?;
            Some((2 * place + 1, value.clone()?))
        }
        _ => None,
    }
}

impl Shadow {
    /// None if `touch` does not account for the object's state, which must then be compared whole.
    pub(super) fn follow(
        &mut self,
        object: &PyObject,
        copy: &mut Copy,
        touch: Touch,
        vm: &VirtualMachine,
    ) -> Option<()> {
        let length = inspect::length(object, copy.shape, vm)?;
        match (copy.shape, touch) {
            (Shape::Set, _) if copy.slots.is_some() => self.follow_slots(object, copy, vm)?,
            (Shape::Sequence, Touch::Shifted(places)) if length == copy.items.len() => {
                self.follow_shift(object, copy, places, vm)?;
            }
            (Shape::List | Shape::Sequence, touch) => {
                self.follow_sequence(object, copy, touch, length, vm)?;
            }
            (_, Touch::Entry(key, value)) => self.follow_entry(copy, key, value, length, vm)?,
            (_, Touch::Keys(keys)) if keys.len() < length => self.follow_keys(object, copy, keys, vm)?,
            (_, Touch::MovedToEnd(key)) if copy.omitted == 0 => {
                let place = place_of(copy, &key, vm)?;
                let entry = copy.items.range(2 * place..2 * place + 2).cloned().collect();
                self.remove_entry(copy, &key, place, vm)?;
                self.push_entry(copy, entry, vm)?;
            }
            _ => return None,
        }
        let entries = copy.items.len() / copy.shape.kind().stride();
        // A copy that was cut short need only stay a true beginning.
        (entries == length || (entries < length && entries >= copy.most_entries / 2)).then_some(())
    }

    fn follow_shift(
        &mut self,
        object: &PyObject,
        copy: &mut Copy,
        places: isize,
        vm: &VirtualMachine,
    ) -> Option<()> {
        let length = copy.items.len();
        let right = places.rem_euclid(length as isize) as usize;
        let (count, from, to) =
            if right <= length / 2 { (right, length - right, 0) } else { (length - right, 0, right) };
        let items = (to..to + count)
            .map(|index| inspect::item(object, copy.shape, index, vm))
            .collect::<Option<_>>()?;
        self.splice(copy, from, count, Vec::new(), vm);
        self.splice(copy, to, 0, items, vm);
        Some(())
    }

    fn follow_sequence(
        &mut self,
        object: &PyObject,
        copy: &mut Copy,
        touch: Touch,
        length: usize,
        vm: &VirtualMachine,
    ) -> Option<()> {
        let old_length = copy.items.len() + copy.omitted;
        let (shorter, resized) = (old_length.min(length), old_length != length);
        let at = match &touch {
            Touch::Tail | Touch::Head if !resized => return Some(()),
            Touch::Tail | Touch::HeapPush if resized => shorter,
            Touch::HeapPop => shorter,
            Touch::Head if length <= old_length + 1 || copy.omitted == 0 => 0,
            Touch::Entry(index, _) if old_length.abs_diff(length) <= 1 => {
                position(index, old_length)?.min(shorter)
            }
            _ => return None,
        };
        let (shape, kept) = (copy.shape, copy.items.len());
        let item = |index| inspect::item(object, shape, index, vm);
        if length > old_length && (at < kept || copy.omitted == 0) {
            let end = (at + length - old_length).min(copy.most_entries.max(at + usize::from(at < kept)));
            self.splice(copy, at, 0, (at..end).map(item).collect::<Option<_>>()?, vm);
        } else if length < old_length && at < kept {
            self.splice(copy, at, (old_length - length).min(kept - at), Vec::new(), vm);
        } else if !resized && at < kept {
            self.replace(copy, at, item(at)?, vm);
        }
        let kept = copy.items.len();
        match touch {
            // Sifting moves items along one path between the root and a leaf.
            Touch::HeapPush => {
                for ancestor in std::iter::successors(Some(at), |&node| Some(node.checked_sub(1)? / 2))
                    .filter(|&node| node < kept)
                {
                    self.replace(copy, ancestor, item(ancestor)?, vm);
                }
            }
            Touch::HeapPop => {
                let mut waiting = vec![0];
                while let Some(node) = waiting.pop() {
                    let old = copy.items.get(node)?.clone();
                    let changed = self.replace(copy, node, item(node)?, vm);
                    // A node on the path looks unchanged if an identical child moved up into it.
                    let children = (2 * node + 1..kept).take(2);
                    waiting.extend(
                        children.filter(|&child| changed || inspect::is_same(&old, &copy.items[child], vm)),
                    );
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The change in length tells what happened, so the key need not be looked up in the object.
    fn follow_entry(
        &mut self,
        copy: &mut Copy,
        key: PyObjectRef,
        value: Option<PyObjectRef>,
        length: usize,
        vm: &VirtualMachine,
    ) -> Option<()> {
        let stride = copy.shape.kind().stride();
        let growth = length as isize - (copy.items.len() / stride + copy.omitted) as isize;
        let place = match (growth, &value) {
            (1, _) if value.is_some() == (stride == 2) => {
                return self.push_entry(copy, [key].into_iter().chain(value).collect(), vm);
            }
            (0, None) => return Some(()),
            (0 | -1, _) => place_of(copy, &key, vm),
            _ => return None,
        };
        match (place, value) {
            (Some(place), Some(value)) if growth == 0 => _ = self.replace(copy, 2 * place + 1, value, vm),
            (Some(place), _) => self.remove_entry(copy, &key, place, vm)?,
            (None, _) => (copy.omitted > 0 && keys::is_plain(&key, vm)).then_some(())?,
        }
        Some(())
    }

    fn follow_keys(
        &mut self,
        object: &PyObject,
        copy: &mut Copy,
        keys: Vec<PyObjectRef>,
        vm: &VirtualMachine,
    ) -> Option<()> {
        for key in keys {
            let place = place_of(copy, &key, vm);
            (keys::is_plain(&key, vm) && copy.keys.as_ref()?.has_only_plain_keys()).then_some(())?;
            let entry = match object.downcast_ref::<PyDict>() {
                Some(dict) => dict.inner_getitem_opt(&*key, vm).ok()?.map(|value| vec![key.clone(), value]),
                None => sets::contains(object, &key, vm).ok()?.then(|| vec![key.clone()]),
            };
            match (place, entry) {
                (Some(place), None) => self.remove_entry(copy, &key, place, vm)?,
                (Some(place), Some(mut entry)) if entry.len() == 2 => {
                    _ = self.replace(copy, 2 * place + 1, entry.pop()?, vm);
                }
                (None, Some(entry)) => self.push_entry(copy, entry, vm)?,
                _ => {}
            }
        }
        Some(())
    }

    fn push_entry(&mut self, copy: &mut Copy, entry: Vec<PyObjectRef>, vm: &VirtualMachine) -> Option<()> {
        if copy.omitted == 0 && copy.items.len() / entry.len() < copy.most_entries {
            copy.keys.as_mut().map_or(Some(()), |index| index.push(&entry[0], vm))?;
            self.splice(copy, copy.items.len(), 0, entry, vm);
        }
        Some(())
    }

    fn remove_entry(
        &mut self,
        copy: &mut Copy,
        key: &PyObject,
        place: usize,
        vm: &VirtualMachine,
    ) -> Option<()> {
        let stride = copy.shape.kind().stride();
        copy.keys.as_mut()?.remove(key, place, vm)?;
        self.splice(copy, place * stride, stride, Vec::new(), vm);
        Some(())
    }
}

fn place_of(copy: &mut Copy, key: &PyObject, vm: &VirtualMachine) -> Option<usize> {
    copy.keys = copy.keys.take().or_else(|| KeyIndex::new(copy, vm));
    copy.keys.as_ref()?.place(key, vm)
}
