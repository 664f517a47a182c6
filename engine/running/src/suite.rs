//! The tests found in a task, and what running one of them showed.

use blockwise_project::project::File;
use blockwise_project::task::Task;
use blockwise_project::text::clip_middle;
use blockwise_recording::ending::{Ending, PythonError};
use blockwise_recording::program::Span;
use blockwise_recording::{Mismatch, Recording};
use serde::{Deserialize, Serialize};

/// The comment that hides a test from the model, on the line where the test starts.
pub const HIDDEN_MARK: &str = "# hidden";

const LONGEST_VALUE: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    pub tests: Vec<TestCase>,
    /// The top-level statements of the entry point that are tests and not program.
    pub test_code: Vec<Span>,
    /// A hash of the code's syntax trees without their docstrings, if the entry point parses.
    pub syntax_tree: Option<u64>,
}

impl Suite {
    /// A file's lines, numbered from 1, without the hidden tests that stand in it.
    pub fn visible_lines<'a>(&self, file: File<'a>) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
        let code: &str = file.text;
        let hidden = self.tests.iter().filter_map(|test| match test.kind {
            TestKind::Written(span) if test.hidden && span.file == file.id => Some(span.lines(code)),
            _ => None,
        });
        let hidden: Vec<_> = hidden.collect();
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestCase {
    pub name: String,
    pub kind: TestKind,
    /// The test with its set-up lines, as a model is shown it.
    pub text: String,
    pub hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestKind {
    /// An assertion, test function or doctest example, written here.
    Written(Span),
    /// This one of the task's input and output pairs.
    Output(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TestResult {
    Passed,
    Skipped(String),
    /// It ran to a wrong answer.
    Wrong(Mismatch),
    Raised(PythonError),
    /// It needs something that the playground lacks, so it says nothing about the program.
    Unavailable(PythonError),
    /// It was stopped before it could pass or fail, for this reason.
    Unfinished(String),
}

impl TestResult {
    /// Judges one test's run or, with no test, the run of the program as a script.
    pub fn judge(task: &Task, test: Option<&TestCase>, recording: &Recording) -> Self {
        let wrong_output = |subject: &str, actual: &str, expected: &str| {
            let [actual, expected] = [actual, expected].map(|text| match text.trim_end() {
                "" => "nothing".to_owned(),
                text => clip_middle(text, LONGEST_VALUE),
            });
            Self::Wrong(Mismatch { subject: subject.to_owned(), actual, expected })
        };
        match recording.ending() {
            Ending::Finished => match test.map(|test| test.kind) {
                Some(TestKind::Output(case))
                    if !same_output(&recording.stdout(), &task.cases[case].expected) =>
                {
                    wrong_output("the program", &recording.stdout(), &task.cases[case].expected)
                }
                _ => Self::Passed,
            },
            Ending::Skipped(reason) => Self::Skipped(reason.clone()),
            Ending::WrongOutput { actual, expected } => {
                let example = test.and_then(|test| test.name.split_once(">>> "));
                wrong_output(example.map_or("", |(_, example)| example), actual, expected)
            }
            Ending::Raised(error) if error.unavailable.is_some() => Self::Unavailable(error.clone()),
            Ending::Raised(error) => {
                recording.mismatch(LONGEST_VALUE).map_or_else(|| Self::Raised(error.clone()), Self::Wrong)
            }
            Ending::Limit(limit) => Self::Unfinished(limit.message()),
            Ending::NeedsInput => Self::Unfinished("Waiting for input.".to_owned()),
            Ending::Stopped => Self::Unfinished("Stopped by you.".to_owned()),
            Ending::Crashed(reason) => Self::Unfinished(format!("The Python interpreter crashed: {reason}")),
        }
    }

    pub fn is_ok(&self) -> bool {
        matches!(self, Self::Passed | Self::Skipped(_))
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Passed => "Passed".to_owned(),
            Self::Skipped(reason) if reason.is_empty() => "Skipped".to_owned(),
            Self::Skipped(reason) => format!("Skipped: {reason}"),
            Self::Wrong(Mismatch { subject, actual, expected }) => {
                format!("{subject} gave {actual}, expected {expected}")
            }
            Self::Raised(error) => clip_middle(&error.summary(), 2 * LONGEST_VALUE),
            Self::Unavailable(error) => {
                let what = error.unavailable.as_deref().unwrap_or_default();
                format!(
                    "{what} is not available in this playground. That is a limit of Blockwise, not a mistake in the program."
                )
            }
            Self::Unfinished(reason) => reason.clone(),
        }
    }
}

/// As course graders compare: spaces at a line's end and blank lines at the very end do not count.
fn same_output(actual: &str, expected: &str) -> bool {
    actual.trim_end().lines().map(str::trim_end).eq(expected.trim_end().lines().map(str::trim_end))
}

pub fn is_marked_hidden(line: &str) -> bool {
    line.trim_end().ends_with(HIDDEN_MARK)
}

impl TestCase {
    /// The task with this test hidden, or shown again. The mark is in the task's own text, so it
    /// follows the test through edits and links.
    pub fn toggle_hidden(&self, task: &Task) -> Task {
        let mut task = task.clone();
        match self.kind {
            TestKind::Output(case) => task.cases[case].hidden = !self.hidden,
            TestKind::Written(span) => {
                let Some(file) = task.project.files().nth(span.file.into()) else { return task };
                let (path, text) = (file.path.to_owned(), file.text);
                let written = text.get(span.range()).unwrap_or_default().lines().count();
                let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
                let mut test_lines = lines.iter_mut().skip(span.line as usize - 1).take(written.max(1));
                if self.hidden {
                    for line in test_lines.filter(|line| is_marked_hidden(line)) {
                        *line = line.trim_end().trim_end_matches(HIDDEN_MARK).trim_end().to_owned();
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
