//! A text's outermost statements, and those inside its definitions.
//!
//! After a syntax error the tree may nest statements wrongly. So where each starts and ends is taken from
//! the logical lines and their indentation, which agree with the tree wherever there is no error.

use std::ops::Range;

use blockwise_project::text::indentation;
use blockwise_running::parser::{Facts, LogicalLine, Statement, StatementKind, Token, TokenKind};
use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::token::{TokenKind as RuffKind, Tokens};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::{Lexed, usage};
use crate::last_name;

/// The body of a definition that lies deeper is not listed, so that no text makes an answer deep.
const DEEPEST: usize = 16;

pub fn find(text: &str) -> Vec<Statement> {
    let lexed = Lexed::new(text);
    let mut errors = lexed.unclosed.clone();
    let (mut lines, parsed) = lexed.into_tree();
    lines.retain(|line| !line.tokens.is_empty());
    errors.extend(parsed.errors().iter().map(|error| error.location.start().to_usize()));
    errors.sort_unstable();
    let mut nodes = AllStatements(Vec::new());
    nodes.visit_body(parsed.suite());
    nodes.0.sort_by_key(Ranged::start);
    Outliner { text, tokens: parsed.tokens(), nodes: nodes.0, errors }.statements(&lines, 0)
}

struct AllStatements<'a>(Vec<&'a Stmt>);

impl<'a> StatementVisitor<'a> for AllStatements<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        self.0.push(stmt);
        statement_visitor::walk_stmt(self, stmt);
    }
}

struct Outliner<'a> {
    text: &'a str,
    tokens: &'a Tokens,
    /// At every depth, by where they start.
    nodes: Vec<&'a Stmt>,
    errors: Vec<usize>,
}

fn is_decorator(line: &LogicalLine) -> bool {
    line.tokens[0].text == "@"
}

impl<'a> Outliner<'a> {
    fn statements(&self, lines: &[LogicalLine], depth: usize) -> Vec<Statement> {
        let width = |line: &LogicalLine| indentation(&self.text[line.range.clone()]).len();
        let margin = lines.first().map_or(0, width);
        let goes_on = |above: &LogicalLine, line: &LogicalLine| {
            width(line) > margin
                || (is_decorator(above) && width(above) <= margin)
                || matches!(line.tokens[0].text.as_str(), "else" | "elif" | "except" | "finally")
        };
        lines.chunk_by(goes_on).map(|lines| self.statement(lines, depth)).collect()
    }

    fn statement(&self, lines: &[LogicalLine], depth: usize) -> Statement {
        let range = lines[0].range.start..lines[lines.len() - 1].range.end;
        let nodes = self.outermost_in(&range);
        let node = nodes.first().filter(|node| node.start().to_usize() == lines[0].tokens[0].start);
        let kind = node.map_or(StatementKind::Other, |node| kind_of(node, &lines[0].tokens));
        let is_definition = matches!(kind, StatementKind::Function(_) | StatementKind::Class(_));
        let header = lines.iter().position(|line| !is_decorator(line));
        let (header, body) = lines
            .split_at(header.filter(|_| is_definition && depth < DEEPEST).map_or(lines.len(), |at| at + 1));
        let mut facts = Facts {
            // What is missing from a statement's end is reported at whatever follows.
            has_syntax_error: self
                .errors
                .get(self.errors.partition_point(|&at| at < range.start))
                .is_some_and(|&at| at <= range.end),
            signature: node.map(|node| signature_of(node)).unwrap_or_default(),
            ..usage::facts(&nodes)
        };
        if facts.has_syntax_error {
            facts.reads = self.names_in(&range);
        }
        let header_end = header[header.len() - 1].range.end;
        Statement { range, kind, header_end, body: self.statements(body, depth + 1), facts }
    }

    fn outermost_in(&self, range: &Range<usize>) -> Vec<&'a Stmt> {
        let first = self.nodes.partition_point(|node| node.start().to_usize() < range.start);
        let mut outermost: Vec<&Stmt> = Vec::new();
        for &node in self.nodes[first..].iter().take_while(|node| node.start().to_usize() < range.end) {
            if outermost.last().is_none_or(|last| last.end() <= node.start()) {
                outermost.push(node);
            }
        }
        outermost
    }

    fn names_in(&self, range: &Range<usize>) -> Vec<String> {
        let first = self.tokens.partition_point(|token| token.start().to_usize() < range.start);
        let inside = self.tokens[first..].iter().take_while(|token| token.start().to_usize() < range.end);
        let names = inside.filter(|token| token.kind() == RuffKind::Name);
        let mut names: Vec<String> = names.map(|token| self.text[token.range()].to_owned()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// `line` is the tokens of its first line.
fn kind_of(node: &Stmt, line: &[Token]) -> StatementKind {
    let assignment = |target: &Expr| {
        target
            .as_name_expr()
            .map_or(StatementKind::Other, |name| StatementKind::Assignment(name.id.to_string()))
    };
    match node {
        Stmt::Import(_) | Stmt::ImportFrom(_) => StatementKind::Import,
        Stmt::FunctionDef(function) => StatementKind::Function(function.name.to_string()),
        Stmt::ClassDef(class) => StatementKind::Class(class.name.to_string()),
        Stmt::Assign(assign) => assign.targets.first().map_or(StatementKind::Other, assignment),
        Stmt::AnnAssign(assign) if assign.value.is_some() => assignment(&assign.target),
        Stmt::Assert(_) => StatementKind::Assertion,
        Stmt::If(guard) if tests_module_name(&guard.test) => StatementKind::MainGuard,
        Stmt::Expr(statement) => {
            // A sentence may well start with a call.
            let next = line.iter().find(|token| token.start >= node.end().to_usize());
            let is_alone = next.is_none_or(|next| next.text == ";");
            let mut words = line.iter().filter(|token| token.text != "await");
            let name = words.next().filter(|first| first.kind == TokenKind::Name);
            let value = statement.value.as_await_expr().map_or(&statement.value, |awaited| &awaited.value);
            match (&**value, name) {
                (Expr::StringLiteral(_), _) if is_alone => StatementKind::Docstring,
                (Expr::Call(_), Some(name)) if is_alone => StatementKind::Call(name.text.clone()),
                _ => StatementKind::Other,
            }
        }
        _ => StatementKind::Other,
    }
}

fn tests_module_name(test: &Expr) -> bool {
    match test {
        Expr::Name(name) => name.id == "__name__",
        Expr::Compare(compare) => {
            [&*compare.left].into_iter().chain(&compare.comparators).any(tests_module_name)
        }
        Expr::BoolOp(all) => all.values.first().is_some_and(tests_module_name),
        _ => false,
    }
}

fn signature_of(node: &Stmt) -> Vec<String> {
    match node {
        Stmt::FunctionDef(function) => {
            function.parameters.iter().map(|parameter| parameter.name().to_string()).collect()
        }
        Stmt::ClassDef(class) => class.bases().iter().filter_map(last_name).map(str::to_owned).collect(),
        _ => Vec::new(),
    }
}
