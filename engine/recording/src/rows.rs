//! The run as a list of executed blocks, with each call's blocks nested under the block that made it.

use super::{Recording, StepKind};
use crate::program::BlockId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// A module, function or class body starts, or a generator goes on.
    Call,
    Block(BlockId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub kind: RowKind,
    pub first_step: u32,
    /// The last step in its own frame, which may return or raise.
    pub last_step: u32,
}

/// A row's first and last step, from which all else about it follows.
pub type Extent = [u32; 2];

impl Recording {
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row> + ExactSizeIterator + Clone {
        (0..self.extents().len()).map(|row| self.row(row))
    }

    #[inline]
    pub fn row(&self, row: usize) -> Row {
        let [first_step, last_step] = self.extents()[row];
        let block = self.site(first_step as usize).map(|site| site.block);
        Row { kind: block.map_or(RowKind::Call, RowKind::Block), first_step, last_step }
    }

    pub fn row_of(&self, step: usize) -> usize {
        let starting_at =
            |step: usize| self.extents().binary_search_by_key(&(step as u32), |[first, _]| *first).ok();
        let earlier = || self.frame_steps_before(self.step(step).frame, step).find_map(starting_at);
        starting_at(step).or_else(earlier).expect("every activation starts a row")
    }

    /// A row's own steps, without those of what it called.
    pub fn row_steps(&self, row: Row) -> impl Iterator<Item = usize> {
        let last = row.last_step as usize;
        std::iter::successors(Some(row.first_step as usize), move |&step| {
            (step < last).then(|| self.completion(step))
        })
    }

    /// How many of a block's statements started.
    pub fn row_statements(&self, row: Row) -> usize {
        self.row_steps(row).filter(|&step| self.site_at(step).is_some()).count()
    }

    /// How many calls and imports enclose it.
    pub fn row_depth(&self, row: Row) -> u32 {
        self.activation(row.first_step as usize).depth
    }

    fn extents(&self) -> &[Extent] {
        self.rows.get_or_init(|| {
            // Room for the most that there can be, so that growing leaves no holes. What is spare is given back.
            let mut rows: Vec<Extent> = Vec::with_capacity(self.steps.len());
            // For each activation under way: its latest row, and that row's block.
            let mut open: Vec<(usize, Option<BlockId>)> = Vec::new();
            for (at, kind) in (0..).zip(self.steps.iter().map(|step| step.kind())) {
                if matches!(kind, StepKind::Call | StepKind::Resume) {
                    open.push((rows.len(), None));
                    rows.push([at, at]);
                }
                let (current, current_block) = open.last_mut().expect("every step is inside an activation");
                if let StepKind::Site { site, .. } = kind {
                    let block = self.program.site(site).block;
                    if current_block.replace(block) != Some(block)
                        || self.program.block(block).sites[0] == site
                    {
                        *current = rows.len();
                        rows.push([at, at]);
                    }
                }
                rows[*current][1] = at;
                if kind.leaves() {
                    open.pop();
                }
            }
            rows.shrink_to_fit();
            rows
        })
    }
}
