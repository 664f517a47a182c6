//! A model of CPython's set table, which decides the order in which a set iterates and pops.
//! Only the placement is modelled; membership stays with the interpreter's own set.

use rustpython_vm::PyObjectRef;

const SMALLEST: usize = 8;
const LINEAR_PROBES: usize = 9;
const PERTURB_SHIFT: u32 = 5;

#[derive(Clone, Debug, Default)]
enum Slot {
    #[default]
    Empty,
    Deleted,
    Used(i64, PyObjectRef),
}

#[derive(Clone, Debug)]
pub struct Table {
    slots: Vec<Slot>,
    /// Slots that are not empty.
    fill: usize,
    used: usize,
    /// Where the next `pop` starts looking.
    finger: usize,
}

impl Default for Table {
    fn default() -> Self {
        Self { slots: vec![Slot::Empty; SMALLEST], fill: 0, used: 0, finger: 0 }
    }
}

impl Table {
    fn mask(&self) -> usize {
        self.slots.len() - 1
    }

    /// The slots that a hash is tried in, in order, without end.
    fn probes(&self, hash: i64) -> impl Iterator<Item = usize> + use<> {
        let mask = self.mask() as u64;
        let starts = std::iter::successors(Some((hash as u64 & mask, hash as u64)), move |&(at, perturb)| {
            let perturb = perturb >> PERTURB_SHIFT;
            Some((at.wrapping_mul(5).wrapping_add(1).wrapping_add(perturb) & mask, perturb))
        });
        starts.flat_map(move |(at, _)| {
            let at = at as usize;
            at..=if at + LINEAR_PROBES <= mask as usize { at + LINEAR_PROBES } else { at }
        })
    }

    /// Places an item that is not yet in the set.
    pub fn insert(&mut self, hash: i64, item: PyObjectRef) {
        self.used += 1;
        let mut deleted = None;
        for at in self.probes(hash) {
            match self.slots[at] {
                Slot::Used(..) => {}
                Slot::Deleted => deleted = Some(at),
                Slot::Empty => {
                    self.slots[deleted.unwrap_or(at)] = Slot::Used(hash, item);
                    break;
                }
            }
        }
        if deleted.is_none() {
            self.fill += 1;
            if self.fill * 5 >= self.mask() * 3 {
                self.rebuild();
            }
        }
    }

    /// Returns whether it was found.
    pub fn remove(&mut self, hash: i64, is_it: impl Fn(&PyObjectRef) -> bool) -> bool {
        let found = self.probes(hash).take_while(|&at| !matches!(self.slots[at], Slot::Empty)).find(
            |&at| matches!(&self.slots[at], Slot::Used(stored, item) if *stored == hash && is_it(item)),
        );
        found.inspect(|&at| self.delete(at)).is_some()
    }

    pub fn pop(&mut self) -> Option<PyObjectRef> {
        let (at, item) = self.next_from(self.finger & self.mask()).or_else(|| self.next_from(0))?;
        self.delete(at);
        self.finger = at + 1;
        Some(item)
    }

    fn delete(&mut self, at: usize) {
        self.slots[at] = Slot::Deleted;
        self.used -= 1;
    }

    pub fn next_from(&self, start: usize) -> Option<(usize, PyObjectRef)> {
        (start..self.slots.len()).find_map(|at| match &self.slots[at] {
            Slot::Used(_, item) => Some((at, item.clone())),
            _ => None,
        })
    }

    pub fn items(&self) -> Vec<PyObjectRef> {
        let items = self.slots.iter().filter_map(|slot| match slot {
            Slot::Used(_, item) => Some(item.clone()),
            _ => None,
        });
        items.collect()
    }

    /// Grows once, ahead of adding this many items from a set or dict.
    pub fn reserve(&mut self, more: usize) {
        if (self.fill + more) * 5 >= self.mask() * 3 {
            self.resize((self.used + more) * 2);
        }
    }

    /// An empty table takes over the layout of one of its own size. Returns whether it did.
    pub fn adopt(&mut self, other: &Self) -> bool {
        let fits = self.fill == 0 && self.mask() == other.mask() && other.fill == other.used;
        if fits {
            *self = Self { finger: self.finger, ..other.clone() };
        }
        fits
    }

    /// As after `difference_update`.
    pub fn drop_deleted(&mut self) {
        if self.fill - self.used > self.mask() / 4 {
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        self.resize(if self.used > 50_000 { self.used * 2 } else { self.used * 4 });
    }

    fn resize(&mut self, more_than: usize) {
        let size = (more_than + 1).next_power_of_two().max(SMALLEST);
        if size == SMALLEST && self.slots.len() == SMALLEST && self.fill == self.used {
            return;
        }
        self.fill = self.used;
        for slot in std::mem::replace(&mut self.slots, vec![Slot::Empty; size]) {
            if let Slot::Used(hash, _) = slot
                && let Some(at) = self.probes(hash).find(|&at| matches!(self.slots[at], Slot::Empty))
            {
                self.slots[at] = slot;
            }
        }
    }
}
