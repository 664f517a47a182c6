//! A syntax tree as plain data, for those who have no parser at hand.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Part, PartKind};

/// A text's nodes come in its order, each before its children, and the first is the whole text. One that does not
/// parse has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SyntaxNode {
    pub kind: Kind,
    /// Without the parentheses around it.
    pub range: Range<usize>,
    pub parent: usize,
    pub label: String,
    /// It is assigned to, or deleted.
    pub is_target: bool,
    /// For a function or class, each decorator, and then its header up to the colon. They have no comments.
    pub heading: Vec<String>,
    /// It is a parameter that can only be given by its name.
    pub needs_keyword: bool,
}

/// Each is described by its children and its label. Annotations and decorators are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// Statements.
    Block,
    /// Parameters, and a block. The label is its name.
    Function,
    Class,
    /// Targets, and a value.
    Assign,
    /// A target and a value. The label is the operator, such as `+=`.
    Update,
    /// A target, what it loops over, a block, and perhaps that of `else`.
    For,
    While,
    /// A condition, a block, and any `Elif` and `Else`.
    If,
    Elif,
    Return,
    /// An expression that is a statement of its own.
    Expression,
    Break,
    Continue,
    Pass,
    Delete,
    /// Or `nonlocal`. The label has the names.
    Global,
    Import,
    Assert,
    Raise,
    /// Such as `try` and `with`.
    OtherStatement,

    Else,
    /// Its default, if any. The label is its name.
    Parameter,
    /// An argument's value. The label is its name.
    Keyword,
    /// A comprehension's target, what it loops over, and any conditions.
    Clause,

    Name,
    Number,
    Text,
    /// The expressions in an f-string.
    Format,
    /// `True`, `False` or `None`.
    Constant,
    List,
    Tuple,
    Set,
    /// Keys and values by turns.
    Dict,
    /// For these four, the label is the operator. A chain of comparisons has each, with commas between.
    Binary,
    Unary,
    Logic,
    Compare,
    /// What is called, and the arguments.
    Call,
    /// Its owner. The label is its name.
    Attribute,
    /// Its owner, and the index.
    Subscript,
    /// The parts that it has, which the label lists by `l`, `u` and `s`.
    Slice,
    /// A value, the condition, and the other value.
    Choice,
    Lambda,
    /// What it makes, and its clauses.
    Comprehension,
    Yield,
    OtherExpression,
}

impl Kind {
    /// An `elif` counts, since it is a step of a run.
    pub fn is_statement(self) -> bool {
        (Self::Function..=Self::OtherStatement).contains(&self)
    }

    pub fn is_expression(self) -> bool {
        self >= Self::Name
    }

    pub fn is_loop(self) -> bool {
        matches!(self, Self::For | Self::While)
    }
}

impl Part for SyntaxNode {
    const KIND: PartKind = PartKind::SyntaxNode;
}
