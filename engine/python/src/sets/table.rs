//! A model of CPython's set table, which decides the order in which a set iterates and pops.
//! Only the placement is modelled; membership stays with the interpreter's own set.

use std::collections::VecDeque;

use rustpython_vm::PyObjectRef;

const SMALLEST: usize = 8;
const LINEAR_PROBES: usize = 9;
const PERTURB_SHIFT: u32 = 5;

#[derive(Clone, Debug, Default)]
enum Slot<Member> {
    #[default]
    Empty,
    Deleted,
    Used(i64, Member),
}

#[derive(Clone, Debug)]
pub struct Table<Member = PyObjectRef> {
    slots: Vec<Slot<Member>>,
    /// Slots that are not empty.
    fill: usize,
    used: usize,
    /// Where the next `pop` starts looking.
    finger: usize,
    /// The slots that have changed since the recorder looked. None if it has not, or if all members have moved.
    changed: Option<Vec<usize>>,
}

impl Default for Table {
    fn default() -> Self {
        Self { slots: vec![Slot::Empty; SMALLEST], fill: 0, used: 0, finger: 0, changed: None }
    }
}

impl<Member> Table<Member> {
    /// The same layout, with what `member` gives for each hash in turn. None if it gives none for one.
    pub fn with_members<New>(&self, mut member: impl FnMut(i64) -> Option<New>) -> Option<Table<New>> {
        let slots = self.slots.iter().map(|slot| match *slot {
            Slot::Empty => Some(Slot::Empty),
            Slot::Deleted => Some(Slot::Deleted),
            Slot::Used(hash, _) => Some(Slot::Used(hash, member(hash)?)),
        });
        let (fill, used, finger) = (self.fill, self.used, self.finger);
        Some(Table { slots: slots.collect::<Option<_>>()?, fill, used, finger, changed: None })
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
                    self.put(deleted.unwrap_or(at), Slot::Used(hash, item));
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

    /// The members that have this hash, with their slots.
    pub fn with_hash(&self, hash: i64) -> Vec<(usize, PyObjectRef)> {
        let tried = self.probes(hash).take_while(|&at| !matches!(self.slots[at], Slot::Empty));
        let found = tried.filter_map(|at| match &self.slots[at] {
            Slot::Used(stored, item) if *stored == hash => Some((at, item.clone())),
            _ => None,
        });
        found.collect()
    }

    pub fn pop(&mut self) -> Option<PyObjectRef> {
        let (at, item) = self.next_from(self.finger & self.mask()).or_else(|| self.next_from(0))?;
        self.delete(at);
        self.finger = at + 1;
        Some(item)
    }

    /// The caller holds the member, so that no `__del__` runs in here.
    pub fn delete(&mut self, at: usize) {
        self.put(at, Slot::Deleted);
        self.used -= 1;
    }

    fn put(&mut self, at: usize, slot: Slot<PyObjectRef>) {
        self.slots[at] = slot;
        self.changed.take_if(|changed| changed.len() > self.slots.len());
        self.changed.iter_mut().for_each(|changed| changed.push(at));
    }

    pub fn follow(&mut self, most: usize) -> VecDeque<usize> {
        self.changed = Some(Vec::new());
        self.members().map(|(at, _)| at).take(most).collect()
    }

    pub fn take_changes(&mut self) -> Option<Vec<(usize, Option<PyObjectRef>)>> {
        let changed = std::mem::take(self.changed.as_mut()?);
        Some(changed.into_iter().map(|at| (at, self.member(at).cloned())).collect())
    }

    fn member(&self, at: usize) -> Option<&PyObjectRef> {
        match &self.slots[at] {
            Slot::Used(_, item) => Some(item),
            _ => None,
        }
    }

    /// With their slots.
    pub fn members(&self) -> impl Iterator<Item = (usize, &PyObjectRef)> {
        (0..self.slots.len()).filter_map(|at| Some((at, self.member(at)?)))
    }

    pub fn next_from(&self, start: usize) -> Option<(usize, PyObjectRef)> {
        (start..self.slots.len()).find_map(|at| Some((at, self.member(at)?.clone())))
    }

    pub fn hashes(&self) -> Vec<i64> {
        let hash = |slot: &Slot<_>| if let Slot::Used(hash, _) = slot { Some(*hash) } else { None };
        self.slots.iter().filter_map(hash).collect()
    }

    pub fn items(&self) -> Vec<PyObjectRef> {
        self.members().map(|(_, item)| item.clone()).collect()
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
            *self = Self { finger: self.finger, changed: None, ..other.clone() };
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
        (self.fill, self.changed) = (self.used, None);
        for slot in std::mem::replace(&mut self.slots, vec![Slot::Empty; size]) {
            if let Slot::Used(hash, _) = slot
                && let Some(at) = self.probes(hash).find(|&at| matches!(self.slots[at], Slot::Empty))
            {
                self.slots[at] = slot;
            }
        }
    }
}
