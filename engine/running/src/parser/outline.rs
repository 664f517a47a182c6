//! The names of a text: where each is bound, what it plainly holds, and where it is read.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Part, PartKind};

/// Every text has one, however broken it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The module's is first, and each comes before those inside it.
    pub scopes: Vec<NameScope>,
    /// Less those in annotations, which are not worked out, and those that a `NameError` is caught for.
    pub reads: Vec<NameRead>,
    /// The modules of `from ... import *`.
    pub imported_whole: Vec<String>,
    /// Whatever stands after a dot.
    pub attributes: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NameScope {
    pub name: String,
    pub kind: NameScopeKind,
    pub range: Range<usize>,
    pub parent: Option<usize>,
    pub bindings: Vec<NameBinding>,
    /// What a class's methods set on `self`.
    pub fields: Vec<NameBinding>,
    /// A class's, each as a dotted name.
    pub bases: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum NameScopeKind {
    #[default]
    Module,
    Class,
    Function,
    Comprehension,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NameBinding {
    pub name: String,
    pub at: usize,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// What this dotted path leads to, or an instance of that.
    Import(String),
    /// The same, for a dotted name that starts from one of the text's.
    Like(String),
    /// The class that has this scope, or an instance of it.
    Class(usize),
    Function,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NameRead {
    pub name: String,
    pub range: Range<usize>,
    pub scope: usize,
}

impl Outline {
    /// The innermost one.
    pub fn scope_at(&self, offset: usize) -> usize {
        self.scopes
            .iter()
            .rposition(|scope| (scope.range.start..=scope.range.end).contains(&offset))
            .unwrap_or(0)
    }

    /// The scopes in which Python looks for a name, from this one outwards. A method cannot see its class's.
    pub fn seen_from(&self, first: usize) -> impl Iterator<Item = (usize, &NameScope)> {
        let chain = std::iter::successors(Some(first), |&scope| self.scopes.get(scope)?.parent);
        let scopes = chain.filter_map(|index| Some((index, self.scopes.get(index)?)));
        scopes.filter(move |(index, scope)| *index == first || scope.kind != NameScopeKind::Class)
    }

    pub fn globals(&self) -> &[NameBinding] {
        self.scopes.first().map_or(&[], |module| &module.bindings)
    }
}

impl Part for Outline {
    const KIND: PartKind = PartKind::Outline;
}
