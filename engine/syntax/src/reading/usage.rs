//! What statements read from, and write to, the scope that they stand in.

use std::collections::BTreeSet;
use std::ops::Range;

use blockwise_running::parser::Facts;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Comprehension, ExceptHandler, Expr, Parameters, Pattern, Stmt};
use ruff_text_size::Ranged;

use crate::docstring;
use crate::names::Names;

pub fn facts(statements: &[&Stmt]) -> Facts {
    let mut usage = Usage::default();
    statements.iter().for_each(|stmt| usage.visit_stmt(stmt));
    Facts {
        reads: usage.reads.into_iter().collect(),
        reaches_into: usage.reaches_into.into_iter().collect(),
        writes: usage.binds.union(&usage.changes).cloned().collect(),
        asserts: usage.asserts,
        returns: usage.returns,
        docstrings: usage.docstrings,
        ..Facts::default()
    }
}

/// Of one scope, with what the scopes inside it need from it.
#[derive(Default)]
struct Usage {
    reads: BTreeSet<String>,
    reaches_into: BTreeSet<String>,
    binds: BTreeSet<String>,
    /// Given an attribute or an item.
    changes: BTreeSet<String>,
    /// Declared `global` or `nonlocal`.
    outer: BTreeSet<String>,
    asserts: bool,
    returns: bool,
    docstrings: Vec<Range<usize>>,
}

impl Usage {
    fn with_parameters(parameters: Option<&Parameters>) -> Self {
        let names = parameters.into_iter().flatten().map(|parameter| parameter.name().to_string());
        Self { binds: names.collect(), ..Self::default() }
    }

    fn absorb(&mut self, inner: Self) {
        let is_free = |name: &String| !inner.binds.contains(name) || inner.outer.contains(name);
        self.reads.extend(inner.reads.into_iter().filter(is_free));
        self.reaches_into.extend(inner.reaches_into.into_iter().filter(is_free));
        self.asserts |= inner.asserts;
        self.docstrings.extend(inner.docstrings);
    }

    fn definition(
        &mut self,
        name: &str,
        decorators: &[ast::Decorator],
        body: &[Stmt],
        mut inner: Self,
    ) -> Self {
        self.binds.insert(name.to_owned());
        decorators.iter().for_each(|decorator| self.visit_decorator(decorator));
        inner.docstrings.extend(docstring(body).map(|string| string.range().to_std_range()));
        inner.visit_body(body);
        inner
    }

    fn comprehension(&mut self, expr: &Expr, generators: &[Comprehension]) {
        // The first iterable is worked out before the comprehension's own names exist.
        let first = generators.first().and_then(|first| first.iter.as_name_expr());
        self.reads.extend(first.map(|name| name.id.to_string()));
        let mut inner = Self::default();
        visitor::walk_expr(&mut inner, expr);
        self.absorb(inner);
    }
}

impl<'a> Visitor<'a> for Usage {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => {
                self.visit_parameters(&function.parameters);
                function.returns.iter().for_each(|annotation| self.visit_expr(annotation));
                let inner = Self::with_parameters(Some(&function.parameters));
                let inner = self.definition(&function.name, &function.decorator_list, &function.body, inner);
                return self.absorb(inner);
            }
            Stmt::ClassDef(class) => {
                class.arguments.iter().for_each(|bases| self.visit_arguments(bases));
                let inner = self.definition(&class.name, &class.decorator_list, &class.body, Self::default());
                // A class's own names hide nothing from its methods.
                return self.absorb(Self { binds: BTreeSet::new(), ..inner });
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outer.extend(names.iter().map(ToString::to_string));
                self.reads.extend(names.iter().map(ToString::to_string));
            }
            Stmt::Import(_) => self.binds.extend(Names::of(stmt).imported),
            Stmt::ImportFrom(import) => {
                let names = Names::of(stmt);
                let module = import.module.as_deref().unwrap_or_default();
                self.binds.extend(names.imports_all.then(|| format!("{module}.*")));
                self.binds.extend(names.imported);
            }
            Stmt::AugAssign(update) => {
                self.reads.extend(update.target.as_name_expr().map(|name| name.id.to_string()));
            }
            Stmt::Assert(_) => self.asserts = true,
            Stmt::Return(_) => self.returns = true,
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) => {
                if !name.ctx.is_store() {
                    self.reads.insert(name.id.to_string());
                }
                if name.ctx.is_store() || name.ctx.is_del() {
                    self.binds.insert(name.id.to_string());
                }
            }
            Expr::Attribute(ast::ExprAttribute { value, ctx, .. })
            | Expr::Subscript(ast::ExprSubscript { value, ctx, .. }) => {
                let owner = value.as_name_expr().map(|name| name.id.to_string());
                self.changes.extend(owner.clone().filter(|_| ctx.is_store()));
                self.reaches_into.extend(owner);
            }
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|parameters| self.visit_parameters(parameters));
                let mut inner = Self::with_parameters(lambda.parameters.as_deref());
                inner.visit_expr(&lambda.body);
                return self.absorb(inner);
            }
            Expr::ListComp(ast::ExprListComp { generators, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, .. })
            | Expr::DictComp(ast::ExprDictComp { generators, .. })
            | Expr::Generator(ast::ExprGenerator { generators, .. }) => {
                return self.comprehension(expr, generators);
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        self.binds.extend(clause.name.as_ref().map(ToString::to_string));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let names = Names::of_header(|names| names.visit_pattern(pattern));
        self.binds.extend(names.assigned);
        self.reads.extend(names.read);
    }
}
