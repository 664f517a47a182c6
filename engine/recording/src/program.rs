//! The static side of a recording: sources, scopes, and each scope's control-flow graph.

use std::ops::Range;
use std::sync::Arc;

pub use blockwise_project::project::FileId;
use blockwise_project::project::{File, FileKind};
use serde::{Deserialize, Serialize};

pub type SiteId = u32;
pub type BlockId = u32;
pub type ScopeId = u32;

/// The file of a doctest's examples, which is none of the project's.
pub const DOCTEST_FILE: FileId = FileId::MAX;
/// Nor is the file whose one statement stands for the tests that ran before a recorded one.
pub const EARLIER_TESTS_FILE: FileId = FileId::MAX - 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The entry point, and then the other files as the run came to them.
    pub files: Vec<SourceFile>,
    pub scopes: Vec<Scope>,
    pub blocks: Vec<Block>,
    pub sites: Vec<Site>,
}

/// What a file is to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    Code,
    Tests,
    /// The examples of one docstring, without their prompts.
    Doctest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub id: FileId,
    pub source: Source,
    pub path: Arc<str>,
    pub text: Arc<str>,
}

impl From<File<'_>> for SourceFile {
    fn from(file: File<'_>) -> Self {
        let source = if file.kind == FileKind::Tests { Source::Tests } else { Source::Code };
        Self { id: file.id, source, path: file.path.into(), text: Arc::clone(file.text) }
    }
}

impl SourceFile {
    pub fn doctest(script: &str) -> Self {
        Self { id: DOCTEST_FILE, source: Source::Doctest, path: "<doctest>".into(), text: script.into() }
    }

    pub fn earlier_tests() -> Self {
        let (path, text) = ("<earlier tests>".into(), "earlier_tests()".into());
        Self { id: EARLIER_TESTS_FILE, source: Source::Tests, path, text }
    }
}

/// A line of a file, from 1. It names the file by its path, so it means the same in any run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub path: Arc<str>,
    pub number: u32,
}

impl Line {
    pub fn new(path: &str, number: u32) -> Self {
        Self { path: path.into(), number }
    }
}

/// A stretch of one file, in bytes, and the line (from 1) on which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub source: Source,
    pub start: u32,
    pub end: u32,
    pub line: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The lines that it takes in its file's text.
    pub fn lines(self, text: &str) -> Range<u32> {
        self.line..self.line + text.get(self.range()).unwrap_or_default().lines().count() as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    Module,
    Class,
    Function,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    /// Qualified by its class, as in `Stack.push`.
    pub name: String,
    /// The `def` or `class` header; empty for a module.
    pub span: Span,
    pub parameters: Vec<String>,
    /// By `functools`, so that a call may have no steps.
    pub is_cached: bool,
    pub inner: Option<Inner>,
    pub entry: Target,
    pub blocks: Vec<BlockId>,
}

/// A function that is written inside a statement. Only a run that is asked to step inside statements has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inner {
    /// Of a list, a set or a dict.
    Comprehension,
    Generator,
    Lambda,
}

/// The variable in which a comprehension is shown to gather its items. No program can have it.
pub const SO_FAR: &str = "so far";

/// Straight-line code with one entry and, exceptions aside, one exit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub scope: ScopeId,
    pub sites: Vec<SiteId>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub kind: EdgeKind,
    pub to: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    Block(BlockId),
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EdgeKind {
    Next,
    /// A condition held, a loop had another item, or a `case` or `except` matched.
    True,
    False,
    /// Back to a loop's header.
    Loop,
    /// On from a `yield` or `await`.
    Resume,
    /// From anywhere in the block. One that leaves the scope is drawn only for `raise` and `finally`.
    Exception,
}

/// A simple statement, or the header of a compound one: the unit that a step executes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub kind: SiteKind,
    pub span: Span,
    pub block: BlockId,
    /// For a loop's header, the byte at which its body ends.
    pub loop_end: Option<u32>,
    /// For a comprehension's `for`, the last block of its body, which is written before it.
    pub last_block: Option<BlockId>,
    pub reads: Vec<Read>,
    pub items_read: Vec<ItemRead>,
    pub writes: Vec<Term>,
    pub callees: Vec<Callee>,
    /// Whether the result of one call in it is an argument of another.
    pub nests_calls: bool,
    pub imports: Vec<Import>,
    pub wording: Wording,
}

/// What a site's tokens say, for those who have no parser at hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    /// In tokens. An f-string is one.
    pub length: u32,
    /// Where in the source each name stands, but for those of attributes.
    pub names: Vec<Range<u32>>,
    pub yields: bool,
    /// By `yield from` or `await`, so that its frame may leave and come back with no probe.
    pub delegates: bool,
    pub raises: bool,
    pub deletes: bool,
    /// A comprehension, a generator expression or a lambda.
    pub has_inner: bool,
}

/// One name of an `import` statement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// As written, without any leading dots.
    pub module: String,
    /// What `from` takes out of the module, which may be `*`.
    pub member: Option<String>,
    /// The variable that it binds, or `*`.
    pub variable: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Read {
    pub term: Term,
    /// It is an argument of a call, or the object whose method is called.
    pub is_passed: bool,
}

/// An item such as `xs[i]`, which is read only if all its guards hold, as after an `and`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemRead {
    pub term: Term,
    pub guards: Vec<Guard>,
}

/// A comparison of two terms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub left: Term,
    pub right: Term,
    /// Whether it holds if the left is less, equal and greater.
    pub holds_if: [bool; 3],
}

/// A call that is written in a site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callee {
    pub function: Term,
    /// Those that are given by position.
    pub arguments: Vec<Term>,
}

