//! A parsed file, and small questions about its nodes.

use blockwise_recording::program::{FileId, Source, SourceFile, Span};
use ruff_python_ast::token::Token;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_source_file::LineIndex;
use ruff_text_size::{Ranged, TextRange, TextSize};

/// One parsed file.
pub struct Unit<'a> {
    pub file: FileId,
    pub source: Source,
    pub path: &'a str,
    pub text: &'a str,
    pub module: ast::ModModule,
    pub tokens: Vec<Token>,
    lines: LineIndex,
}

impl<'a> Unit<'a> {
    /// None if it does not parse.
    pub fn parse(file: &'a SourceFile) -> Option<Self> {
        let SourceFile { id: file, source, path, text } = file;
        let parsed = ruff_python_parser::parse_module(text).ok()?;
        let (tokens, module) = (parsed.tokens().to_vec(), parsed.into_syntax());
        let lines = LineIndex::from_source_text(text);
        Some(Self { file: *file, source: *source, path, text, module, tokens, lines })
    }

    pub fn span(&self, range: TextRange) -> Span {
        let line = self.lines.line_index(range.start()).get() as u32;
        Span {
            file: self.file,
            source: self.source,
            start: range.start().into(),
            end: range.end().into(),
            line,
        }
    }

    pub fn slice(&self, node: impl Ranged) -> &'a str {
        &self.text[node.range()]
    }

    /// The place among the tokens of the first that starts here or later.
    pub fn first_token_from(&self, offset: TextSize) -> usize {
        self.tokens.partition_point(|token| token.start() < offset)
    }

    /// Without the space and the comments at its ends.
    pub fn trimmed(&self, range: TextRange) -> TextRange {
        let inside = &self.tokens[self.first_token_from(range.start())..self.first_token_from(range.end())];
        let words = inside.iter().filter(|token| !token.kind().is_trivia());
        words.map(Ranged::range).reduce(TextRange::cover).unwrap_or(range)
    }

    /// The whole lines that a node stands on.
    pub fn lines_of(&self, node: impl Ranged) -> &'a str {
        let range = node.range();
        let start = self.text[..range.start().into()].rfind('\n').map_or(0, |at| at + 1);
        let end = usize::from(range.end());
        &self.text[start..self.text[end..].find('\n').map_or(self.text.len(), |at| end + at)]
    }
}

pub fn docstring(body: &[Stmt]) -> Option<&ast::ExprStringLiteral> {
    body.first()?.as_expr_stmt()?.value.as_string_literal_expr()
}

/// How many statements must stay at the very top of a body: its docstring and `__future__` imports.
pub fn preamble_length(body: &[Stmt]) -> usize {
    let docstring = usize::from(docstring(body).is_some());
    let is_future = |stmt: &&Stmt| {
        stmt.as_import_from_stmt().is_some_and(|import| import.module.as_deref() == Some("__future__"))
    };
    docstring + body[docstring..].iter().take_while(is_future).count()
}

/// `f` for both `f(...)` and `x.f(...)`.
pub fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

pub fn has_decorator(function: &ast::StmtFunctionDef, names: &[&str]) -> bool {
    function.decorator_list.iter().any(|ast::Decorator { expression, .. }| {
        let name = last_name(expression.as_call_expr().map_or(expression, |call| &call.func));
        name.is_some_and(|name| names.contains(&name))
    })
}

pub fn for_each_expression<'a>(body: &'a [Stmt], act: impl FnMut(&'a Expr)) {
    struct Each<F>(F);
    impl<'a, F: FnMut(&'a Expr)> Visitor<'a> for Each<F> {
        fn visit_expr(&mut self, expr: &'a Expr) {
            self.0(expr);
            visitor::walk_expr(self, expr);
        }
    }
    Each(act).visit_body(body);
}
