//! The rewriting inside expressions: sets in CPython's order, integers that act as CPython's, and probes for `yield`.

use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};

use super::nodes::{self, Probes};
use crate::probe::{Probe, SetDisplay};

/// For code that is not recorded, but must still behave as CPython's would.
pub fn order_sets(module: &mut ast::ModModule) -> Probes {
    let probes = Probes::default();
    Rewriter { probes: &probes, is_recorded: false }.visit_body(&mut module.body);
    probes
}

pub struct Rewriter<'a> {
    pub probes: &'a Probes,
    /// Whether the code has steps, and they are logged.
    pub is_recorded: bool,
}

impl Rewriter<'_> {
    fn watch_yield(&self, expr: &mut Expr) {
        let Expr::Yield(yielding) = expr else { return };
        let none = nodes::constant(ast::ConstantValue::None, yielding.range);
        self.probes.wrap(Probe::Yield, yielding.value.get_or_insert_with(|| Box::new(none)));
    }

    fn mend_integers(&self, expr: &mut Expr) {
        let is_call_of =
            |call: &ast::ExprCall, name| call.func.as_name_expr().is_some_and(|own| own.id == name);
        let is_range =
            |argument: &Expr| argument.as_call_expr().is_some_and(|call| is_call_of(call, "range"));
        match expr {
            Expr::BinOp(quotient)
                if quotient.op.is_div() && is_constant(&quotient.left) && is_constant(&quotient.right) =>
            {
                self.probes.wrap(Probe::Unfolded, &mut quotient.left);
            }
            Expr::Call(call) if is_call_of(call, "len") && call.arguments.args.iter().any(is_range) => {
                self.probes.wrap(Probe::WideLength, &mut call.func);
            }
            _ => {}
        }
    }

    fn order_set(&self, expr: &mut Expr, only_iterated: bool) {
        let Expr::Set(ast::ExprSet { elts, range, .. }) = expr else { return };
        let is_copied = elts.len() > 2 && !only_iterated && elts.iter().all(is_constant);
        let display = if is_copied { SetDisplay::Constant } else { SetDisplay::Computed };
        let (items, range) = (nodes::list(std::mem::take(elts), *range), *range);
        *expr = self.probes.call(Probe::Set(display), vec![items], range);
    }
}

fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::UnaryOp(unary) => is_constant(&unary.operand),
        Expr::BinOp(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Tuple(tuple) => tuple.iter().all(is_constant),
        _ => expr.is_literal_expr(),
    }
}

impl Transformer for Rewriter<'_> {
    fn visit_stmt(&self, stmt: &mut Stmt) {
        if let Stmt::For(looping) = stmt {
            self.order_set(&mut looping.iter, true);
        }
        transformer::walk_stmt(self, stmt);
    }

    fn visit_comprehension(&self, comprehension: &mut ast::Comprehension) {
        self.order_set(&mut comprehension.iter, true);
        transformer::walk_comprehension(self, comprehension);
    }

    fn visit_expr(&self, expr: &mut Expr) {
        if let Expr::Compare(compare) = expr
            && let ([CmpOp::In | CmpOp::NotIn], [set @ Expr::Set(_)]) =
                (&*compare.ops, &mut *compare.comparators)
        {
            // Order cannot show here, and the compiler can keep such a set as a constant.
            self.visit_expr(&mut compare.left);
            return transformer::walk_expr(self, set);
        }
        self.order_set(expr, false);
        self.mend_integers(expr);
        transformer::walk_expr(self, expr);
        if let Expr::SetComp(comprehension) = expr {
            self.probes.wrap(Probe::SetMember, &mut comprehension.elt);
            self.probes.wrap(Probe::Set(SetDisplay::Comprehension), expr);
        }
        if self.is_recorded {
            self.watch_yield(expr);
        }
    }

    // These are read back as text, or allow no calls.
    fn visit_annotation(&self, _: &mut Expr) {}
    fn visit_type_params(&self, _: &mut ast::TypeParams) {}
    fn visit_pattern(&self, _: &mut ast::Pattern) {}
}