/// An expression simple enough to work out from a recording: a place such as `grid[i - 1][j]`, or an index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Term {
    Name(String),
    Field(Box<Term>, String),
    Item(Box<Term>, Box<Term>),
    Int(i64),
    /// A string, as its `repr`.
    Text(String),
    Tuple(Vec<Term>),
    Length(Box<Term>),
    Arithmetic(Box<Term>, Operator, Box<Term>),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Modulo,
}

impl Term {
    /// `f` for both `f` and `x.f`.
    pub fn last_name(&self) -> Option<&str> {
        if let Self::Name(name) | Self::Field(_, name) = self { Some(name) } else { None }
    }

    /// `x` for both `x.a` and `x[i]`.
    pub fn owner(&self) -> Option<&Self> {
        if let Self::Field(owner, _) | Self::Item(owner, _) = self { Some(owner) } else { None }
    }

    /// `x.a[i]`, then `x.a`, then `x`.
    pub fn with_owners(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |term| term.owner())
    }

    /// The variable that a place starts from.
    pub fn root(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { self.owner()?.root() }
    }
}

impl Scope {
    /// `push` for `Stack.push`.
    pub fn own_name(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(_, name)| name)
    }
}

impl Site {
    /// All that it reads or writes, and what each is a part of.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.reads.iter().map(|read| &read.term).chain(&self.writes).flat_map(Term::with_owners)
    }

    /// Whether this is a loop that holds `other`, or is it.
    pub fn loops_over(&self, other: &Self) -> bool {
        if let Some(last) = self.last_block {
            return (self.block..=last).contains(&other.block);
        }
        self.span.file == other.span.file
            && self.loop_end.is_some_and(|end| (self.span.start..end).contains(&other.span.start))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteKind {
    Statement,
    /// `def`, `class`, `import`, `global`, `nonlocal` or a bare constant.
    Declaration,
    /// `if` or `elif`.
    If,
    While,
    For,
    With,
    Match,
    Case,
    Except,
}

impl SiteKind {
    pub fn is_branch(self) -> bool {
        matches!(self, Self::If | Self::While | Self::For | Self::Case | Self::Except)
    }
}

impl Program {
    pub fn site(&self, site: SiteId) -> &Site {
        &self.sites[site as usize]
    }

    pub fn block(&self, block: BlockId) -> &Block {
        &self.blocks[block as usize]
    }

    pub fn scope(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope as usize]
    }

    pub fn is_inner(&self, site: &Site) -> bool {
        self.scope(self.block(site.block).scope).inner.is_some()
    }

    pub fn sites_in<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = SiteId> + 'a {
        scope.blocks.iter().flat_map(|&block| self.block(block).sites.iter().copied())
    }

    /// Adds what a later import brought. Its sites, blocks and scopes are numbered on from these.
    pub fn extend(&mut self, more: Self) {
        self.files.extend(more.files);
        self.scopes.extend(more.scopes);
        self.blocks.extend(more.blocks);
        self.sites.extend(more.sites);
    }

    /// None only if nothing was compiled.
    pub fn main_file(&self) -> Option<&SourceFile> {
        self.files.first()
    }

    pub fn is_in_main(&self, span: Span) -> bool {
        self.main_file().is_some_and(|main| main.id == span.file)
    }

    pub fn file(&self, file: FileId) -> Option<&SourceFile> {
        self.files.iter().find(|other| other.id == file)
    }

    pub fn file_at(&self, path: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| *file.path == *path)
    }

    pub fn code_files(&self) -> impl Iterator<Item = &SourceFile> + Clone {
        self.files.iter().filter(|file| file.source == Source::Code)
    }

    /// Whether a line's number is not enough to find it by.
    pub fn has_modules(&self) -> bool {
        self.code_files().count() > 1
    }

    pub fn path(&self, file: FileId) -> &str {
        self.file(file).map_or("", |file| &file.path)
    }

    pub fn file_text(&self, file: FileId) -> &str {
        self.file(file).map_or("", |file| &file.text)
    }

    pub fn line(&self, span: Span) -> Line {
        let path = self.file(span.file).map(|file| Arc::clone(&file.path));
        Line { path: path.unwrap_or_default(), number: span.line }
    }

    pub fn text(&self, span: Span) -> &str {
        self.file_text(span.file).get(span.range()).unwrap_or_default()
    }

    /// The site in which a byte of a file lies.
    pub fn site_holding(&self, file: FileId, offset: u32) -> Option<&Site> {
        self.sites
            .iter()
            .find(|site| site.span.file == file && site.span.range().contains(&(offset as usize)))
    }

    /// Whether a site has this name, other than as an attribute's or inside a string.
    pub fn mentions(&self, site: SiteId, name: &str) -> bool {
        let Site { span, wording, .. } = self.site(site);
        wording
            .names
            .iter()
            .any(|range| self.text(Span { start: range.start, end: range.end, ..*span }) == name)
    }

    /// The white space that opens the span's first line.
    pub fn indentation(&self, span: Span) -> &str {
        let source = self.file_text(span.file);
        let line_start = source[..span.start as usize].rfind('\n').map_or(0, |at| at + 1);
        blockwise_project::text::indentation(&source[line_start..])
    }

    /// The site that follows a branch when its condition holds.
    pub fn when_true(&self, branch: SiteId) -> Option<SiteId> {
        let edges = &self.block(self.site(branch).block).edges;
        edges.iter().find_map(|edge| match (edge.kind, edge.to) {
            (EdgeKind::True, Target::Block(block)) => self.block(block).sites.first().copied(),
            _ => None,
        })
    }
}
