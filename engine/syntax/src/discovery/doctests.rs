//! Where the examples that doctest has read from a docstring stand in their file.

use blockwise_project::project::File;
use blockwise_project::text::one_line;
use blockwise_recording::program::{SourceFile, Span};
use blockwise_running::suite::{Session, TestCase, TestId, TestKind, is_marked_hidden, without_hidden_mark};

const PROMPT: &str = ">>>";

/// As doctest gives it.
pub struct Example {
    pub source: String,
    pub expected: String,
    /// From 1. Escapes in the docstring may put it off.
    pub line: u32,
}

/// Where a line's prompt starts, if it opens with one.
pub fn prompt_in(line: &str) -> Option<usize> {
    line.find(PROMPT).filter(|&at| line[..at].trim_matches([' ', '\t', '"', '\'', 'r']).is_empty())
}

impl Example {
    fn prompted(&self) -> String {
        format!("{PROMPT} {}\n", self.source.trim_end().replace('\n', "\n... "))
    }
}

/// The prompts of a file.
pub struct Prompts<'a> {
    file: File<'a>,
    /// Each one's line, its offset, and what follows it.
    found: Vec<(u32, usize, &'a str)>,
}

impl<'a> Prompts<'a> {
    pub fn of(file: File<'a>) -> Self {
        let (mut found, mut start) = (Vec::new(), 0);
        for (number, line) in (1..).zip(file.text.split_inclusive('\n')) {
            found.extend(prompt_in(line).map(|at| (number, start + at, line[at + PROMPT.len()..].trim())));
            start += line.len();
        }
        Self { file, found }
    }

    /// The test that `examples` end with. Those before it that show no result are its set-up.
    pub fn case(&self, id: TestId, examples: &[Example], is_in_main: bool) -> Option<TestCase> {
        let (example, earlier) = examples.split_last()?;
        let (span, prompted) = (self.span_of(example)?, example.prompted());
        let set_up = earlier.iter().filter(|other| other.expected.is_empty());
        let set_up = set_up.filter(|other| !other.source.lines().any(is_marked_hidden));
        let name = one_line(without_hidden_mark(&prompted));
        Some(TestCase {
            id,
            session: Some(Session::Files),
            name: if is_in_main { name } else { format!("{}: {name}", self.file.path) },
            kind: TestKind::Written(span),
            text: set_up.map(Example::prompted).collect::<String>() + &prompted + example.expected.trim_end(),
            hidden: example.source.lines().chain(self.file.text[span.range()].lines()).any(is_marked_hidden),
        })
    }

    fn span_of(&self, example: &Example) -> Option<Span> {
        // An escape reads otherwise in the file.
        let opening = example.source.split(['\n', '\\', '\t']).next().unwrap_or_default().trim();
        let differs = |text: &str| {
            !text.starts_with(opening) && !opening.starts_with(text.split('\\').next().unwrap_or(text))
        };
        let &(line, start, _) =
            self.found.iter().min_by_key(|(line, _, text)| (differs(text), line.abs_diff(example.line)))?;
        let (rest, lines) =
            (&self.file.text[start..], example.source.lines().count() + example.expected.lines().count());
        let length: usize = rest.split_inclusive('\n').take(lines).map(str::len).sum();
        let length = rest[..length].trim_end().trim_end_matches("\"\"\"").trim_end_matches("'''").len();
        let source = SourceFile::from(self.file).source;
        Some(Span { file: self.file.id, source, start: start as u32, end: (start + length) as u32, line })
    }
}
