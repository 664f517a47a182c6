//! The run as a list of executed blocks, with each call's blocks nested under the block that made it.

use super::growing::push;
use super::{Recording, StepKind};
use crate::program::BlockId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// A module, function or class body starts, or a generator goes on.
    Call,
    Block(BlockId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub kind: RowKind,
    /// How many calls and imports enclose it.
    pub depth: u32,
    pub first_step: u32,
    /// The last step in its own frame, which may return or raise.
    pub last_step: u32,
    /// How many of the block's statements started.
    pub statements: u32,
}

pub struct Rows {
    rows: Vec<Row>,
    row_of_step: Vec<u32>,
}

impl Recording {
    pub fn rows(&self) -> &[Row] {
        &self.row_index().rows
    }

    pub fn row_of(&self, step: usize) -> usize {
        self.row_index().row_of_step[step] as usize
    }

    /// A row's own steps, without those of what it called.
    pub fn row_steps<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = usize> + 'a {
        let last = row.last_step as usize;
        std::iter::successors(Some(row.first_step as usize), move |&step| {
            (step < last).then(|| self.completion(step))
        })
    }

    fn row_index(&self) -> &Rows {
        self.rows.get_or_init(|| {
            let mut rows: Vec<Row> = Vec::new();
            let mut row_of_step = Vec::with_capacity(self.steps.len());
            // For each activation under way: its latest row, and the depth of its blocks.
            let mut open: Vec<(usize, u32)> = Vec::new();
            for (at, step) in (0..).zip(&self.steps) {
                let new_row = |kind, depth| Row { kind, depth, first_step: at, last_step: at, statements: 0 };
                if matches!(step.kind, StepKind::Call | StepKind::Resume) {
                    let depth = open.last().map_or(0, |&(_, depth)| depth + 1);
                    open.push((rows.len(), depth));
                    push(&mut rows, new_row(RowKind::Call, depth));
                }
                let (current, depth) = open.last_mut().expect("every step is inside an activation");
                if let StepKind::Site { site, .. } = step.kind {
                    let block = self.program.site(site).block;
                    if self.program.block(block).sites[0] == site
                        || rows[*current].kind != RowKind::Block(block)
                    {
                        *current = rows.len();
                        push(&mut rows, new_row(RowKind::Block(block), *depth));
                    }
                    rows[*current].statements += 1;
                }
                rows[*current].last_step = at;
                row_of_step.push(*current as u32);
                if step.kind.leaves() {
                    open.pop();
                }
            }
            Rows { rows, row_of_step }
        })
    }
}
