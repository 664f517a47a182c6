//! A model's program in the user's layout. Models reformat, and drop comments; here every statement
//! that is the same but for that keeps the user's text, and every comment of the user's stays.

use blockwise_project::scan::{self, Region};
use blockwise_project::text::indentation;
use blockwise_project::tokens::{self, Kind};
use similar::{Algorithm, DiffTag};

const MOST_UNCLOSED: usize = 8;

struct Statement<'a> {
    /// The comments and blank lines before it.
    above: String,
    margin: &'a str,
    code: &'a str,
    /// With the spaces before it.
    comment: &'a str,
    depth: usize,
}

/// What two statements are compared by. All docstrings are alike.
fn key(statement: &Statement<'_>) -> Vec<String> {
    match tokens::of(statement.code)[..] {
        [only] if only.kind == Kind::String => Vec::new(),
        _ => tokens::words(statement.code),
    }
}

/// A bracket that is never closed ends with its line, and does not swallow the rest of the program.
fn lines_of(source: &str) -> Vec<&str> {
    let mut lines = scan::logical_lines(source);
    let is_unclosed = |last: &mut &str| {
        last.trim_end().contains('\n') && scan::logical_lines(&format!("{last}\n\n")).len() == 1
    };
    for _ in 0..MOST_UNCLOSED {
        let Some(last) = lines.pop_if(is_unclosed) else { break };
        let (first, rest) = last.split_at(last.find('\n').map_or(0, |at| at + 1));
        lines.push(first);
        lines.extend(scan::logical_lines(rest));
    }
    lines
}

/// The statements, and what follows the last.
fn statements(source: &str) -> (Vec<Statement<'_>>, String) {
    let (mut all, mut above, mut margins) = (Vec::new(), String::new(), vec![0]);
    for line in lines_of(source) {
        if !scan::is_statement(line) {
            above += line;
            continue;
        }
        let margin = indentation(line);
        margins.retain(|&width| width < margin.len());
        margins.push(margin.len());
        let text = line[margin.len()..].trim_end_matches('\n');
        let comment = scan::regions(text).pop().filter(|(region, _)| *region == Region::Comment);
        let (code, comment) =
            text.split_at(text[..comment.map_or(text.len(), |(_, own)| own.start)].trim_end().len());
        all.push(Statement {
            above: std::mem::take(&mut above),
            margin,
            code,
            comment,
            depth: margins.len() - 1,
        });
    }
    (all, above)
}

pub fn keep_layout(old_code: &str, new_code: &str) -> String {
    let ((old, trailing), (new, _)) = (statements(old_code), statements(new_code));
    let [old_keys, new_keys] = [&old, &new].map(|own| own.iter().map(key).collect::<Vec<_>>());
    let step = old.iter().find(|own| own.depth == 1).map_or("    ", |own| own.margin);
    let mut writer = Writer { text: String::new(), margins: vec![String::new()], step };
    for op in blockwise_project::diff::operations(Algorithm::Patience, &old_keys, &new_keys) {
        let (tag, olds, news) = op.as_tag_tuple();
        for offset in 0..olds.len().max(news.len()) {
            let (before, after) = (old[olds.clone()].get(offset), new[news.clone()].get(offset));
            let nearest = before.or(old.get(olds.end));
            match (before, after) {
                (Some(before), Some(after)) => {
                    writer.text += &before.above;
                    let code = if tag == DiffTag::Equal { before.code } else { after.code };
                    writer.rescue_comments(before.margin, before.code, code);
                    writer.statement(after.depth, nearest, code, before.comment);
                }
                (None, Some(after)) => {
                    writer.text += if after.depth == 0 && after.above.starts_with('\n') { "\n" } else { "" };
                    writer.statement(after.depth, nearest, after.code, after.comment);
                }
                (Some(before), None) => {
                    writer.text += if before.above.contains('#') { &before.above } else { "" };
                    writer.rescue_comments(before.margin, &format!("{}{}", before.code, before.comment), "");
                }
                (None, None) => {}
            }
        }
    }
    let text = writer.text + &trailing;
    if old_code.ends_with('\n') { text } else { text.strip_suffix('\n').unwrap_or(&text).to_owned() }
}

struct Writer<'a> {
    text: String,
    /// Of each block that is open.
    margins: Vec<String>,
    step: &'a str,
}

impl Writer<'_> {
    /// Gives a line of its own to each comment in `old` that `new` lacks.
    fn rescue_comments(&mut self, margin: &str, old: &str, new: &str) {
        let comments = scan::regions(old).into_iter().filter(|(region, _)| *region == Region::Comment);
        for comment in comments.map(|(_, range)| &old[range]).filter(|own| !new.contains(own)) {
            self.text += &format!("{margin}{comment}\n");
        }
    }

    /// A block that opens here is indented as the user's `nearest` statement is, where that can be.
    fn statement(&mut self, depth: usize, nearest: Option<&Statement<'_>>, code: &str, comment: &str) {
        self.margins.truncate(depth + 1);
        while self.margins.len() <= depth {
            let outer = &self.margins[self.margins.len() - 1];
            let fits = |own: &&Statement<'_>| {
                own.depth == depth && own.margin.len() > outer.len() && own.margin.starts_with(outer)
            };
            self.margins.push(
                nearest
                    .filter(fits)
                    .map_or_else(|| format!("{outer}{}", self.step), |own| own.margin.to_owned()),
            );
        }
        self.text += &format!("{}{code}{comment}\n", self.margins[depth]);
    }
}
