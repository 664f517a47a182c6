//! Sends `text += piece` and `text = text + piece` through a probe, for the variables that start as a string.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use super::nodes::{self, Probes};
use crate::probe::Probe;

pub fn append_in_place(body: &mut [Stmt], probes: &Probes) {
    let mut texts = Texts::default();
    texts.visit_body(body);
    if !texts.0.is_empty() {
        Appender { probes, texts }.visit_body(body);
    }
}

#[derive(Default)]
struct Texts(FxHashSet<ast::name::Name>);

impl StatementVisitor<'_> for Texts {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        let (targets, value) = match stmt {
            Stmt::Assign(assign) => (&assign.targets[..], &assign.value),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                (std::slice::from_ref(&**target), value)
            }
            _ => return statement_visitor::walk_stmt(self, stmt),
        };
        let names = targets.iter().filter_map(Expr::as_name_expr).map(|name| name.id.clone());
        self.0.extend(names.filter(|_| value.is_string_literal_expr() || value.is_f_string_expr()));
    }
}

struct Appender<'a> {
    probes: &'a Probes,
    texts: Texts,
}

impl Appender<'_> {
    fn text<'e>(&self, expr: &'e Expr) -> Option<&'e ast::ExprName> {
        expr.as_name_expr().filter(|name| self.texts.0.contains(&name.id))
    }

    /// The variable, the piece, and whether the operator is `+=`.
    fn parts<'s>(&self, stmt: &'s mut Stmt) -> Option<(ast::ExprName, &'s mut Expr, bool)> {
        match stmt {
            Stmt::AugAssign(change) if change.op.is_add() => {
                Some((self.text(&change.target)?.clone(), &mut *change.value, true))
            }
            Stmt::Assign(assign) => {
                let ([target], Expr::BinOp(sum)) = (&assign.targets[..], &mut *assign.value) else {
                    return None;
                };
                let name = self.text(&sum.left).filter(|_| sum.op.is_add())?;
                (self.text(target)?.id == name.id)
                    .then(|| name.clone())
                    .map(|name| (name, &mut *sum.right, false))
            }
            _ => None,
        }
    }
}

impl Transformer for Appender<'_> {
    fn visit_stmt(&self, stmt: &mut Stmt) {
        // A class's body may read a global and assign its own variable.
        if let Stmt::ClassDef(class) = stmt {
            let methods = class.body.iter_mut().filter(|stmt| stmt.is_function_def_stmt());
            return methods.for_each(|method| self.visit_stmt(method));
        }
        let range = stmt.as_assign_stmt().map_or(stmt.range(), |assign| assign.value.range());
        let Some((name, piece, is_augmented)) = self.parts(stmt) else {
            return transformer::walk_stmt(self, stmt);
        };
        let variable = |ctx| Expr::Name(ast::ExprName { ctx, ..name.clone() });
        let arguments = vec![variable(ExprContext::Load), nodes::take(piece), variable(ExprContext::Load)];
        let value = self.probes.call(Probe::Append { is_augmented }, arguments, range);
        *stmt = nodes::assignment(variable(ExprContext::Store), value, range);
    }

    fn visit_expr(&self, _: &mut Expr) {}
}
