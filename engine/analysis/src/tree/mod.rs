//! A file's syntax tree, to be asked about and edited.

mod editing;

use std::ops::Range;
use std::sync::Arc;

use blockwise_project::literal::Literal;
use blockwise_project::project::{File, FileId};
pub use blockwise_running::parser::Kind;
use blockwise_running::parser::{Parser, SyntaxNode};
use blockwise_running::runner::EngineError;
pub use editing::Edit;

pub struct Tree {
    pub file: FileId,
    pub path: Arc<str>,
    pub text: Arc<str>,
    nodes: Vec<SyntaxNode>,
    /// For each node, the first that is not inside it.
    ends: Vec<usize>,
}

impl Tree {
    /// Of those files that parse.
    pub async fn of_each(parser: &impl Parser, files: &[File<'_>]) -> Result<Vec<Self>, EngineError> {
        let texts = Vec::from_iter(files.iter().map(|file| &**file.text));
        let parsed = files.iter().zip(parser.parse_each::<SyntaxNode>(&texts).await?);
        Ok(parsed
            .filter(|(_, nodes)| !nodes.is_empty())
            .map(|(file, nodes)| Self::new(*file, nodes))
            .collect())
    }

    fn new(file: File<'_>, nodes: Vec<SyntaxNode>) -> Self {
        let mut ends = Vec::from_iter(1..=nodes.len());
        for (id, node) in nodes.iter().enumerate().rev() {
            ends[node.parent] = ends[node.parent].max(ends[id]);
        }
        Self { file: file.id, path: file.path.into(), text: Arc::clone(file.text), nodes, ends }
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, id: 0 }
    }

