//! The rewriting inside expressions: probes that see changes in place, and sets in CPython's order.

use blockwise_syntax::last_name;
use blockwise_syntax::names::Names;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use ruff_text_size::Ranged;

use super::nodes::{self, Probes};
use crate::probe::{Probe, SetDisplay};
use crate::recorder::effects::{is_harmless_builtin, is_harmless_method};

/// For code that is not recorded, but must still behave as CPython's would.
pub fn order_sets(module: &mut ast::ModModule) -> Probes {
    let probes = Probes::default();
    Rewriter { probes: &probes, watched: None }.visit_body(&mut module.body);
    probes
}

pub struct Rewriter<'a> {
    pub probes: &'a Probes,
    /// The whole program's names, if it is being recorded.
    pub watched: Option<&'a Names>,
}

impl Rewriter<'_> {
    fn watch(&self, expr: &mut Expr, names: &Names) {
        match expr {
            Expr::Call(call) => {
                if last_name(&call.func) == Some("map")
                    && call.arguments.args.first().and_then(last_name).is_some()
                {
                    self.watch_callee(&mut call.arguments.args[0], names);
                }
                self.watch_callee(&mut call.func, names);
            }
            Expr::Attribute(attribute) if !attribute.ctx.is_load() => {
                self.probes.wrap(Probe::Store, &mut attribute.value);
            }
            Expr::Subscript(subscript) if !subscript.ctx.is_load() => {
                self.probes.wrap(Probe::Store, &mut subscript.value);
                let has_slice = subscript.slice.is_slice_expr()
                    || subscript
                        .slice
                        .as_tuple_expr()
                        .is_some_and(|tuple| tuple.iter().any(Expr::is_slice_expr));
                if !has_slice {
                    self.probes.wrap(Probe::Key, &mut subscript.slice);
                }
            }
            Expr::Yield(yielding) => {
                let range = yielding.range;
                let value = yielding
                    .value
                    .get_or_insert_with(|| Box::new(nodes::constant(ast::ConstantValue::None, range)));
                self.probes.wrap(Probe::Yield, value);
            }
            _ => {}
        }
    }

    fn watch_callee(&self, callee: &mut Expr, names: &Names) {
        let is_harmless = match &*callee {
            Expr::Name(name) => {
                let among = |list: &[String]| list.iter().any(|other| *other == name.id.as_str());
                let rebound = among(&names.assigned)
                    || among(&names.imported)
                    || names.parameters.contains(name.id.as_str());
                // The user's own functions record themselves.
                !rebound && (among(&names.defined) || is_harmless_builtin(&name.id))
            }
            // A module's function may have such a name, and do anything.
            Expr::Attribute(method) => {
                let is_imported =
                    |owner: &ast::ExprName| names.imported.iter().any(|name| name == owner.id.as_str());
                is_harmless_method(&method.attr) && !method.value.as_name_expr().is_some_and(is_imported)
            }
            other => other.is_constant_expr(),
        };
        if !is_harmless {
            self.probes.wrap(Probe::Callee, callee);
        }
    }

    fn order_set(&self, expr: &mut Expr, only_iterated: bool) {
        let range = expr.range();
        let (display, items) = match nodes::take(expr) {
            Expr::Set(set) => {
                let is_copied = set.elts.len() > 2 && !only_iterated && set.elts.iter().all(is_constant);
                (
                    if is_copied { SetDisplay::Constant } else { SetDisplay::Computed },
                    nodes::list(set.elts, range),
                )
            }
            Expr::SetComp(ast::ExprSetComp { node_index, range, elt, generators }) => (
                SetDisplay::Computed,
                Expr::ListComp(ast::ExprListComp { node_index, range, elt, generators }),
            ),
            other => return *expr = other,
        };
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
        // `x.field += y` and `x[key] += y` may also change the object that they find there.
        if let (Some(_), Stmt::AugAssign(update)) = (self.watched, stmt) {
            let (receiver, field) = match &mut *update.target {
                Expr::Attribute(attribute) => {
                    (&mut attribute.value, ast::ConstantValue::Str(attribute.attr.as_str().into()))
                }
                Expr::Subscript(subscript) => (&mut subscript.value, ast::ConstantValue::None),
                _ => return,
            };
            let range = receiver.range();
            let arguments = vec![nodes::take(receiver), nodes::constant(field, range)];
            **receiver = self.probes.call(Probe::Update { extends: update.op.is_add() }, arguments, range);
        }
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
        transformer::walk_expr(self, expr);
        if let Some(names) = self.watched {
            self.watch(expr, names);
        }
    }

    // These are read back as text, or allow no calls.
    fn visit_annotation(&self, _: &mut Expr) {}
    fn visit_type_params(&self, _: &mut ast::TypeParams) {}
    fn visit_pattern(&self, _: &mut ast::Pattern) {}
}
