//! Follows the commonest changes to a large collection without reading the rest of it.

use std::collections::VecDeque;

use rustpython_vm::builtins::{PyDict, PyDictRef, PyInt};
use rustpython_vm::{PyObject, PyObjectRef, VirtualMachine};

use super::inspect::{self, Shape};
use super::shadow::{Copy, Shadow};
use crate::sets;

/// Up to this many items, comparing them all is as quick. A set of numbers this small is also kept
/// in its true order; in a larger one, new members are shown last.
const SMALL: usize = 64;

/// Where an object may have changed.
pub enum Touch {
    Whole,
    /// Items were added or removed at the end.
    Tail,
    /// One item was added or removed at the start.
    Head,
    /// The entry under this index or key was set, added or removed.
    Key(PyObjectRef),
    /// `OrderedDict.move_to_end`.
    MovedToEnd(PyObjectRef),
    HeapPush,
    /// A heap's root was taken or replaced.
    HeapPop,
}

/// Finds a key's place in a copy. Places shift as entries go, so each key has a ticket that does not.
pub struct KeyIndex {
    ticket_of_key: PyDictRef,
    tickets: VecDeque<usize>,
    next_ticket: usize,
}

impl KeyIndex {
    fn new(copy: &Copy, vm: &VirtualMachine) -> Option<Self> {
        let mut index = Self { ticket_of_key: vm.ctx.new_dict(), tickets: VecDeque::new(), next_ticket: 0 };
        for key in copy.items.iter().step_by(copy.shape.kind().stride()) {
            inspect::is_plain_key(key, vm).then(|| index.push(key, vm))??;
        }
        Some(index)
    }

    fn push(&mut self, key: &PyObject, vm: &VirtualMachine) -> Option<()> {
        self.ticket_of_key.inner_setitem(key, vm.ctx.new_int(self.next_ticket).into(), vm).ok()?;
        self.tickets.push_back(self.next_ticket);
        self.next_ticket += 1;
        Some(())
    }

    fn place(&self, key: &PyObject, vm: &VirtualMachine) -> Option<usize> {
        let ticket = self.ticket_of_key.inner_getitem_opt(key, vm).ok()??;
        self.tickets.binary_search(&usize::try_from(ticket.downcast_ref::<PyInt>()?.as_bigint()).ok()?).ok()
    }

    fn remove(&mut self, key: &PyObject, place: usize, vm: &VirtualMachine) -> Option<()> {
        self.tickets.remove(place);
        self.ticket_of_key.del_item(key, vm).ok()
    }
}

/// A Python index into a sequence of this length.
pub fn position(index: &PyObject, length: usize) -> Option<usize> {
    let index = isize::try_from(index.downcast_ref::<PyInt>()?.as_bigint()).ok()?;
    Some(if index < 0 { length.saturating_add_signed(index) } else { index as usize })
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
        if copy.items.len() <= SMALL {
            return None;
        }
        let length = inspect::length(object, copy.shape, vm)?;
        match (copy.shape, touch) {
            (Shape::List | Shape::Sequence, touch) => {
                self.follow_sequence(object, copy, touch, length, vm)?;
            }
            (_, Touch::Key(key)) => self.follow_key(object, copy, key, false, vm)?,
            (_, Touch::MovedToEnd(key)) => self.follow_key(object, copy, key, true, vm)?,
            _ => return None,
        }
        let entries = copy.items.len() / copy.shape.kind().stride();
        // A copy that was cut short need only stay a true beginning.
        (entries == length || (entries < length && entries >= copy.most_entries / 2)).then_some(())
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
            Touch::Tail | Touch::HeapPush if resized => shorter,
            Touch::HeapPop => shorter,
            Touch::Head if resized => 0,
            Touch::Key(index) if old_length.abs_diff(length) <= 1 => {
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

    fn follow_key(
        &mut self,
        object: &PyObject,
        copy: &mut Copy,
        key: PyObjectRef,
        moved: bool,
        vm: &VirtualMachine,
    ) -> Option<()> {
        if !inspect::is_plain_key(&key, vm) {
            return None;
        }
        let mut index = copy.keys.take().or_else(|| KeyIndex::new(copy, vm))?;
        let stride = copy.shape.kind().stride();
        let entry = match object.downcast_ref::<PyDict>() {
            Some(dict) => dict.inner_getitem_opt(&*key, vm).ok()?.map(|value| vec![key.clone(), value]),
            None => sets::contains(object, &key, vm).ok()?.then(|| vec![key.clone()]),
        };
        let mut place = index.place(&key, vm);
        if let Some(gone) = place.take_if(|_| moved || entry.is_none()) {
            index.remove(&key, gone, vm)?;
            self.splice(copy, gone * stride, stride, Vec::new(), vm);
        }
        match (place, entry) {
            (Some(place), Some(mut entry)) if stride == 2 => {
                self.replace(copy, 2 * place + 1, entry.pop()?, vm);
            }
            (None, Some(entry)) if copy.omitted == 0 && index.tickets.len() < copy.most_entries => {
                index.push(&key, vm)?;
                self.splice(copy, copy.items.len(), 0, entry, vm);
            }
            _ => {}
        }
        copy.keys = Some(index);
        Some(())
    }
}
