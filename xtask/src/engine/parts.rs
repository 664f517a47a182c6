//! Decides which file carries each byte of the engine's memory.

use std::ops::Range;

use super::rehearsal::Rehearsed;
use crate::constants::{Constants, Symbol};

/// The rehearsed code, with the started heap.
pub const FIRST: usize = 0;
/// All the code, with the constants that only the rest of it reads. Every later part is data alone.
pub const WHOLE: usize = 1;
/// The library modules that programs often import.
const COMMON_MODULES: usize = 2;
/// pytest, with the rarer modules that it imports.
const PYTEST: usize = 3;
/// What a function that is left out asks for. No data is ever there.
pub const WHOLE_ADDRESS: u32 = 0;

/// A constant this long, such as a codec's table, is fetched only when it is about to be read.
const LARGE_TABLE: usize = 16 << 10;
const PART_BYTES: usize = 1 << 20;

pub struct Parts {
    part_of_byte: Vec<u8>,
    /// For each part, the addresses by which the engine asks for it.
    addresses: Vec<Vec<u32>>,
    pub tables: Vec<Symbol>,
}

impl Parts {
    pub fn divide(
        constants: &Constants,
        rehearsed: &Rehearsed,
        has_run: impl Fn(&str) -> bool,
        may_run: impl Fn(&str) -> bool,
    ) -> Self {
        let (was_read, may_be_read) = (constants.reached_by(has_run), constants.reached_by(may_run));
        let mut parts = Self {
            part_of_byte: vec![FIRST as u8; rehearsed.memory.len()],
            addresses: vec![Vec::new(), vec![WHOLE_ADDRESS], Vec::new(), Vec::new()],
            tables: Vec::new(),
        };
        let (mut tables, small): (Vec<_>, Vec<_>) = constants
            .all()
            .partition(|(symbol, range)| range.len() >= LARGE_TABLE && !was_read.contains(symbol));
        tables.sort_by_key(|(_, range)| range.start);
        // Strings overlap where one ends another, so what is needed is marked last.
        let (early, late): (Vec<_>, Vec<_>) =
            small.iter().partition(|(symbol, _)| may_be_read.contains(symbol));
        late.into_iter().for_each(|(_, range)| parts.mark(range, WHOLE));
        parts.add_in_parts(tables.iter().map(|(_, range)| range));
        early.into_iter().for_each(|(_, range)| parts.mark(range, FIRST));
        parts.tables = tables.into_iter().map(|(symbol, _)| symbol).collect();

        let library = rehearsed.library.iter().filter(|code| !rehearsed.needed_first.contains(&code.start));
        let (common, rare): (Vec<_>, Vec<_>) =
            library.partition(|code| rehearsed.needed_often.contains(&code.start));
        common.into_iter().for_each(|code| parts.add(code, COMMON_MODULES));
        let (of_pytest, rare): (Vec<_>, Vec<_>) =
            rare.into_iter().partition(|code| rehearsed.needed_by_pytest.contains(&code.start));
        of_pytest.into_iter().for_each(|code| parts.add(code, PYTEST));
        parts.add_in_parts(rare.into_iter());
        // The stack lies below, and is empty between runs.
        parts.part_of_byte[..constants.range.start as usize].fill(u8::MAX);
        parts
    }

    fn mark(&mut self, range: &Range<u32>, part: usize) {
        self.part_of_byte[range.start as usize..range.end as usize].fill(part as u8);
    }

    fn add(&mut self, range: &Range<u32>, part: usize) {
        self.mark(range, part);
        self.addresses[part].push(range.start);
    }

    /// Neighbours stay together, since they are most often needed together.
    fn add_in_parts<'a>(&mut self, ranges: impl Iterator<Item = &'a Range<u32>>) {
        let mut filled = PART_BYTES;
        for range in ranges {
            if filled >= PART_BYTES {
                self.addresses.push(Vec::new());
                filled = 0;
            }
            self.add(range, self.count() - 1);
            filled += range.len();
        }
    }

    pub fn count(&self) -> usize {
        self.addresses.len()
    }

    pub fn addresses(&self, part: usize) -> &[u32] {
        &self.addresses[part]
    }

    /// Those that pytest needs whatever the tests are.
    pub fn of_pytest(&self, rehearsed: &Rehearsed) -> impl Iterator<Item = usize> {
        let is_asked_for =
            |part: usize| self.addresses[part].iter().any(|at| rehearsed.needed_by_pytest.contains(at));
        (WHOLE..self.count()).filter(move |&part| part == WHOLE || is_asked_for(part))
    }

    pub fn ranges(&self, part: usize) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.part_of_byte.chunk_by(u8::eq).filter_map(move |run| {
            end += run.len();
            (usize::from(run[0]) == part).then(|| end - run.len()..end)
        })
    }
}
