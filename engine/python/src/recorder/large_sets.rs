//! Follows a large set in the order that the program sees, without reading the rest of it.

use rustpython_vm::{PyObject, VirtualMachine};

use super::shadow::{Copy, Shadow};
use crate::sets;

impl Shadow {
    /// None if the set must be compared whole, as when its table has grown.
    pub(super) fn follow_slots(
        &mut self,
        set: &PyObject,
        copy: &mut Copy,
        vm: &VirtualMachine,
    ) -> Option<()> {
        let (mut slots, mut is_whole) = (copy.slots.take()?, copy.omitted == 0);
        for (slot, member) in sets::changed_slots(set)? {
            match (slots.binary_search(&slot), member) {
                (Ok(place), Some(member)) => _ = self.replace(copy, place, member, vm),
                (Ok(place), None) => {
                    slots.remove(place);
                    self.splice(copy, place, 1, Vec::new(), vm);
                }
                (Err(place), Some(member)) if is_whole || place < slots.len() => {
                    slots.insert(place, slot);
                    self.splice(copy, place, 0, vec![member], vm);
                }
                (Err(_), _) => {}
            }
            if slots.len() > copy.most_entries {
                slots.pop_back();
                self.splice(copy, slots.len(), 1, Vec::new(), vm);
                is_whole = false;
            }
        }
        copy.slots = Some(slots);
        Some(())
    }
}
