//! What a function has to build a fix from: its names and expressions, and what sort of value each has.

use std::collections::BTreeMap;

use blockwise_analysis::findings::Run;
use blockwise_analysis::findings::values::items;
use blockwise_analysis::tree::{Kind, Node};
use blockwise_project::literal::Literal;
use blockwise_recording::Mismatch;

const MOST_EXPRESSIONS: usize = 24;
const LONGEST_EXPRESSION: usize = 40;
const MOST_NAMES: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Int,
    Float,
    Bool,
    Text,
    List,
    Tuple,
    Set,
    Dict,
    Unknown,
}

impl Sort {
    pub fn of(value: Option<&Literal>) -> Self {
        match value {
            Some(Literal::Int(_)) => Self::Int,
            Some(Literal::Float(..)) => Self::Float,
            Some(Literal::Bool(_)) => Self::Bool,
            Some(Literal::Text(_)) => Self::Text,
            Some(Literal::List(_)) => Self::List,
            Some(Literal::Tuple(_)) => Self::Tuple,
            Some(Literal::Set(_)) => Self::Set,
            Some(Literal::Dict(_)) => Self::Dict,
            Some(Literal::None) | None => Self::Unknown,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Text | Self::List | Self::Tuple)
    }

    pub fn has_items(self) -> bool {
        self.is_sequence() || matches!(self, Self::Set | Self::Dict)
    }

    /// What it adds to an edit's cost to put one in place of the other.
    pub fn distance(self, other: Self) -> f64 {
        let is_listing = |sort| matches!(sort, Self::List | Self::Tuple);
        match () {
            () if self == Self::Unknown || other == Self::Unknown => 0.8,
            () if self == other || (is_listing(self) && is_listing(other)) => 0.0,
            () if self.is_number() && other.is_number() => 0.5,
            () => 2.5,
        }
    }
}