    /// The innermost statement that holds this byte.
    pub fn statement_at(&self, offset: usize) -> Option<Node<'_>> {
        let started = self.nodes.partition_point(|node| node.range.start <= offset);
        let last = Node { tree: self, id: started.checked_sub(1)? };
        last.upwards().find(|node| node.kind().is_statement() && node.range().contains(&offset))
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub tree: &'a Tree,
    id: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.tree, other.tree)
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a SyntaxNode {
        &self.tree.nodes[self.id]
    }

    fn at(self, id: usize) -> Self {
        Self { id, ..self }
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// Itself, if it is of this kind.
    pub fn of(self, kind: Kind) -> Option<Self> {
        self.is(kind).then_some(self)
    }

    pub fn label(self) -> &'a str {
        &self.data().label
    }

    pub fn is_target(self) -> bool {
        self.data().is_target
    }

    pub fn needs_keyword(self) -> bool {
        self.data().needs_keyword
    }

    pub fn range(self) -> Range<usize> {
        self.data().range.clone()
    }

    pub fn text(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    pub fn line(self) -> usize {
        1 + self.tree.text[..self.range().start].matches('\n').count()
    }

    /// The root is its own.
    pub fn parent(self) -> Self {
        self.at(self.data().parent)
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let (ends, end) = (&self.tree.ends, self.tree.ends[self.id]);
        let inside = move |id: usize| (id < end).then_some(id);
        std::iter::successors(inside(self.id + 1), move |&id| inside(ends[id])).map(move |id| self.at(id))
    }

    pub fn child(self, index: usize) -> Option<Self> {
        self.children().nth(index)
    }

    /// Its children, if it has just two.
    pub fn pair(self) -> Option<(Self, Self)> {
        self.child(0).zip(self.child(1)).filter(|_| self.child(2).is_none())
    }

    /// Itself, and all that is inside it.
    pub fn all(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.id..self.tree.ends[self.id]).map(move |id| self.at(id))
    }

    pub fn all_of(self, kind: Kind) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.all().filter(move |node| node.is(kind))
    }

    /// Itself, and all that it is inside.
    pub fn upwards(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |node| (node.id > 0).then(|| node.parent()))
    }

    pub fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && (self.id..self.tree.ends[self.id]).contains(&other.id)
    }

    pub fn precedes(self, other: Self) -> bool {
        self.id < other.id
    }

    pub fn next(self) -> Option<Self> {
        let id = self.tree.ends[self.id];
        (id < self.tree.ends[self.data().parent]).then(|| self.at(id))
    }

    pub fn previous(self) -> Option<Self> {
        self.parent().children().take_while(|&sibling| sibling != self).last()
    }

    pub fn statement(self) -> Self {
        self.upwards().find(|node| node.kind().is_statement()).unwrap_or(self)
    }

    /// The function or class that it is in, or else the root.
    pub fn scope(self) -> Self {
        let mut outer = self.upwards().skip(1);
        outer.find(|node| matches!(node.kind(), Kind::Function | Kind::Class)).unwrap_or(self.tree.root())
    }

    /// The loops in whose bodies it is, innermost first.
    pub fn loops(self) -> impl Iterator<Item = Self> + Clone {
        let own =
            self.upwards().skip(1).take_while(|node| !matches!(node.kind(), Kind::Function | Kind::Class));
        own.filter(move |node| node.kind().is_loop() && node.body().contains(self))
    }

    /// Its first block. One that has none is its own.
    pub fn body(self) -> Self {
        self.children().find(|child| child.is(Kind::Block)).unwrap_or(self)
    }

    /// The last statement of its first block.
    pub fn last_statement(self) -> Self {
        self.body().children().last().unwrap_or(self)
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(|child| child.is(Kind::Parameter))
    }

    /// A definition's `def` or `class` line, or lines, without the colon.
    pub fn header(self) -> &'a str {
        self.data().heading.last().map_or("", String::as_str)
    }

    /// Each with its `@`.
    pub fn decorators(self) -> impl Iterator<Item = &'a str> {
        let all = self.data().heading.split_last().map_or(&[][..], |(_, decorators)| decorators);
        all.iter().map(String::as_str)
    }

    pub fn name(self) -> Option<&'a str> {
        self.of(Kind::Name).map(Self::label)
    }

    /// The variable that `x`, `x.a` and `x[i]` all start from.
    pub fn base(self) -> Option<&'a str> {
        if matches!(self.kind(), Kind::Attribute | Kind::Subscript) {
            self.child(0)?.base()
        } else {
            self.name()
        }
    }

    pub fn reads(self, name: &str) -> bool {
        self.all().any(|node| node.name() == Some(name) && !node.is_target())
    }

    /// Where it assigns this variable.
    pub fn bindings(self, name: &str) -> impl Iterator<Item = Self> {
        self.all().filter(move |node| node.name() == Some(name) && node.is_target())
    }

    pub fn is_called(self) -> bool {
        self.parent().is(Kind::Call) && self.parent().child(0) == Some(self)
    }

    /// The name of the function that it calls, if that is no method.
    pub fn callee(self) -> Option<&'a str> {
        self.of(Kind::Call)?.child(0)?.name()
    }

    /// For a call of a method: its owner, and its name.
    pub fn method(self) -> Option<(Self, &'a str)> {
        let attribute = self.of(Kind::Call)?.child(0)?.of(Kind::Attribute)?;
        Some((attribute.child(0)?, attribute.label()))
    }

    /// The only argument, if it is a call of this function.
    pub fn argument_of(self, function: &str) -> Option<Self> {
        self.pair().filter(|_| self.callee() == Some(function)).map(|(_, argument)| argument)
    }

    /// The target and the value of `=` or `+=`.
    pub fn assignment(self) -> Option<(Self, Self)> {
        self.pair().filter(|_| matches!(self.kind(), Kind::Assign | Kind::Update))
    }

    /// The condition of a branch or a `while`.
    pub fn condition(self) -> Option<Self> {
        self.child(0).filter(|_| matches!(self.kind(), Kind::If | Kind::Elif | Kind::While))
    }

    pub fn literal(self) -> Option<Literal> {
        let may_be =
            !matches!(self.kind(), Kind::Name | Kind::Call | Kind::Binary) && self.kind().is_expression();
        may_be.then(|| Literal::parse(self.text()))?
    }

    /// Whether the two are written alike, spaces aside.
    pub fn is_like(self, other: Self) -> bool {
        let shape = |node: Self| {
            node.all().map(|part| (part.kind(), part.label(), part.child(0).is_none().then(|| part.text())))
        };
        shape(self).eq(shape(other))
    }

    pub fn is_docstring(self) -> bool {
        self.is(Kind::Expression) && self.child(0).is_some_and(|value| value.is(Kind::Text))
    }

    /// Whether nothing that follows it in its block can run.
    pub fn always_leaves(self) -> bool {
        match self.kind() {
            Kind::Return | Kind::Break | Kind::Continue | Kind::Raise => true,
            Kind::Block => self.children().any(Self::always_leaves),
            Kind::If => {
                self.children().any(|clause| clause.is(Kind::Else))
                    && self.children().skip(1).all(|clause| clause.body().always_leaves())
            }
            _ => false,
        }
    }
}
