//! Which names a piece of syntax reads and binds, and a few other things that it may contain.

use std::collections::BTreeSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{ExceptHandler, Expr, Parameter, Pattern, Stmt};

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
    pub imports_all: bool,
    pub suspends: bool,
    pub asserts: bool,
    pub calls: bool,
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

    pub fn bound(&self) -> impl Iterator<Item = &String> {
        self.assigned.iter().chain(&self.defined).chain(&self.imported)
    }

    pub fn mentions_any(&self, others: &BTreeSet<String>) -> bool {
        self.read.iter().chain(self.bound()).any(|name| others.contains(name))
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
                self.asserts |= super::last_name(&call.func) == Some("raises");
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
        let captured = match pattern {
            Pattern::MatchAs(capture) => capture.name.as_ref(),
            Pattern::MatchStar(star) => star.name.as_ref(),
            Pattern::MatchMapping(mapping) => mapping.rest.as_ref(),
            _ => None,
        };
        self.assigned.extend(captured.map(ToString::to_string));
        visitor::walk_pattern(self, pattern);
    }
}
