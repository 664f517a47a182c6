//! Code as people paste or open it.

mod file;
mod slips;

pub use file::{FileError, decode};
pub use slips::{Slip, slips};

use crate::reply::fences::{self, Fence};
use crate::scan;
use crate::task::Task;

/// Undoes what can mean only one thing: a byte-order mark, Windows and old Mac line ends, a
/// Markdown fence around the code, and indentation that all of it shares.
pub fn tidy(source: &str) -> String {
    let source = plain_lines(source);
    let is_fence = |line: &&str| line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
    // One inside a string is the program's own.
    let is_fenced = scan::logical_lines(&source).iter().any(is_fence) || !source.contains("\"\"\"") && !source.contains("'''") && source.lines().any(|line| is_fence(&line));
    let fenced: Vec<String> = fences::find(&source).into_iter().filter(Fence::may_be_python).map(|fence| fence.code).collect();
    scan::dedent(&if is_fenced && !fenced.is_empty() { fenced.join("\n") } else { source })
}

pub fn plain_lines(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

impl Task {
    /// The task as it is run.
    pub fn tidied(&self) -> Self {
        let mut task = Self { code: tidy(&self.code), tests: tidy(&self.tests), stdin: plain_lines(&self.stdin), ..self.clone() };
        for case in &mut task.cases {
            (case.stdin, case.expected) = (plain_lines(&case.stdin), plain_lines(&case.expected));
        }
        task
    }
}
