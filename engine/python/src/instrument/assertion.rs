//! Reads from an assertion's shape which part is the answer and which the expectation.

use blockwise_recording::log::{Assertion, Operand};
use blockwise_recording::program::SiteId;
use blockwise_syntax::last_name;
use blockwise_syntax::names::Names;
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use ruff_text_size::Ranged;

use super::nodes::Probes;
use crate::probe::Probe;

/// Wraps the two sides in probes.
pub fn instrument(
    stmt: &mut Stmt,
    site: impl Fn() -> SiteId,
    text: &str,
    probes: &Probes,
) -> Option<Assertion> {
    let mut parts = match stmt {
        // `assert False, "why"` has nothing to compare, and its message says it all.
        Stmt::Assert(assert) if assert.test.is_literal_expr() => return None,
        Stmt::Assert(assert) => of_condition(&mut assert.test, text),
        Stmt::Expr(expression) => of_unittest(expression.value.as_call_expr_mut()?)?,
        _ => return None,
    };
    let subject = blockwise_project::text::one_line(&text[parts.actual.range()]);
    let site = site();
    probes.wrap(Probe::Operand(site, Operand::Actual), parts.actual);
    if let Some(mut expected) = parts.expected {
        if is_call_of(expected, "approx", 1) {
            expected = &mut expected.as_call_expr_mut()?.arguments.args[0];
            parts.relation = format!("{} about", parts.relation);
        }
        probes.wrap(Probe::Operand(site, Operand::Expected), expected);
    }
    Some(Assertion { site, subject, relation: parts.relation })
}

struct Parts<'a> {
    actual: &'a mut Expr,
    expected: Option<&'a mut Expr>,
    relation: String,
}

impl<'a> Parts<'a> {
    fn truth(actual: &'a mut Expr, truth: bool) -> Self {
        Self { actual, expected: None, relation: format!("a {truth} value") }
    }

    /// The side that computes more is the answer; `relations` has the wording for each way round.
    fn pair(left: &'a mut Expr, right: &'a mut Expr, relations: (&str, &str)) -> Self {
        let (actual, expected, relation) = if computes(right) > computes(left) {
            (right, left, relations.1)
        } else {
            (left, right, relations.0)
        };
        Self { actual, expected: Some(expected), relation: relation.to_owned() }
    }

    fn arguments(call: &'a mut ast::ExprCall, relations: (&str, &str)) -> Option<Self> {
        match &mut *call.arguments.args {
            [left, right, ..] if !left.is_starred_expr() && !right.is_starred_expr() => {
                Some(Self::pair(left, right, relations))
            }
            _ => None,
        }
    }
}

fn computes(expr: &Expr) -> (bool, bool) {
    let names = Names::of_expression(expr);
    (names.calls && !is_call_of(expr, "approx", 1), !names.read.is_empty())
}

fn is_call_of(expr: &Expr, name: &str, arguments: usize) -> bool {
    expr.as_call_expr().is_some_and(|call| {
        last_name(&call.func) == Some(name)
            && call.arguments.args.len() == arguments
            && !call.arguments.args.iter().any(Expr::is_starred_expr)
    })
}

fn of_condition<'a>(test: &'a mut Expr, text: &str) -> Parts<'a> {
    let is_pair = is_call_of(test, "isclose", 2)
        || test.as_compare_expr().is_some_and(|compare| compare.ops.len() == 1);
    let is_negation = test.as_unary_op_expr().is_some_and(|unary| unary.op.is_not());
    if !is_pair && !is_negation {
        return Parts::truth(test, true);
    }
    match test {
        Expr::UnaryOp(negation) => Parts::truth(&mut negation.operand, false),
        Expr::Compare(compare) => of_comparison(compare, text),
        Expr::Call(call) => Parts::arguments(call, ("about", "about")).expect("it has two plain arguments"),
        other => Parts::truth(other, true),
    }
}

fn of_comparison<'a>(compare: &'a mut ast::ExprCompare, text: &str) -> Parts<'a> {
    let (op, left, right) = (compare.ops[0], &mut *compare.left, &mut compare.comparators[0]);
    let is_difference =
        |call: &ast::ExprCall| call.arguments.args[0].as_bin_op_expr().is_some_and(|inner| inner.op.is_sub());
    let is_tolerance = matches!(op, CmpOp::Lt | CmpOp::LtE)
        && (is_call_of(left, "abs", 1) || is_call_of(left, "fabs", 1))
        && left.as_call_expr().is_some_and(is_difference);
    if !is_tolerance {
        return Parts::pair(left, right, relations(op));
    }
    let within = format!("within {} of", &text[right.range()]);
    let difference = left.as_call_expr_mut().and_then(|call| call.arguments.args[0].as_bin_op_expr_mut());
    let difference = difference.expect("it is abs(a - b)");
    Parts::pair(&mut difference.left, &mut difference.right, (&within, &within))
}

fn relations(op: CmpOp) -> (&'static str, &'static str) {
    match op {
        CmpOp::Eq | CmpOp::Is => ("", ""),
        CmpOp::NotEq | CmpOp::IsNot => ("anything but", "anything but"),
        CmpOp::Lt => ("less than", "more than"),
        CmpOp::LtE => ("at most", "at least"),
        CmpOp::Gt => ("more than", "less than"),
        CmpOp::GtE => ("at least", "at most"),
        CmpOp::In => ("something in", "it to contain"),
        CmpOp::NotIn => ("something not in", "it not to contain"),
    }
}

fn of_unittest(call: &mut ast::ExprCall) -> Option<Parts<'_>> {
    let method = call.func.as_attribute_expr()?.attr.strip_prefix("assert")?;
    let relations = match method {
        "True" | "False" => {
            let truth = method == "True";
            return call
                .arguments
                .args
                .first_mut()
                .filter(|value| !value.is_starred_expr())
                .map(|value| Parts::truth(value, truth));
        }
        "Equal" | "Is" | "ListEqual" | "DictEqual" | "SetEqual" | "TupleEqual" => relations(CmpOp::Eq),
        "NotEqual" | "IsNot" => relations(CmpOp::NotEq),
        "AlmostEqual" => ("about", "about"),
        "Less" => relations(CmpOp::Lt),
        "LessEqual" => relations(CmpOp::LtE),
        "Greater" => relations(CmpOp::Gt),
        "GreaterEqual" => relations(CmpOp::GtE),
        "In" => relations(CmpOp::In),
        "NotIn" => relations(CmpOp::NotIn),
        _ => return None,
    };
    Parts::arguments(call, relations)
}
