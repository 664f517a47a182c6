//! Changes that say what they replace: unified diffs, and search-and-replace blocks.

use blockwise_project::diff::{self, Mark};
use blockwise_project::fences::{self, Fence};
use similar::{Algorithm, DiffTag};

use super::lines::Line;

#[derive(Default)]
pub struct Hunk<'a> {
    /// The words that may name its file.
    pub title: &'a str,
    /// What follows `@@`, or else the words above it. They may name its function.
    pub heading: &'a str,
    /// Of its first line, from 1. Models miscount, so it only tells two like places apart.
    pub number: Option<usize>,
    pub lines: Vec<(Mark, &'a str)>,
}

impl<'a> Hunk<'a> {
    pub fn between(before: &[&'a str], after: &[&'a str]) -> Self {
        let mut lines = Vec::new();
        for (tag, old, new) in
            diff::operations(Algorithm::Myers, before, after).iter().map(similar::DiffOp::as_tag_tuple)
        {
            let mark = if tag == DiffTag::Equal { Mark::Kept } else { Mark::Removed };
            lines.extend(before[old].iter().map(|line| (mark, *line)));
            lines.extend(after[new].iter().filter(|_| mark != Mark::Kept).map(|line| (Mark::Added, *line)));
        }
        Self { lines, ..Self::default() }
    }

    /// Its first change and the rest, each with the lines between them.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let is_kept = |at: &usize| self.lines[*at].0 == Mark::Kept;
        let end = (0..self.lines.len()).skip_while(is_kept).find(is_kept)?;
        let next = (end..self.lines.len()).find(|at| !is_kept(at))?;
        let part = |lines: &[(Mark, &'a str)], number| Self { lines: lines.to_vec(), number, ..*self };
        Some([part(&self.lines[..next], self.number), part(&self.lines[end..], None)])
    }

    pub fn marked(&self, mark: Mark) -> impl Iterator<Item = &'a str> {
        self.lines.iter().filter(move |(own, _)| *own == mark).map(|(_, text)| *text)
    }
}

pub fn is_diff(fence: &Fence) -> bool {
    let is_change =
        |line: &str| line.strip_prefix(['+', '-']).is_some_and(|code| Line::new(code).looks_like_code());
    ["diff", "patch", "udiff"].contains(&&*fence.language)
        || (fence.may_be_python() && fence.code.lines().any(|line| line.starts_with("@@") || is_change(line)))
}

fn is_file_header(line: &str) -> bool {
    ["--- ", "+++ ", "*** ", "diff --git", "index "].iter().any(|start| line.starts_with(start))
}

/// A diff that stands in a reply with no fence around it.
pub fn unfenced_diff(reply: &str) -> Option<Fence> {
    let is_header = |line: &str| is_file_header(line) || line.starts_with("@@");
    let own = reply.lines().skip_while(|line| !is_header(line));
    let own =
        own.take_while(|line| is_header(line) || line.is_empty() || line.starts_with([' ', '+', '-', '\\']));
    let code = String::from_iter(own.flat_map(|line| [line, "\n"]));
    Some(Fence { code, is_closed: true, ..Fence::default() }).filter(is_diff)
}

pub fn of_diff(fence: &Fence) -> Vec<Hunk<'_>> {
    let mut all = vec![Hunk { title: &fence.heading[0], heading: &fence.heading[0], ..Hunk::default() }];
    for line in fence.code.lines() {
        let Some(last) = all.last_mut() else { break };
        let (title, heading, content) = (last.title, last.heading, line.trim());
        let names_file = is_file_header(line)
            || (content.ends_with(".py")
                && !line.starts_with(['+', '-'])
                && content.split_whitespace().count() <= 3);
        if names_file {
            all.push(Hunk {
                title: if content.contains(".py") { line } else { title },
                heading,
                ..Hunk::default()
            });
        } else if let Some(header) = line.strip_prefix("@@") {
            let number = header
                .trim_start()
                .strip_prefix('-')
                .and_then(|rest| rest.split([',', ' ']).next()?.parse().ok());
            let heading = if header.contains(char::is_alphabetic) { header } else { &fence.heading[0] };
            all.push(Hunk { title, heading, number, lines: Vec::new() });
        } else if ["...", "…"].iter().any(|dots| content.trim_start_matches(['#', ' ']).starts_with(dots)) {
            // The lines that were left out may follow a header which tells where the next are.
            let header = last.marked(Mark::Kept).filter(|line| Line::new(line).defined().is_some()).last();
            all.push(Hunk { title, heading: header.unwrap_or(heading), ..Hunk::default() });
        } else if !line.starts_with('\\') {
            last.lines.push(match line.split_at_checked(1) {
                Some(("+", added)) => (Mark::Added, added),
                Some(("-", removed)) => (Mark::Removed, removed),
                Some((" ", kept)) => (Mark::Kept, kept),
                _ => (Mark::Kept, line),
            });
        }
    }
    all.retain(|hunk| hunk.lines.iter().any(|(mark, _)| *mark != Mark::Kept));
    all
}

pub struct Replacements<'a> {
    pub hunks: Vec<Hunk<'a>>,
    /// The reply without them.
    pub rest: String,
    /// The reply ends inside one.
    pub is_open: bool,
}

/// The lines to look for and, once those are over, the lines to put there.
type Block<'a> = (Vec<&'a str>, Option<Vec<&'a str>>);

pub fn replacements<'a>(reply: &'a str) -> Replacements<'a> {
    let (mut hunks, mut rest, mut title, mut heading) = (Vec::new(), String::new(), "", "");
    let mut open: Option<Block<'a>> = None;
    let mut close = |block: Option<Block<'a>>, title: &'a str, heading: &'a str| {
        hunks
            .extend(block.and_then(|(before, after)| {
                Some(Hunk { title, heading, ..Hunk::between(&before, &after?) })
            }));
    };
    for line in reply.lines() {
        let (content, is_fence) = (line.trim(), fences::is_marker(line));
        let label = content.trim_matches(|sign: char| !sign.is_alphabetic());
        let opens = content.starts_with("<<<<") || label == "SEARCH" || content == "<search>";
        let ends = content.starts_with(">>>>") || label == "REPLACE" || content == "</replace>";
        match &mut open {
            _ if opens => close(open.replace(Default::default()), title, heading),
            Some((_, after @ None))
                if content.starts_with("====") || label == "REPLACE" || content == "<replace>" =>
            {
                *after = Some(Vec::new());
            }
            Some((_, Some(after)))
                if ends || (is_fence && after.iter().any(|line| !line.trim().is_empty())) =>
            {
                close(open.take(), title, heading);
            }
            Some(_) if is_fence || content == "</search>" => {}
            Some((_, Some(lines)) | (lines, None)) => lines.push(line),
            None if !is_fence => {
                rest.extend([line, "\n"]);
                heading = if content.is_empty() || content.ends_with(".py") { heading } else { line };
                title = if content.contains(".py") { line } else { title };
            }
            None => title = if content.contains(".py") { line } else { title },
        }
        rest.extend([line, "\n"].into_iter().filter(|_| is_fence));
    }
    let is_open = open.is_some();
    close(open, title, heading);
    Replacements { rest: if hunks.is_empty() { reply.to_owned() } else { rest }, hunks, is_open }
}
