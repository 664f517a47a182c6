//! Tests that are kept from a model.

use blockwise_project::project::File;
use blockwise_project::task::Task;
use blockwise_project::text::{comments_above, leading_name};
use blockwise_recording::program::Span;

use super::{Suite, TestCase, TestKind};

/// The comment that hides a test from the model, on the line where the test starts.
pub const HIDDEN_MARK: &str = "# hidden";
/// How a comment starts that may follow the mark.
const LINTER_WORDS: [&str; 4] = ["noqa", "type:", "pylint:", "fmt:"];

impl Suite {
    /// A file's lines, numbered from 1, without the hidden tests that stand in it.
    pub fn visible_lines<'a>(&self, file: File<'a>) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
        let code: &str = file.text;
        let hidden = self.tests.iter().filter_map(|test| match test.kind {
            TestKind::Written(span) if test.hidden => Some(span),
            _ => None,
        });
        let hidden = hidden.chain(self.hidden_set_up.iter().copied()).filter(|span| span.file == file.id);
        let with_comments = |span: Span| {
            let lines = span.lines(code);
            lines.start - lines_of_comments(code, span) as u32..lines.end
        };
        let hidden: Vec<_> = hidden.map(with_comments).collect();
        (1..).zip(code.lines()).filter_map(move |(line, text)| {
            match hidden.iter().any(|lines| lines.contains(&line)) {
                // A hidden doctest may share its line with the docstring's closing quotes.
                true => ["\"\"\"", "'''"]
                    .into_iter()
                    .find(|quotes| text.matches(quotes).count() == 1 && text.trim_end().ends_with(quotes))
                    .map(|quotes| (line, quotes)),
                false => Some((line, text)),
            }
        })
    }

    /// As `visible_lines`, and without any of the code that only tests.
    pub fn program_lines<'a>(&self, file: File<'a>) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
        let spans = self.test_code.iter().filter(|span| span.file == file.id);
        let tests: Vec<_> = spans.map(|span| span.lines(file.text)).collect();
        self.visible_lines(file).filter(move |(line, _)| !tests.iter().any(|lines| lines.contains(line)))
    }
}

fn lines_of_comments(text: &str, statement: Span) -> usize {
    comments_above(text, statement.range().start).matches('\n').count()
}

pub fn is_marked_hidden(line: &str) -> bool {
    without_hidden_mark(line) != line.trim_end()
}

/// A slip in the mark's case or wording must not show the test to a model.
pub fn without_hidden_mark(line: &str) -> &str {
    let is_for_linter =
        |comment: &str| LINTER_WORDS.iter().any(|word| comment.trim_start().starts_with(word));
    let own =
        line.rsplit_once('#').filter(|(_, comment)| is_for_linter(comment)).map_or(line, |(own, _)| own);
    let is_mark = |comment: &str| {
        // With a quote after it, the `#` may stand in a string.
        let title = comment
            .split_once(':')
            .filter(|(_, why)| !why.contains(['"', '\'']))
            .map_or(comment, |split| split.0);
        let is_assertion = leading_name(line.trim_start()) == "assert" && !title.contains(['"', '\'']);
        title.split(|character| is_assertion && ",;()".contains(character)).any(|part| {
            ["hidden", "hidden test"]
                .iter()
                .any(|mark| part.trim().trim_end_matches('.').eq_ignore_ascii_case(mark))
        })
    };
    own.rsplit_once('#').filter(|(_, comment)| is_mark(comment)).map_or(line, |(code, _)| code).trim_end()
}

impl TestCase {
    /// The task with this test hidden, or shown again. The mark is in the task's own text, so it
    /// follows the test through edits and links.
    pub fn toggle_hidden(&self, task: &Task) -> Task {
        let mut task = task.clone();
        match self.kind {
            TestKind::Output(case) => task.cases[case].hidden = !self.hidden,
            TestKind::File(_) => {}
            TestKind::Written(span) => {
                let Some(file) = task.project.files().nth(span.file.into()) else { return task };
                let (path, text) = (file.path.to_owned(), file.text);
                let written = text.get(span.range()).unwrap_or_default().lines().count();
                let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
                let above = if self.hidden { lines_of_comments(text, span) } else { 0 };
                let mut test_lines =
                    lines.iter_mut().skip(span.line as usize - 1 - above).take(above + written.max(1));
                if self.hidden {
                    for line in test_lines.filter(|line| is_marked_hidden(line)) {
                        *line = without_hidden_mark(line).to_owned();
                    }
                } else if let Some(line) = test_lines.find(|line| can_take_comment(line)) {
                    *line = format!("{}  {HIDDEN_MARK}", line.trim_end());
                }
                task.project.write(&path, &lines.join("\n"));
            }
        }
        task
    }
}

/// Not if it goes on by a backslash, or opens a string that would swallow the comment.
fn can_take_comment(line: &str) -> bool {
    let quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
    let opens_string = quotes % 2 == 1 && line.trim_start().starts_with("assert");
    !line.trim_end().ends_with('\\') && !opens_string
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_is_known_as_people_write_it() {
        for mark in [
            "#hidden",
            "# Hidden.",
            "# hidden test",
            "# hidden: no items",
            "# hidden  # noqa: E501",
            "# one item, hidden",
            "# edge (hidden)",
        ] {
            assert_eq!(without_hidden_mark(&format!("assert f()  {mark}")), "assert f()", "{mark}");
        }
        for line in [
            "size = 5  # hidden layer",
            "sizes = 5, 3  # input, hidden",
            "assert f('# hidden: a')",
            "assert f('# hidden')  # noqa",
            "f()  # noqa",
        ] {
            assert!(!is_marked_hidden(line), "{line}");
        }
    }
}
