//! What each site reads and writes, and how far each loop reaches: what a slice is worked out from.

use blockwise_recording::program::{Callee, Guard, Import, ItemRead, Operator, Read, Site, Term};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustpython_literal::escape::UnicodeEscape;

use super::guards;
use crate::names::Names;

/// A term's parts are followed this deep, so that no source makes a recording deep.
const DEEPEST: usize = 12;

/// `sites` are all those of the module `body`.
pub fn note(sites: &mut [Site], body: &[Stmt]) {
    let mut sites: Vec<&mut Site> = sites.iter_mut().collect();
    sites.sort_by_key(|site| site.span.start);
    Noter { sites, ..Noter::default() }.visit_body(body);
}

/// For a site that lies inside another.
pub fn note_inner(site: &mut Site, expressions: &[&Expr]) {
    let mut noter = Noter { sites: vec![site], ..Noter::default() };
    expressions.iter().for_each(|expr| noter.visit_expr(expr));
}

#[derive(Default)]
struct Noter<'a> {
    /// In source order. No two overlap, since a compound statement's site is its header.
    sites: Vec<&'a mut Site>,
    /// Those of the comprehensions and lambdas around here, which are no variables of the frame.
    inner_names: Vec<String>,
    is_passed: bool,
    /// What must hold for the run to come to here.
    guards: Vec<Guard>,
}

impl Noter<'_> {
    fn site_at(&mut self, offset: TextSize) -> Option<&mut Site> {
        let after = self.sites.partition_point(|site| site.span.start <= offset.to_u32());
        self.sites[..after].last_mut().map(|site| &mut **site).filter(|site| site.span.end > offset.to_u32())
    }

    fn term(&self, expr: &Expr, depth: usize) -> Term {
        let inner = |expr: &Expr| Box::new(self.term(expr, depth + 1));
        match expr {
            _ if depth > DEEPEST => Term::Unknown,
            Expr::Name(name) if !self.inner_names.iter().any(|bound| *bound == name.id.as_str()) => {
                Term::Name(name.id.to_string())
            }
            Expr::Attribute(field) => Term::Field(inner(&field.value), field.attr.to_string()),
            Expr::Subscript(item) => Term::Item(inner(&item.value), inner(&item.slice)),
            Expr::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Int(number), .. }) => {
                number.as_i64().map_or(Term::Unknown, Term::Int)
            }
            Expr::StringLiteral(text) => UnicodeEscape::new_repr(text.value.to_str().as_ref())
                .str_repr()
                .to_string()
                .map_or(Term::Unknown, Term::Text),
            Expr::Tuple(tuple) => Term::Tuple(tuple.iter().map(|item| *inner(item)).collect()),
            Expr::UnaryOp(unary) if unary.op.is_u_sub() => {
                Term::Arithmetic(Box::new(Term::Int(0)), Operator::Subtract, inner(&unary.operand))
            }
            Expr::BinOp(binary) => operator(binary.op).map_or(Term::Unknown, |symbol| {
                Term::Arithmetic(inner(&binary.left), symbol, inner(&binary.right))
            }),
            Expr::Call(call) => match (call.func.as_name_expr(), &*call.arguments.args) {
                (Some(name), [only]) if name.id == "len" => Term::Length(inner(only)),
                _ => Term::Unknown,
            },
            _ => Term::Unknown,
        }
    }

    fn read(&mut self, expr: &Expr) {
        let read = Read { term: self.term(expr, 0), is_passed: self.is_passed };
        let is_item = matches!(read.term, Term::Item(..)) && !self.guards.contains(&guards::UNKNOWN);
        let item = is_item.then(|| ItemRead { term: read.term.clone(), guards: self.guards.clone() });
        let Some(site) = self.site_at(expr.start()) else { return };
        site.items_read.extend(item);
        if read.term != Term::Unknown && !site.reads.contains(&read) {
            site.reads.push(read);
        }
    }

    fn require(&mut self, test: &Expr, truth: bool) {
        self.guards.extend(guards::of_test(test, truth, &|expr| self.term(expr, 0)));
    }

    /// Returns whether it is one that may skip some of its parts.
    fn visit_skipping(&mut self, expr: &Expr) -> bool {
        let outer = self.guards.len();
        match expr {
            Expr::BoolOp(choice) => {
                for operand in &choice.values {
                    self.visit_expr(operand);
                    self.require(operand, choice.op.is_and());
                }
            }
            Expr::If(choice) => {
                self.visit_expr(&choice.test);
                for (branch, truth) in [(&choice.body, true), (&choice.orelse, false)] {
                    self.guards.truncate(outer);
                    self.require(&choice.test, truth);
                    self.visit_expr(branch);
                }
            }
            Expr::Compare(chain) => {
                self.visit_expr(&chain.left);
                let lefts = [&*chain.left].into_iter().chain(&chain.comparators);
                for ((left, &op), right) in lefts.zip(&chain.ops).zip(&chain.comparators) {
                    self.visit_expr(right);
                    self.guards.push(guards::of_comparison(
                        self.term(left, 0),
                        op,
                        self.term(right, 0),
                        true,
                    ));
                }
            }
            _ => return false,
        }
        self.guards.truncate(outer);
        true
    }

    /// The indexes along a place, and its root if that is no variable.
    fn visit_inside(&mut self, place: &Expr) {
        match place {
            Expr::Attribute(field) => self.visit_inside(&field.value),
            Expr::Subscript(item) => {
                self.visit_inside(&item.value);
                self.visit_expr(&item.slice);
            }
            Expr::Name(_) => {}
            other => self.visit_expr(other),
        }
    }

    fn visit_call(&mut self, call: &ast::ExprCall) {
        let was_passed = std::mem::replace(&mut self.is_passed, true);
        let arguments = call.arguments.args.iter().map(|argument| self.term(argument, 0)).collect();
        let callee = Callee { function: self.term(&call.func, 0), arguments };
        if let Some(site) = self.site_at(call.start()) {
            site.nests_calls |= was_passed;
            site.callees.push(callee);
        }
        self.visit_expr(call.func.as_attribute_expr().map_or(&call.func, |method| &method.value));
        self.visit_arguments(&call.arguments);
        self.is_passed = was_passed;
    }
}

