//! A source as a list of its outermost statements, each with the comments and blank lines above it.

use std::ops::Range;
use std::rc::Rc;

use blockwise_project::text::{indentation, with_margin};
use blockwise_running::parser::{Facts, Parser, Statement, StatementKind as Kind};
use blockwise_running::runner::EngineError;

#[derive(Clone, Debug)]
pub struct Chunk {
    pub above: String,
    /// Ends with a line end.
    pub text: String,
    pub kind: Kind,
    /// Where `text` stood in its source. None once it has been moved into another.
    pub range: Option<Range<usize>>,
    /// As it was parsed, so not of any body that it has been given since.
    pub facts: Rc<Facts>,
    header_length: usize,
    body: Vec<Chunk>,
}

#[derive(Clone, Debug)]
pub struct Chunks {
    pub all: Vec<Chunk>,
    /// The comments after the last.
    pub trailing: String,
}

impl Chunks {
    pub async fn parse(parser: &impl Parser, source: &str) -> Result<Self, EngineError> {
        Ok(Self::new(source, parser.parse(source).await?))
    }

    pub fn new(source: &str, statements: Vec<Statement>) -> Self {
        let trailing = ended(&source[statements.last().map_or(0, |last| last.range.end)..]);
        Self { all: chunks_from(source, 0, statements), trailing }
    }

    pub fn text(&self) -> String {
        join(&self.all) + &self.trailing
    }
}

fn chunks_from(source: &str, mut done: usize, statements: Vec<Statement>) -> Vec<Chunk> {
    let chunk = |Statement { range, kind, header_end, body, facts }| {
        let above = source[std::mem::replace(&mut done, range.end)..range.start].to_owned();
        let text = ended(&source[range.clone()]);
        let header_length = if body.is_empty() { text.len() } else { header_end - range.start };
        let body = chunks_from(source, header_end, body);
        Chunk { above, text, kind, range: Some(range), facts: Rc::new(facts), header_length, body }
    };
    statements.into_iter().map(chunk).collect()
}

fn ended(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") }
}

pub fn join<'a>(chunks: impl IntoIterator<Item = &'a Chunk>) -> String {
    chunks.into_iter().flat_map(|chunk| [chunk.above.as_str(), &chunk.text]).collect()
}

impl Chunk {
    pub fn import(line: String) -> Self {
        let (header_length, facts, body) = (line.len(), Rc::default(), Vec::new());
        Self { above: String::new(), text: line, kind: Kind::Import, range: None, facts, header_length, body }
    }

    pub fn defined_name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Function(name) | Kind::Class(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_definition(&self) -> bool {
        self.defined_name().is_some()
    }

    /// A definition or an assignment, which a later one of the same name replaces.
    pub fn is_named(&self) -> bool {
        self.is_definition() || matches!(self.kind, Kind::Assignment(_))
    }

    pub fn is_docstring(&self) -> bool {
        self.kind == Kind::Docstring
    }

    /// A call, an assertion or a `__main__` guard: it uses the program, and is no part of it.
    pub fn is_use(&self) -> bool {
        matches!(self.kind, Kind::Call(_) | Kind::Assertion | Kind::MainGuard)
    }

    /// Whether it does something, as against binding a name.
    pub fn acts(&self) -> bool {
        self.is_use() || self.kind == Kind::Other
    }

    pub fn held(&self, offset: usize) -> bool {
        self.range.as_ref().is_some_and(|range| range.contains(&offset))
    }

    pub fn reads(&self, name: &str) -> bool {
        self.facts.reads.iter().any(|read| read == name)
    }

    /// The statements below a definition's header.
    pub fn body(&self) -> &[Chunk] {
        &self.body
    }

    /// With its decorators. For anything but a definition, all of its text.
    pub fn header(&self) -> &str {
        &self.text[..self.header_length]
    }

    pub fn margin(&self) -> &str {
        indentation(&self.text)
    }

    pub fn with_body(&self, body: Vec<Chunk>) -> Self {
        self.rebuilt(self.header().to_owned(), body)
    }

    /// The same statement at another indentation.
    pub fn with_margin(&self, margin: &str) -> Self {
        if self.margin() == margin { self.clone() } else { self.shifted(self.margin(), margin) }
    }

    fn shifted(&self, from: &str, to: &str) -> Self {
        let inner =
            |chunk: &Self| Self { above: with_margin(&chunk.above, from, to), ..chunk.shifted(from, to) };
        self.rebuilt(with_margin(self.header(), from, to), self.body.iter().map(inner).collect())
    }

    fn rebuilt(&self, header: String, body: Vec<Chunk>) -> Self {
        Self {
            above: self.above.clone(),
            header_length: header.len(),
            text: header + &join(&body),
            kind: self.kind.clone(),
            range: self.range.clone(),
            facts: Rc::clone(&self.facts),
            body,
        }
    }
}
