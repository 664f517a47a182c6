//! What is marked by a file's lines: breakpoints, and suspects.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_analysis::moves::Move;
use blockwise_project::diff;
use blockwise_project::project::Project;
use blockwise_recording::program::{Line, Program, Span};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breakpoints(BTreeSet<Line>);

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn lines_in(&self, path: &str) -> Vec<u32> {
        self.0.iter().filter(|line| *line.path == *path).map(|line| line.number).collect()
    }

    pub fn toggle(&mut self, line: Line) {
        if !self.0.remove(&line) {
            self.0.insert(line);
        }
    }

    /// Each stays with its line, and goes if the line does.
    pub fn follow_edit(&mut self, old: &Project, new: &Project) {
        let follow = |line: Line| match (old.text(&line.path)?, new.text(&line.path)?) {
            (before, after) if before == after => Some(line),
            (before, after) => Some(Line { number: diff::follow_line(before, after, line.number)?, ..line }),
        };
        self.0 = std::mem::take(&mut self.0).into_iter().filter_map(follow).collect();
    }

    pub fn follow_renaming(&mut self, old: &str, new: &str) {
        let follow = |line: Line| if *line.path == *old { Line::new(new, line.number) } else { line };
        self.0 = std::mem::take(&mut self.0).into_iter().map(follow).collect();
    }

    pub fn to_move(&self) -> Move {
        Move::Lines(self.0.clone())
    }
}

/// The Ochiai score of each suspect line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suspects(pub(crate) BTreeMap<Line, f64>);

impl Suspects {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn lines_in(&self, path: &str) -> Vec<(u32, f64)> {
        self.0
            .iter()
            .filter(|(line, _)| *line.path == *path)
            .map(|(line, &score)| (line.number, score))
            .collect()
    }

    pub fn score(&self, program: &Program, span: Span) -> Option<f64> {
        self.0.get(&program.line(span)).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_breakpoint_belongs_to_one_file_and_follows_its_line() {
        let mut breakpoints = Breakpoints::default();
        for (path, line) in [("main.py", 1), ("main.py", 2), ("a.py", 1), ("b.py", 1), ("main.py", 1)] {
            breakpoints.toggle(Line::new(path, line));
        }
        let old = Project::new("main.py", "x = 1\ny = 2\n").with_file("a.py", "a = 1\n");
        breakpoints.follow_edit(&old.with_file("b.py", "b = 1\n"), &old.with_file("a.py", "z = 0\na = 1\n"));
        breakpoints.follow_renaming("a.py", "c.py");
        let lines = ["main.py", "a.py", "b.py", "c.py"].map(|path| breakpoints.lines_in(path));
        assert_eq!(lines, [vec![2], vec![], vec![], vec![2]]);
    }
}
