//! Which names a piece of syntax reads and binds, and a few other things that it may contain.

use std::collections::BTreeSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{ExceptHandler, Expr, Identifier, Parameter, Pattern, Stmt};

#[derive(Default)]
pub struct Names {
    pub read: BTreeSet<String>,
    /// Assigned, deleted or captured, in source order.
    pub assigned: Vec<String>,
    /// By `def` or `class`.
    pub defined: Vec<String>,
    pub imported: Vec<String>,
    /// The modules that are imported by their full names.
    pub modules: Vec<String>,
    pub parameters: BTreeSet<String>,
    pub globals: BTreeSet<String>,
    pub imports_all: bool,
    pub suspends: bool,
    pub asserts: bool,
    pub calls: bool,
    /// Such as `self.assertEqual(a, b)` or `mock.assert_called()`.
    pub calls_assertion: bool,
    pub returns_value: bool,
    /// Whether the program could notice an object living a little longer.
    pub has_finalizers: bool,
    header_only: bool,
}

impl Names {
    pub fn of_body(body: &[Stmt]) -> Self {
        let mut names = Self::default();
        names.visit_body(body);
        names
    }

    pub fn of(stmt: &Stmt) -> Self {
        Self::of_body(std::slice::from_ref(stmt))
    }

    /// Of what `visit` looks at, without the statements nested in it.
    pub fn of_header(visit: impl FnOnce(&mut Self)) -> Self {
        let mut names = Self { header_only: true, ..Self::default() };
        visit(&mut names);
        names
    }

    pub fn of_expression(expr: &Expr) -> Self {
        Self::of_header(|names| names.visit_expr(expr))
    }

    /// What a definition's decorators, defaults and bases read.
    pub fn read_by_header(stmt: &Stmt) -> BTreeSet<String> {
        Self::of_header(|names| names.visit_stmt(stmt)).read
    }

    /// What a statement takes from the scope that it stands in.
    pub fn free_in(stmt: &Stmt) -> BTreeSet<String> {
        let inner = match stmt {
            Stmt::ClassDef(class) => class.body.iter().flat_map(Self::free_in).collect(),
            Stmt::FunctionDef(_) => {
                let Self { read, assigned, parameters, globals, .. } = Self::of(stmt);
                let is_free = |name: &String| !assigned.contains(name) && !parameters.contains(name);
                read.into_iter().filter(is_free).chain(globals).collect()
            }
            Stmt::AugAssign(update) => Self::of_expression(&update.target).assigned.into_iter().collect(),
            _ => Self::of(stmt).read,
        };
        &inner | &Self::read_by_header(stmt)
    }

    pub fn bound(&self) -> impl Iterator<Item = &String> {
        self.assigned.iter().chain(&self.defined).chain(&self.imported)
    }

    pub fn mentions_any(&self, others: &BTreeSet<String>) -> bool {
        self.read.iter().chain(self.bound()).any(|name| others.contains(name))
    }
}

pub fn is_definition(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::FunctionDef(_) | Stmt::ClassDef(_))
}

/// By this pattern itself, and not by those inside it.
pub fn captured_by(pattern: &Pattern) -> Option<&Identifier> {
    match pattern {
        Pattern::MatchAs(capture) => capture.name.as_ref(),
        Pattern::MatchStar(star) => star.name.as_ref(),
        Pattern::MatchMapping(mapping) => mapping.rest.as_ref(),
        _ => None,
    }
}

impl<'a> Visitor<'a> for Names {
    fn visit_body(&mut self, body: &'a [Stmt]) {
        if !self.header_only {
            visitor::walk_body(self, body);
        }
    }

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => {
                self.has_finalizers |= function.name.as_str() == "__del__";
                self.defined.push(function.name.to_string());
            }
            Stmt::ClassDef(class) => self.defined.push(class.name.to_string()),
            Stmt::Assert(_) => self.asserts = true,
            Stmt::Return(exit) => self.returns_value |= exit.value.is_some(),
            Stmt::Global(global) => self.globals.extend(global.names.iter().map(ToString::to_string)),
            Stmt::Import(import) => {
                self.modules.extend(import.names.iter().map(|alias| alias.name.to_string()));
            }
            Stmt::ImportFrom(import) => {
                self.has_finalizers |= import.module.as_deref() == Some("weakref");
                self.modules
                    .extend(import.module.iter().filter(|_| import.level == 0).map(ToString::to_string));
            }
            Stmt::Try(_) | Stmt::With(_) => {
                // An abandoned generator runs its clean-up when it is freed.
                let outer = std::mem::take(&mut self.suspends);
                visitor::walk_stmt(self, stmt);
                self.has_finalizers |= self.suspends;
                self.suspends |= outer;
                return;
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_alias(&mut self, alias: &'a ruff_python_ast::Alias) {
        self.has_finalizers |= matches!(alias.name.as_str(), "weakref" | "gc");
        match alias.asname.as_ref().unwrap_or(&alias.name).split('.').next() {
            Some("*") => self.imports_all = true,
            name => self.imported.extend(name.map(str::to_owned)),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_load() => drop(self.read.insert(name.id.to_string())),
            Expr::Name(name) => self.assigned.push(name.id.to_string()),
            Expr::Yield(_) | Expr::YieldFrom(_) | Expr::Await(_) => self.suspends = true,
            Expr::Call(call) => {
                self.calls = true;
                let name = super::last_name(&call.func).unwrap_or_default();
                self.asserts |= name == "raises";
                self.calls_assertion |= name.starts_with("assert");
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_parameter(&mut self, parameter: &'a Parameter) {
        self.parameters.insert(parameter.name.to_string());
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        self.assigned.extend(clause.name.as_ref().map(ToString::to_string));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        self.assigned.extend(captured_by(pattern).map(ToString::to_string));
        visitor::walk_pattern(self, pattern);
    }
}