pub struct Vocabulary<'a> {
    pub scope: Node<'a>,
    /// For each name that the scope binds, the bytes at which it is read.
    pub reads: BTreeMap<&'a str, Vec<usize>>,
    /// Those that are more than a name or a constant.
    pub expressions: Vec<Node<'a>>,
    /// The sort of value that the failing test wants.
    pub wanted: Sort,
    /// Unless what is expected is only described, as `a true value` is.
    pub mismatch: Option<&'a Mismatch>,
    /// A value that each variable had.
    samples: BTreeMap<&'a str, Literal>,
    bindings: Vec<Node<'a>>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(scope: Node<'a>, runs: &'a [Run<'a>]) -> Self {
        let binds = |node: &Node<'_>| {
            matches!(node.kind(), Kind::Parameter | Kind::Function)
                || (node.is(Kind::Name) && node.is_target())
        };
        let own = scope.all().filter(|node| *node != scope && node.scope() == scope);
        let outer = scope
            .tree
            .root()
            .all()
            .filter(|node| node.scope() != scope && node.scope().contains(scope) && node.is_target());
        let bindings = Vec::from_iter(own.clone().chain(outer).filter(binds));
        let mut samples = BTreeMap::new();
        let statements = own.clone().filter(|node| node.kind().is_statement());
        for seen in statements
            .flat_map(|statement| runs.iter().filter_map(move |run| run.runs_of(statement).next_back()))
        {
            for name in bindings.iter().map(|binding| binding.label()) {
                let is_telling = |value: &Literal| {
                    *value != Literal::None && items(value).is_none_or(|all| !all.is_empty())
                };
                if !samples.get(name).is_some_and(is_telling) {
                    samples.extend(seen.variable(name).map(|value| (name, value)));
                }
            }
        }
        let reads_of = |name| {
            Vec::from_iter(
                scope
                    .all()
                    .filter(|node| node.name() == Some(name) && !node.is_target())
                    .map(|node| node.range().start),
            )
        };
        let named = bindings
            .iter()
            .filter(|binding| binding.scope() == scope && !["_", "self"].contains(&binding.label()));
        let mut expressions: Vec<Node<'a>> = Vec::new();
        for node in own.filter(|node| {
            matches!(
                node.kind(),
                Kind::Binary | Kind::Call | Kind::Subscript | Kind::Attribute | Kind::Compare
            )
        }) {
            let is_value = !node.parent().is(Kind::Expression) && !node.is_called();
            let is_new =
                expressions.len() < MOST_EXPRESSIONS && expressions.iter().all(|known| !known.is_like(node));
            expressions.extend(
                (is_value
                    && is_new
                    && node.text().len() <= LONGEST_EXPRESSION
                    && node.callee() != Some("range"))
                .then_some(node),
            );
        }
        Self {
            scope,
            reads: named.map(|binding| (binding.label(), reads_of(binding.label()))).collect(),
            expressions,
            wanted: Sort::of(runs.first().and_then(Run::expected).as_ref()),
            mismatch: runs
                .first()
                .and_then(Run::mismatch)
                .filter(|sides| sides.subject == "the program" || Literal::parse(&sides.expected).is_some()),
            samples,
            bindings,
        }
    }

    fn is_visible(binding: Node<'_>, place: Node<'_>) -> bool {
        match binding.upwards().find(|outer| matches!(outer.kind(), Kind::Comprehension | Kind::Lambda)) {
            Some(outer) => outer.contains(place),
            None if binding.scope() != place.statement().scope() || binding.is(Kind::Parameter) => true,
            None => {
                let statement = binding.statement();
                let is_earlier =
                    binding.precedes(place) && (statement != place.statement() || place == statement);
                is_earlier || place.loops().any(|looping| looping.contains(binding))
            }
        }
    }

    /// The variables that may have a value at a place, the latest first.
    pub fn names_at(&self, place: Node<'a>) -> Vec<(&'a str, Sort)> {
        let mut names: Vec<(&str, Sort)> = Vec::new();
        for &binding in self
            .bindings
            .iter()
            .rev()
            .filter(|binding| !binding.is(Kind::Function) && Self::is_visible(**binding, place))
        {
            if names.iter().all(|(name, _)| *name != binding.label()) {
                names.push((binding.label(), Sort::of(self.sample_of_binding(binding, 0).as_ref())));
            }
        }
        names.truncate(MOST_NAMES);
        names
    }

    /// The expressions whose names all have values at a place.
    pub fn expressions_at(&self, place: Node<'a>) -> Vec<(Node<'a>, Sort)> {
        let is_known = |name: Node<'_>| {
            let mut bindings =
                self.bindings.iter().filter(|binding| binding.label() == name.label()).peekable();
            bindings.peek().is_none() || bindings.any(|binding| Self::is_visible(*binding, place))
        };
        let usable = self.expressions.iter().filter(|other| {
            !other.is_like(place) && !other.contains(place) && other.all_of(Kind::Name).all(is_known)
        });
        usable.map(|&other| (other, self.sort(other))).collect()
    }

    pub fn sort(&self, node: Node<'a>) -> Sort {
        Sort::of(self.sample(node, 0).as_ref())
    }

    /// That of a variable's items.
    pub fn item_sort(&self, name: &str) -> Sort {
        Sort::of(self.samples.get(name).and_then(items).and_then(|all| all.into_iter().next()).as_ref())
    }

    fn sample_of_binding(&self, binding: Node<'a>, depth: usize) -> Option<Literal> {
        let source = || match binding.parent().kind() {
            Kind::For | Kind::Clause => items(&self.sample(binding.next()?, depth + 1)?)?.into_iter().next(),
            _ => self.sample(binding.parent().assignment()?.1, depth + 1),
        };
        let recorded = self
            .samples
            .get(binding.label())
            .filter(|value| **value != Literal::None && !binding.parent().is(Kind::Clause));
        recorded.cloned().or_else(source)
    }

    /// A value of the sort that it has.
    fn sample(&self, node: Node<'a>, depth: usize) -> Option<Literal> {
        let part = |at| self.sample(node.child(at).filter(|_| depth < 8)?, depth + 1);
        let (text, int) = (|| Literal::Text("a".to_owned()), Literal::Int(1));
        let is_in = |names: &str, name: &str| names.split(' ').any(|listed| listed == name);
        match node.kind() {
            Kind::Name if depth < 8 => {
                let mut bindings = self.bindings.iter().filter(|binding| binding.label() == node.label());
                let innermost = bindings
                    .clone()
                    .rfind(|binding| binding.parent().is(Kind::Clause) && Self::is_visible(**binding, node));
                self.sample_of_binding(*innermost.or(bindings.next())?, depth)
            }
            Kind::Compare => Some(Literal::Bool(true)),
            Kind::Unary if node.label() == "not" => Some(Literal::Bool(true)),
            Kind::Binary if node.label() == "/" => Some(Literal::Float(1.0, None)),
            Kind::Binary | Kind::Unary | Kind::Logic | Kind::Choice => part(0).or_else(|| part(1)),
            Kind::Format => Some(text()),
            Kind::List | Kind::Comprehension => Some(Literal::List(part(0).into_iter().collect())),
            Kind::Tuple => Some(Literal::Tuple(part(0).into_iter().collect())),
            Kind::Subscript => match part(0)? {
                whole if node.child(1)?.is(Kind::Slice) => Some(whole),
                Literal::Dict(entries) => entries.into_iter().next().map(|(_, value)| value),
                whole => items(&whole)?.into_iter().next(),
            },
            Kind::Call => match node.callee().or(node.method().map(|(_, name)| name))? {
                name if is_in("len int ord count index find round floor ceil", name) => Some(int),
                name if is_in("str chr bin join lower upper strip replace swapcase input", name) => {
                    Some(text())
                }
                name if is_in("abs pow copy", name) => {
                    part(1).or_else(|| self.sample(node.method()?.0, depth + 1))
                }
                name if is_in("list sorted reversed tuple", name) => {
                    Some(Literal::List(part(1).and_then(|all| items(&all)).unwrap_or_default()))
                }
                name if is_in("min max sum", name) => {
                    part(1).map(|all| items(&all).and_then(|all| all.into_iter().next()).unwrap_or(all))
                }
                name if name.starts_with("is") || is_in("any all startswith endswith", name) => {
                    Some(Literal::Bool(true))
                }
                "range" => Some(Literal::List(vec![int])),
                "split" => Some(Literal::List(vec![text()])),
                "set" => Some(Literal::Set(Vec::new())),
                "float" | "sqrt" => Some(Literal::Float(1.0, None)),
                _ => None,
            },
            _ => node.literal(),
        }
    }
}
