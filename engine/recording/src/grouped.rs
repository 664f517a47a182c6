//! Positions in a list, grouped by a small integer key, in two allocations however many groups there are.

pub struct Grouped {
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Grouped {
    /// A counting sort, so each group keeps the list's order.
    pub fn new(groups: usize, keys: impl Iterator<Item = u32> + Clone) -> Self {
        let mut starts = vec![0; groups + 1];
        for key in keys.clone() {
            starts[key as usize + 1] += 1;
        }
        for group in 0..groups {
            starts[group + 1] += starts[group];
        }
        let mut next = starts.clone();
        let mut members = vec![0; starts[groups] as usize];
        for (position, key) in (0..).zip(keys) {
            members[next[key as usize] as usize] = position;
            next[key as usize] += 1;
        }
        Self { starts, members }
    }

    pub fn get(&self, group: u32) -> &[u32] {
        &self.members[self.starts[group as usize] as usize..self.starts[group as usize + 1] as usize]
    }
}