fn imports(stmt: &Stmt) -> Vec<Import> {
    let import = |alias: &ast::Alias, module: &str, member: Option<String>| {
        let bound = alias.asname.as_ref().unwrap_or(&alias.name);
        Import { module: module.to_owned(), member, variable: bound.split('.').take(1).collect() }
    };
    match stmt {
        Stmt::Import(plain) => plain.names.iter().map(|alias| import(alias, &alias.name, None)).collect(),
        Stmt::ImportFrom(from) => {
            let module = from.module.as_deref().unwrap_or_default();
            from.names.iter().map(|alias| import(alias, module, Some(alias.name.to_string()))).collect()
        }
        _ => Vec::new(),
    }
}

fn operator(op: ast::Operator) -> Option<Operator> {
    Some(match op {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::FloorDiv => Operator::FloorDivide,
        ast::Operator::Mod => Operator::Modulo,
        _ => return None,
    })
}

impl<'a> Visitor<'a> for Noter<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::For(ast::StmtFor { body, .. }) | Stmt::While(ast::StmtWhile { body, .. }) => {
                self.site_at(stmt.start())
                    .into_iter()
                    .for_each(|site| site.loop_end = body.last().map(|last| last.end().into()));
            }
            Stmt::AugAssign(update) => self.read(&update.target),
            Stmt::Import(_) | Stmt::ImportFrom(_) => {
                self.site_at(stmt.start()).into_iter().for_each(|site| site.imports = imports(stmt));
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if self.visit_skipping(expr) {
            return;
        }
        let (outer_names, outer_guards) = (self.inner_names.len(), self.guards.len());
        match expr {
            Expr::Name(ast::ExprName { ctx, .. })
            | Expr::Attribute(ast::ExprAttribute { ctx, .. })
            | Expr::Subscript(ast::ExprSubscript { ctx, .. }) => {
                if ctx.is_load() {
                    self.read(expr);
                } else {
                    let term = self.term(expr, 0);
                    self.site_at(expr.start()).into_iter().for_each(|site| site.writes.push(term.clone()));
                }
                return self.visit_inside(expr);
            }
            Expr::Call(call) => return self.visit_call(call),
            Expr::ListComp(ast::ExprListComp { generators, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, .. })
            | Expr::DictComp(ast::ExprDictComp { generators, .. })
            | Expr::Generator(ast::ExprGenerator { generators, .. }) => {
                // The first iterable is worked out before the comprehension's own names exist.
                generators
                    .iter()
                    .take(1)
                    .filter(|first| first.iter.is_name_expr())
                    .for_each(|first| self.read(&first.iter));
                self.guards.push(guards::UNKNOWN);
                for generator in generators {
                    self.inner_names.extend(Names::of_expression(&generator.target).assigned);
                }
            }
            Expr::Lambda(lambda) => {
                self.guards.push(guards::UNKNOWN);
                self.inner_names.extend(
                    lambda
                        .parameters
                        .iter()
                        .flat_map(|all| all.iter())
                        .map(|parameter| parameter.name().to_string()),
                );
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
        self.inner_names.truncate(outer_names);
        self.guards.truncate(outer_guards);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
