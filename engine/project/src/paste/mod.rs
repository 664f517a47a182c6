//! Code as people paste or open it.

mod file;

pub use file::{FileError, decode, most_bytes_for, plain_text_of, text_of};

use crate::fences::{self, Fence};
use crate::project::{File, Project};
use crate::prose::looks_like_code;
use crate::task::Task;
use crate::text::{plain_lines, shared_margin, with_margin};

/// Undoes what can mean only one thing: a byte-order mark, Windows and old Mac line ends, a
/// Markdown fence around the code, and indentation that all of it shares.
pub fn tidy(source: &str) -> String {
    let source = plain_lines(source);
    let source = unfenced(&source).unwrap_or(source);
    with_margin(&source, margin_of(&source), "")
}

/// A paste is tidied at once, maybe before the parser has arrived, so this goes by how the lines look.
/// Comments, and lines that go on from the one above, may start anywhere.
fn margin_of(source: &str) -> &str {
    let (mut open_quotes, mut goes_on) = (None, false);
    let counts = |line: &&str| {
        let text = line.trim();
        if open_quotes.is_none() && (text.is_empty() || text.starts_with('#')) {
            return false;
        }
        let counts = open_quotes.is_none() && !goes_on && !text.starts_with([')', ']', '}']);
        let toggles = |quotes: &&str| text.matches(quotes).count() % 2 == 1;
        open_quotes = match open_quotes {
            None => ["\"\"\"", "'''"].into_iter().find(toggles),
            open => open.filter(|quotes| !toggles(quotes)),
        };
        goes_on = text.ends_with([',', '(', '[', '{', '\\']);
        counts
    };
    shared_margin(source.lines().filter(counts))
}

/// The code inside the fences, if no code stands outside them to be lost.
fn unfenced(source: &str) -> Option<String> {
    let above = source.lines().take_while(|line| !fences::is_marker(line));
    // A fence below a line of code, or below a string's opening quotes, is not around the program.
    if above.into_iter().any(|line| looks_like_code(line) || line.contains("\"\"\"") || line.contains("'''"))
    {
        return None;
    }
    let below = source.lines().rev().take_while(|line| !fences::is_marker(line));
    let fenced: Vec<Fence> = fences::find(source).into_iter().filter(Fence::may_be_python).collect();
    let loses_code = fenced.last()?.is_closed && below.into_iter().any(looks_like_code);
    let code: Vec<String> = fenced.into_iter().map(|fence| fence.code).collect();
    Some(code.join("\n")).filter(|code| !loses_code && !code.trim().is_empty())
}

impl Task {
    /// The task as it is run.
    pub fn tidied(&self) -> Self {
        let mut task =
            Self { project: self.project.map_python(tidy), cpp: plain_lines(&self.cpp), ..self.clone() };
        task.project.stdin = plain_lines(&task.project.stdin);
        for case in &mut task.cases {
            (case.stdin, case.expected) = (plain_lines(&case.stdin), plain_lines(&case.expected));
        }
        task
    }

    /// Whether its code is that of `project`, as it stands or once tidied.
    pub fn has_code_of(&self, project: &Project) -> bool {
        let is_same = |file: File<'_>| {
            self.project.text(file.path).is_some_and(|own| *own == **file.text || *tidy(own) == **file.text)
        };
        project.repairable_files().all(is_same)
    }
}
