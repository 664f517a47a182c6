//! A repair as the lines that it changes.

use similar::{ChangeTag, TextDiff};

const CONTEXT_LINES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub mark: Mark,
    /// From 1: in the new text, or in the old one for a removed line.
    pub number: usize,
    pub text: String,
}

/// As `patch` reads it. Empty if nothing differs.
pub fn unified(old: &str, new: &str, name: &str) -> String {
    TextDiff::from_lines(old, new).unified_diff().header(name, name).to_string()
}

/// The changed stretches, each with a little context. Empty if only the last line end differs.
pub fn hunks(old: &str, new: &str) -> Vec<Vec<Line>> {
    let [old, new] = [old, new]
        .map(|text| if text.trim().is_empty() { String::new() } else { format!("{}\n", text.trim_end()) });
    let diff = TextDiff::from_lines(&old, &new);
    let line = |change: similar::Change<&str>| Line {
        mark: match change.tag() {
            ChangeTag::Equal => Mark::Kept,
            ChangeTag::Delete => Mark::Removed,
            ChangeTag::Insert => Mark::Added,
        },
        number: change.new_index().or(change.old_index()).unwrap_or_default() + 1,
        text: change.value().trim_end_matches('\n').to_owned(),
    };
    let groups = diff.grouped_ops(CONTEXT_LINES);
    groups.iter().map(|group| group.iter().flat_map(|op| diff.iter_changes(op)).map(line).collect()).collect()
}

/// Where a line of `old`, from 1, is in `new`. None if it was taken out.
pub fn follow_line(old: &str, new: &str, line: u32) -> Option<u32> {
    let at = (line as usize).checked_sub(1)?;
    let diff = TextDiff::from_lines(old, new);
    let op = diff.ops().iter().find(|op| op.old_range().contains(&at))?;
    op.new_range().nth(at - op.old_range().start).map(|at| at as u32 + 1)
}
