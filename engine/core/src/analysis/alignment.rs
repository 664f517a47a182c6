//! Two runs side by side.
//!
//! A diff of two million steps would be too slow, and knows nothing of loops. Here both runs go
//! forward together, and where they part, whichever is further back in the program goes on alone
//! until they meet: the deeper call first, then the earlier line, with a loop's header counting as
//! the end of its body on every pass but the first. That takes one look at each step.

use std::cmp::Ordering;

use similar::TextDiff;

use crate::program::{ScopeKind, Site, SiteKind};
use crate::recording::{Recording, StepKind};
use crate::steps;
use crate::suite::TestCase;
use crate::trace::Focus;

/// How many steps are written out, in search of one whose values really differ.
const MOST_CONFIRMATIONS: usize = 200;
const ALONE: u32 = u32::MAX;

/// A step of each run, or of only one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair([u32; 2]);

impl Pair {
    pub fn steps(self) -> [Option<usize>; 2] {
        self.0.map(|step| (step != ALONE).then_some(step as usize))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parting {
    /// At this row, the runs go different ways.
    Path(usize),
    /// At this row, the same statement gives different values.
    Value(usize),
}

impl Parting {
    pub fn row(self) -> usize {
        let (Self::Path(row) | Self::Value(row)) = self;
        row
    }
}

pub struct Alignment {
    pub pairs: Vec<Pair>,
    /// None if the runs are alike throughout.
    pub parting: Option<Parting>,
    /// For each step of the first run that is shown: that, and its row.
    rows_of_first: Vec<(u32, u32)>,
}

impl Alignment {
    /// With different inputs the values differ from the start, so the runs part where their paths do.
    pub fn new(runs: [(&Recording, Option<&TestCase>); 2], has_same_input: bool) -> Self {
        let lines = common_lines(runs.map(|(recording, _)| recording.program().sources.code.as_str()));
        let [left, right] = [0, 1].map(|side| positions(runs[side].0, runs[side].1, &lines[side]));
        let (mut pairs, mut rows_of_first) =
            (Vec::with_capacity(left.len().max(right.len())), Vec::with_capacity(left.len()));
        let (mut i, mut j) = (0, 0);
        while i < left.len() || j < right.len() {
            let position = |side: &[(u64, u32)], at: usize| side.get(at).map_or(u64::MAX, |own| own.0);
            let order = position(&left, i).cmp(&position(&right, j));
            let mut pair = Pair([ALONE; 2]);
            if order != Ordering::Greater {
                rows_of_first.push((left[i].1, pairs.len() as u32));
                (pair.0[0], i) = (left[i].1, i + 1);
            }
            if order != Ordering::Less {
                (pair.0[1], j) = (right[j].1, j + 1);
            }
            pairs.push(pair);
        }
        let parting = parting(runs.map(|(recording, _)| recording), &pairs, has_same_input);
        Self { pairs, parting, rows_of_first }
    }

    /// The row of the first run's step, or of the last before it that has one.
    pub fn row_of(&self, step: usize) -> usize {
        let seen = self.rows_of_first.partition_point(|&(own, _)| own as usize <= step);
        self.rows_of_first[..seen].last().map_or(0, |&(_, row)| row as usize)
    }

    /// The first run's step in a row, or its last before that row.
    pub fn step_at(&self, row: usize) -> Option<usize> {
        let seen = self.rows_of_first.partition_point(|&(_, own)| own as usize <= row);
        self.rows_of_first.get(seen.saturating_sub(1)).map(|&(step, _)| step as usize)
    }
}

/// What a step did, in the words that are compared and shown.
pub fn effect(recording: &Recording, step: usize) -> String {
    if recording.steps()[step].kind == StepKind::Call {
        return String::new();
    }
    let printed = steps::printed(recording, step).map(|text| format!("   prints {text}"));
    (steps::summary(recording, step) + &printed.unwrap_or_default()).trim_start().to_owned()
}

fn parting([left, right]: [&Recording; 2], pairs: &[Pair], has_same_input: bool) -> Option<Parting> {
    let is_split = |pair: &Pair| match pair.steps() {
        [Some(a), Some(b)] => left.outcome(a) != right.outcome(b),
        _ => true,
    };
    let path = pairs.iter().position(is_split);
    if let Some(row) = path.filter(|_| !has_same_input) {
        return Some(Parting::Path(row));
    }
    let effects = [left, right].map(Recording::effect_fingerprints);
    let together =
        pairs[..path.unwrap_or(pairs.len())].iter().map(|pair| pair.0.map(|step| step as usize)).enumerate();
    let mut suspects =
        together.filter(|&(_, [a, b])| effects[0][a] != effects[1][b]).take(MOST_CONFIRMATIONS);
    // What a statement passes to a call is logged with the statement, and shown with the call.
    let words = |recording: &Recording, step: usize| match recording.steps()[step].kind {
        StepKind::Call => steps::summary(recording, step),
        _ if recording.completion(step) > step + 1 => String::new(),
        _ => effect(recording, step),
    };
    let differs = |row: usize| {
        pairs.get(row).is_some_and(
            |pair| matches!(pair.steps(), [Some(a), Some(b)] if words(left, a) != words(right, b)),
        )
    };
    let value = differs(0)
        .then_some(0)
        .or_else(|| suspects.find_map(|(row, _)| [row, row + 1].into_iter().find(|&row| differs(row))));
    value.filter(|&row| path.is_none_or(|path| row < path)).map(Parting::Value).or(path.map(Parting::Path))
}

/// For each line of each text, from 1, its number in a listing of both where changed lines stand side by side.
fn common_lines([old, new]: [&str; 2]) -> [Vec<u64>; 2] {
    let [old, new] = [old, new].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let (mut lines, mut next) = ([vec![0], vec![0]], 1);
    for op in TextDiff::from_slices(&old, &new).ops() {
        let lengths = [op.old_range().len() as u64, op.new_range().len() as u64];
        lines.iter_mut().zip(lengths).for_each(|(own, length)| own.extend(next..next + length));
        next += lengths[0].max(lengths[1]);
    }
    lines
}

/// Each step worth showing, after its position in the program. A smaller position is further back.
fn positions(recording: &Recording, test: Option<&TestCase>, lines: &[u64]) -> Vec<(u64, u32)> {
    const LEAVING: u64 = (1 << 47) - 1;
    let (program, focus) = (recording.program(), Focus::new(recording, test));
    let line_starts: Vec<u32> = [0]
        .into_iter()
        .chain(program.sources.code.match_indices('\n').map(|(at, _)| at as u32 + 1))
        .collect();
    let at_line = |line: usize| lines.get(line).copied().unwrap_or(0) << 24;
    // Of a site's first visit, and of coming back to it from inside its loop. Inner loops end first.
    let ranks = |(index, site): (usize, &Site)| {
        let on_same_line = program.sites[..index]
            .iter()
            .rev()
            .take_while(|other| other.span.line == site.span.line)
            .take(999)
            .count() as u64;
        let first = at_line(site.span.line as usize) + 2 * on_same_line;
        let last_line = site.loop_end.map(|end| line_starts.partition_point(|&start| start < end));
        [first, last_line.map_or(first, |line| at_line(line) + (1 << 23) - 2 * (first >> 24))]
    };
    let ranks: Vec<[u64; 2]> = program.sites.iter().enumerate().map(ranks).collect();
    // For each activation: what its depth adds to a position, or None if it is not shown.
    let (mut depths, mut bases) = (Vec::<u64>::new(), Vec::new());
    for own in recording.activations() {
        let is_shown = focus.includes(own.first as usize);
        let is_call = is_shown && recording.scope_of(own.frame).kind == ScopeKind::Function;
        depths.push(own.caller.map_or(0, |caller| depths[caller as usize]) + u64::from(is_call));
        bases.push(is_shown.then(|| (0xFFFE_u64.saturating_sub(depths[depths.len() - 1]) << 48, is_call)));
    }
    let mut latest: Vec<(Option<&Site>, u64)> = vec![(None, 0); recording.frame_count()];
    let mut positions = Vec::with_capacity(recording.steps().len());
    for (at, step) in recording.steps().iter().enumerate() {
        let Some((base, is_call)) = bases[recording.activation_index(at)] else { continue };
        let before = &mut latest[step.frame as usize];
        let rank = match step.kind {
            StepKind::Site { site: id, .. } if program.site(id).kind != SiteKind::Declaration => {
                let site = program.site(id);
                *before = (
                    Some(site),
                    ranks[id as usize][usize::from(before.0.is_some_and(|other| site.loops_over(other)))],
                );
                before.1
            }
            StepKind::Raise(_) => before.1 + 1,
            StepKind::Call | StepKind::Resume if is_call => {
                at_line(recording.scope_of(step.frame).span.line as usize).saturating_sub(1)
            }
            StepKind::Return | StepKind::Suspend | StepKind::Unwind(_) if is_call => LEAVING,
            _ => continue,
        };
        positions.push((base + rank, at as u32));
    }
    positions
}
