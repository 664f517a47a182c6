//! What the parser finds in a text. Every range is in bytes.

use std::ops::Range;

use blockwise_project::cell::PlainCell;
use blockwise_project::prose;
use serde::{Deserialize, Serialize};

use super::{Part, PartKind};

/// A logical line, with its line end. A text's lines cover it, and a bracket that is never closed joins none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogicalLine {
    pub range: Range<usize>,
    /// Empty if it is blank, or only a comment.
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    pub start: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TokenKind {
    Name,
    Keyword,
    Number,
    /// A whole f-string is one.
    String,
    UnclosedString,
    Operator,
    /// What Python has no token for.
    Unknown,
}

impl Token {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether an operator after it has a left operand.
    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Number | TokenKind::String)
            || matches!(self.text.as_str(), ")" | "]" | "}" | "True" | "False" | "None")
    }
}

/// The tokens as they are compared, with each other and with the words of [`prose`].
pub fn spellings(lines: &[LogicalLine]) -> Vec<String> {
    lines.iter().flat_map(|line| &line.tokens).map(|token| prose::spelling(&token.text)).collect()
}

/// An outermost statement, or those that share a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// Its whole lines, decorators included.
    pub range: Range<usize>,
    pub kind: StatementKind,
    /// Where a definition's header line ends. For anything else, where `range` does.
    pub header_end: usize,
    /// The statements below a definition's header.
    pub body: Vec<Statement>,
    pub facts: Facts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StatementKind {
    Import,
    Function(String),
    Class(String),
    /// To this plain name.
    Assignment(String),
    /// A string that stands alone.
    Docstring,
    Assertion,
    /// A call that stands alone, with the name that it starts with: `sys` in `sys.exit()`.
    Call(String),
    /// `if __name__ == "__main__":`
    MainGuard,
    Other,
}

/// Names are those of the scope that the statement stands in, so a function's own variables are in none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub has_syntax_error: bool,
    /// With a syntax error, every name that it has.
    pub reads: Vec<String>,
    /// Those of `reads` of which it takes an attribute or an item.
    pub reaches_into: Vec<String>,
    /// Bound, or given an attribute or an item. `from typing import *` writes `typing.*`.
    pub writes: Vec<String>,
    /// A function's parameters, or the last name of each of a class's bases.
    pub signature: Vec<String>,
    /// It has an `assert`, at any depth.
    pub asserts: bool,
    /// It has a `return` that is in no function of its own.
    pub returns: bool,
    /// Of every function and class in it.
    pub docstrings: Vec<Range<usize>>,
}

/// A call of a name or an attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallSite {
    /// `f` for both `f()` and `x.f()`.
    pub name: String,
    pub is_attribute: bool,
    /// The same text has a `def` or `class` of that name.
    pub is_defined_here: bool,
    /// It comes after the text's first `==`.
    pub follows_equality: bool,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub keyword: Option<String>,
    pub value: Range<usize>,
    /// A literal's type, such as `List[int]`, and otherwise `Any`.
    pub annotation: String,
}

/// A constant, or a display whose items may all be constants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiteralSite {
    pub range: Range<usize>,
    pub role: LiteralRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LiteralRole {
    /// An operand of `==` or `!=`, a dict's key, or a `case`.
    Compared,
    /// The value of a `return`, or the first choice of a conditional expression there.
    Returned,
    Other,
}

/// What a word processor, a terminal or Python 2 has left in code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    pub problem: String,
    /// The label of the button that mends it.
    pub remedy: String,
    /// The first line that the mend changes.
    pub line: usize,
    pub mended: String,
}

impl Part for LogicalLine {
    const KIND: PartKind = PartKind::LogicalLine;
}

impl Part for Statement {
    const KIND: PartKind = PartKind::Statement;
}

impl Part for CallSite {
    const KIND: PartKind = PartKind::CallSite;
}

impl Part for LiteralSite {
    const KIND: PartKind = PartKind::LiteralSite;
}

impl Part for Slip {
    const KIND: PartKind = PartKind::Slip;
}

/// A text has one: itself, read as a notebook's cell.
impl Part for PlainCell {
    const KIND: PartKind = PartKind::PlainCell;
}
