//! Probes on each expression of one statement, which has its other probes already.

use std::cell::RefCell;

use blockwise_recording::log::Answer;
use blockwise_recording::program::Span;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::{Ranged, TextRange};

use super::nodes::Probes;
use crate::probe::Probe;

/// Returns each part that may get a value.
pub fn watch_parts(module: &mut ast::ModModule, span: Span, probes: &Probes) -> Vec<Answer> {
    let watcher = Watcher {
        statement: TextRange::new(span.start.into(), span.end.into()),
        probes,
        parts: RefCell::default(),
    };
    watcher.visit_body(&mut module.body);
    watcher.parts.take()
}

struct Watcher<'a> {
    statement: TextRange,
    probes: &'a Probes,
    parts: RefCell<Vec<Answer>>,
}

impl Watcher<'_> {
    fn probe_called_by(&self, expr: &Expr) -> Option<Probe> {
        let ast::ConstantValue::Str(mark) = &expr.as_call_expr()?.func.as_constant_expr()?.value else {
            return None;
        };
        self.probes.marked_by(mark)
    }

    fn wrap(&self, expr: &mut Expr) {
        let range = expr.range();
        if self.statement.contains_range(range) {
            self.parts.borrow_mut().push(Answer::HasPart(range.start().into()..range.end().into()));
            self.probes.wrap(Probe::Part(range.start().into(), range.end().into()), expr);
        }
    }

    /// What is called is left alone: `super` must stay as it is, and a function is no news.
    fn visit_callee(&self, callee: &mut Expr) {
        match (self.probe_called_by(callee), callee) {
            (Some(_), Expr::Call(probe)) => {
                probe.arguments.args.iter_mut().for_each(|inner| self.visit_callee(inner));
            }
            (_, callee) => transformer::walk_expr(self, callee),
        }
    }
}

impl Transformer for Watcher<'_> {
    fn visit_expr(&self, expr: &mut Expr) {
        let probe = self.probe_called_by(expr);
        let is_own_choice = expr
            .as_bool_op_expr()
            .is_some_and(|choice| !matches!(self.probe_called_by(&choice.values[0]), Some(Probe::Step(_))));
        let has_value = match expr {
            Expr::Call(call) => {
                match probe {
                    // The list stands for a set.
                    Some(Probe::Set(_) | Probe::WideLength) => {
                        call.arguments.args.iter_mut().for_each(|inner| self.visit_callee(inner));
                    }
                    _ => {
                        self.visit_callee(&mut call.func);
                        self.visit_arguments(&mut call.arguments);
                    }
                }
                matches!(probe, None | Some(Probe::Set(_)))
            }
            // A probe around `a and b` would make a condition test `a` twice.
            Expr::BoolOp(choice) if is_own_choice => {
                for operand in &mut choice.values {
                    if operand.is_literal_expr() { self.wrap(operand) } else { self.visit_expr(operand) }
                }
                let range = choice.range;
                self.parts.borrow_mut().extend(
                    self.statement
                        .contains_range(range)
                        .then(|| Answer::HasChoice(range.start().into()..range.end().into())),
                );
                false
            }
            _ => {
                transformer::walk_expr(self, expr);
                match &*expr {
                    Expr::Name(ast::ExprName { ctx, .. })
                    | Expr::Attribute(ast::ExprAttribute { ctx, .. })
                    | Expr::Subscript(ast::ExprSubscript { ctx, .. })
                    | Expr::List(ast::ExprList { ctx, .. }) => ctx.is_load(),
                    Expr::Tuple(tuple) => tuple.ctx.is_load() && !tuple.iter().any(Expr::is_slice_expr),
                    Expr::UnaryOp(unary) => !unary.operand.is_literal_expr(),
                    Expr::BoolOp(_)
                    | Expr::Starred(_)
                    | Expr::Slice(_)
                    | Expr::Lambda(_)
                    | Expr::Generator(_)
                    | Expr::Constant(_)
                    | Expr::Set(_) => false,
                    other => !other.is_literal_expr(),
                }
            }
        };
        if has_value {
            self.wrap(expr);
        }
    }

    // These are read back as text, or allow no calls.
    fn visit_annotation(&self, _: &mut Expr) {}
    fn visit_type_params(&self, _: &mut ast::TypeParams) {}
    fn visit_pattern(&self, _: &mut ast::Pattern) {}
}
