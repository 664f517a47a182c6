//! Which of a task's texts a [`Source`] is, and what is marked by its lines. No other part of the page
//! tells the program from its tests.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_analysis::moves::Move;
use blockwise_project::diff;
use blockwise_project::task::Task;
use blockwise_recording::program::{Source, Span};

pub const PROGRAM: Source = Source::Code;
pub const TESTS: Source = Source::Tests;

pub fn is_program(source: Source) -> bool {
    source == PROGRAM
}

pub fn text(task: &Task, source: Source) -> &str {
    if source == TESTS { &task.tests } else { &task.code }
}

pub fn text_mut(task: &mut Task, source: Source) -> &mut String {
    if source == TESTS { &mut task.tests } else { &mut task.code }
}

/// Only the program's lines take one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breakpoints(BTreeSet<u32>);

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn lines_in(&self, source: Source) -> Vec<u32> {
        self.0.iter().copied().filter(|_| is_program(source)).collect()
    }

    pub fn toggle(&mut self, source: Source, line: u32) {
        if is_program(source) && !self.0.remove(&line) {
            self.0.insert(line);
        }
    }

    /// Each stays with its line, and goes if the line does.
    pub fn follow_edit(&mut self, old: &Task, new: &Task) {
        if old.code != new.code {
            self.0 =
                self.0.iter().filter_map(|&line| diff::follow_line(&old.code, &new.code, line)).collect();
        }
    }

    pub fn to_move(&self) -> Move {
        Move::Lines(self.0.clone())
    }
}

/// The Ochiai score of each suspect line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suspects(pub(crate) BTreeMap<u32, f64>);

impl Suspects {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn lines_in(&self, source: Source) -> Vec<(u32, f64)> {
        self.0.iter().map(|(&line, &score)| (line, score)).filter(|_| is_program(source)).collect()
    }

    pub fn score(&self, span: Span) -> Option<f64> {
        self.0.get(&span.line).copied().filter(|_| is_program(span.source))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_breakpoint_toggles_in_the_program_only() {
        let mut breakpoints = Breakpoints::default();
        for (source, line) in [(PROGRAM, 1), (PROGRAM, 2), (TESTS, 3), (TESTS, 2), (PROGRAM, 1)] {
            breakpoints.toggle(source, line);
        }
        assert_eq!(breakpoints.lines_in(PROGRAM), [2]);
        assert!(breakpoints.lines_in(TESTS).is_empty());
    }
}
