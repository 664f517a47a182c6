//! A run as LDB shows it: each executed block between the variables before and after.

use std::ops::Range;

use crate::log::FrameId;
use crate::program::{ScopeKind, SiteKind, Source, Span};
use crate::recording::{Recording, Row, RowKind, StepKind};
use crate::suite::{TestCase, TestKind};
use crate::text::{count, one_line};
use crate::transcript::ShownBlock;

const LONGEST_VALUE: usize = 100;

pub struct BlockTrace<'a> {
    recording: &'a Recording,
    /// The rows of each block: one, or a loop's last check and the row after it.
    blocks: Vec<Range<usize>>,
}

impl<'a> BlockTrace<'a> {
    /// The blocks of the user's code that the test itself set off, or with no test, all of them.
    pub fn new(recording: &'a Recording, test: Option<&TestCase>) -> Self {
        let mut trace = Self { recording, blocks: Vec::new() };
        if let Some(TestKind::Written(span)) = test.map(|test| test.kind) {
            trace.collect(test_start(recording, span), true);
        }
        if trace.blocks.is_empty() {
            trace.collect(0, false);
        }
        trace
    }

    fn collect(&mut self, first_step: usize, in_functions: bool) {
        let (recording, rows) = (self.recording, self.recording.rows());
        let is_shown = |row: &Row| {
            let RowKind::Block(block) = row.kind else { return false };
            let (program, block) = (recording.program(), recording.program().block(block));
            let scope = program.scope(block.scope);
            row.first_step as usize >= first_step
                && scope.span.source == Source::Code
                && (!in_functions || scope.kind == ScopeKind::Function)
                && block.sites.iter().any(|&site| program.site(site).kind != SiteKind::Declaration)
        };
        for index in (0..rows.len()).filter(|&index| is_shown(&rows[index])) {
            match self.blocks.last_mut() {
                Some(last)
                    if last.end == index
                        && ends_loop(recording, &rows[index - 1])
                        && frame_of(recording, &rows[index - 1]) == frame_of(recording, &rows[index]) =>
                {
                    last.end += 1;
                }
                _ => self.blocks.push(index..index + 1),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// At most `most` blocks, half from each end, renumbered from 0 and with the gap marked.
    pub fn sample(&self, most: usize) -> (String, Vec<ShownBlock>) {
        let skipped = self.blocks.len().saturating_sub(most);
        let kept: Vec<&Range<usize>> = self.blocks[..(most / 2).min(self.blocks.len())]
            .iter()
            .chain(self.blocks.iter().skip(most / 2 + skipped))
            .collect();
        let rows = self.recording.rows();
        let frame = |block: &Range<usize>| frame_of(self.recording, &rows[block.start]);
        let names_frames = kept.iter().any(|block| frame(block) != frame(kept[0]));
        let (mut text, mut shown) = (Vec::new(), Vec::new());
        for (number, block) in kept.into_iter().enumerate() {
            if skipped > 0 && number == most / 2 {
                text.push(format!("... {} left out ...", count(skipped, "block")));
            }
            let place = if names_frames {
                format!(" in {}", self.recording.scope_of(frame(block)).name)
            } else {
                String::new()
            };
            text.push(format!("[BLOCK-{number}]{place}\n{}", self.render(&rows[block.clone()])));
            let last = &rows[block.end - 1];
            let spans = self.spans(std::slice::from_ref(last));
            let code: Vec<String> =
                spans.iter().map(|span| one_line(self.recording.program().text(*span))).collect();
            shown.push(ShownBlock {
                step: last.first_step as usize,
                line: spans[0].line,
                code: code.join("\n"),
                verdict: None,
            });
        }
        (text.join("\n"), shown)
    }

    fn spans(&self, rows: &[Row]) -> Vec<Span> {
        let steps = rows.iter().flat_map(|row| self.recording.row_steps(row));
        let spans = steps.filter_map(|step| match self.recording.steps()[step].kind {
            StepKind::Site { site, .. } => Some(self.recording.program().site(site).span),
            _ => None,
        });
        spans.collect()
    }

    fn render(&self, rows: &[Row]) -> String {
        let (recording, program) = (self.recording, self.recording.program());
        let (first, last) = (&rows[0], &rows[rows.len() - 1]);
        let state = |time: usize| -> Vec<String> {
            let variables = recording
                .variables(frame_of(recording, first), time)
                .filter(|(_, value)| !recording.is_definition(*value, time));
            variables
                .map(|(name, value)| format!("{name}={}", recording.repr(value, time, LONGEST_VALUE)))
                .collect()
        };
        let end = recording.row_times(last).end;
        let mut after = state(end);
        let last_step = last.last_step as usize;
        let result = || recording.repr(recording.result(last_step), end, LONGEST_VALUE);
        after.extend(match recording.steps()[last_step].kind {
            StepKind::Return if recording.scope_of(frame_of(recording, last)).kind == ScopeKind::Function => {
                Some(format!("_ret={}", result()))
            }
            StepKind::Suspend => Some(format!("_yield={}", result())),
            StepKind::Raise(error) | StepKind::Unwind(error) => {
                Some(format!("_exception={}", one_line(recording.text(error))))
            }
            _ => None,
        });
        let spans = self.spans(rows);
        let comment = |span: Span, state: Vec<String>| {
            format!("{}# {}", program.indentation(span), state.join("\t")).trim_end().to_owned()
        };
        let code = spans.iter().map(|&span| format!("{}{}", program.indentation(span), program.text(span)));
        let lines = [comment(spans[0], state(first.first_step as usize))].into_iter().chain(code);
        lines.chain([comment(spans[spans.len() - 1], after)]).collect::<Vec<_>>().join("\n")
    }
}

fn frame_of(recording: &Recording, row: &Row) -> FrameId {
    recording.steps()[row.first_step as usize].frame
}

fn ends_loop(recording: &Recording, row: &Row) -> bool {
    matches!(recording.steps()[row.last_step as usize].kind, StepKind::Site { site, outcome: Some(false) }
        if matches!(recording.program().site(site).kind, SiteKind::For | SiteKind::While))
}

/// Set-up, and the earlier tests that it may replay, come before this step. Those may be hidden ones.
fn test_start(recording: &Recording, test: Span) -> usize {
    let span_at = |step: usize| match recording.steps()[step].kind {
        StepKind::Site { site, .. } => Some(recording.program().site(site).span),
        _ => None,
    };
    let mut steps = 0..recording.steps().len();
    let example = recording
        .program()
        .sites
        .iter()
        .filter(|site| site.span.source == Source::Doctest)
        .map(|site| site.span)
        .max_by_key(|span| span.start);
    let is_test = |span: Span| {
        example.map_or(span.source == test.source && test.range().contains(&span.range().start), |example| {
            span == example
        })
    };
    steps.find(|&step| span_at(step).is_some_and(is_test)).unwrap_or(recording.steps().len())
}
