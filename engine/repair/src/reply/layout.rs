//! A model's program in the user's layout. Models reformat, and drop comments; here every statement
//! that is the same but for that keeps the user's text, and every comment of the user's stays.

use blockwise_project::prose::spelling;
use blockwise_project::text::indentation;
use blockwise_running::parser::{LogicalLine, Parser, TokenKind};
use blockwise_running::runner::EngineError;
use similar::{Algorithm, DiffTag};

struct Statement<'a> {
    /// The comments and blank lines before it.
    above: &'a str,
    margin: &'a str,
    code: &'a str,
    /// What two statements are compared by. All docstrings are alike.
    spellings: Vec<String>,
    /// Those between its lines.
    inner_comments: Vec<&'a str>,
    /// What follows the code on its last line: any comment, with the spaces before it.
    comment: &'a str,
    depth: usize,
}

/// The statements, and what follows the last.
fn statements(source: &str, lines: Vec<LogicalLine>) -> (Vec<Statement<'_>>, &str) {
    let (mut all, mut done, mut margins) = (Vec::new(), 0, vec![0]);
    for LogicalLine { range, tokens, comments } in lines {
        let Some(end) = tokens.last().map(|last| last.range().end) else { continue };
        let margin = indentation(&source[range.clone()]);
        margins.retain(|&width| width < margin.len());
        margins.push(margin.len());
        let is_docstring = matches!(&tokens[..], [only] if only.kind == TokenKind::String);
        let inner_comments = comments.into_iter().filter(|comment| comment.start < end);
        all.push(Statement {
            above: &source[done..range.start],
            margin,
            code: &source[range.start + margin.len()..end],
            spellings: tokens.iter().filter(|_| !is_docstring).map(|token| spelling(&token.text)).collect(),
            inner_comments: inner_comments.map(|comment| &source[comment]).collect(),
            comment: source[end..range.end].trim_end_matches('\n'),
            depth: margins.len() - 1,
        });
        done = range.end;
    }
    (all, &source[done..])
}

pub async fn keep_layout(
    parser: &impl Parser,
    old_code: &str,
    new_code: &str,
) -> Result<String, EngineError> {
    let (old, trailing) = statements(old_code, parser.parse(old_code).await?);
    let (new, _) = statements(new_code, parser.parse(new_code).await?);
    let [old_spellings, new_spellings] =
        [&old, &new].map(|all| Vec::from_iter(all.iter().map(|statement| &statement.spellings)));
    let step = old.iter().find(|statement| statement.depth == 1).map_or("    ", |statement| statement.margin);
    let mut writer = Writer { text: String::new(), margins: vec![String::new()], step };
    for op in blockwise_project::diff::operations(Algorithm::Patience, &old_spellings, &new_spellings) {
        let (tag, olds, news) = op.as_tag_tuple();
        for offset in 0..olds.len().max(news.len()) {
            let (before, after) = (old[olds.clone()].get(offset), new[news.clone()].get(offset));
            let nearest = before.or(old.get(olds.end));
            match (before, after) {
                (Some(before), Some(after)) => {
                    writer.text += before.above;
                    let code = if tag == DiffTag::Equal { before.code } else { after.code };
                    writer.rescue(
                        before.margin,
                        before.inner_comments.iter().filter(|comment| !code.contains(**comment)),
                    );
                    writer.statement(after.depth, nearest, code, before.comment);
                }
                (None, Some(after)) => {
                    writer.text += if after.depth == 0 && after.above.starts_with('\n') { "\n" } else { "" };
                    writer.statement(after.depth, nearest, after.code, after.comment);
                }
                (Some(before), None) => {
                    writer.text += if before.above.contains('#') { before.above } else { "" };
                    let last = before.comment.trim_start();
                    writer.rescue(
                        before.margin,
                        before.inner_comments.iter().chain((!last.is_empty()).then_some(&last)),
                    );
                }
                (None, None) => {}
            }
        }
    }
    let text = writer.text + trailing;
    Ok(if old_code.ends_with('\n') { text } else { text.strip_suffix('\n').unwrap_or(&text).to_owned() })
}

struct Writer<'a> {
    text: String,
    /// Of each block that is open.
    margins: Vec<String>,
    step: &'a str,
}

impl Writer<'_> {
    /// Gives each comment a line of its own.
    fn rescue<'a>(&mut self, margin: &str, comments: impl Iterator<Item = &'a &'a str>) {
        for comment in comments {
            self.text += &format!("{margin}{comment}\n");
        }
    }

    /// A block that opens here is indented as the user's `nearest` statement is, where that can be.
    fn statement(&mut self, depth: usize, nearest: Option<&Statement<'_>>, code: &str, comment: &str) {
        self.margins.truncate(depth + 1);
        while self.margins.len() <= depth {
            let outer = &self.margins[self.margins.len() - 1];
            let fits = |statement: &&Statement<'_>| {
                statement.depth == depth
                    && statement.margin.len() > outer.len()
                    && statement.margin.starts_with(outer)
            };
            self.margins.push(
                nearest
                    .filter(fits)
                    .map_or_else(|| format!("{outer}{}", self.step), |statement| statement.margin.to_owned()),
            );
        }
        self.text += &format!("{}{code}{comment}\n", self.margins[depth]);
    }
}
