//! Tests that stand under an `if`.

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Stmt};

use crate::names::Names;

/// Whether it is an `if` that has checked nothing when none of its conditions holds. A condition may itself be the
/// check, as in `if f() != 1: assert False`, or be repeated by the assertion.
pub fn may_check_nothing(stmt: &Stmt) -> bool {
    let Stmt::If(ast::StmtIf { test, elif_else_clauses: clauses, .. }) = stmt else { return false };
    let Some(others) = clauses.iter().map(|clause| clause.test.as_ref()).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let tested = others.into_iter().chain([&**test]).flat_map(operands).collect();
    let mut search = FailureSearch { tested, is_found: false };
    search.visit_stmt(stmt);
    !search.is_found
}

/// Looks for a statement that only reports what a condition has found.
struct FailureSearch<'a> {
    tested: Vec<ComparableExpr<'a>>,
    is_found: bool,
}

impl<'a> StatementVisitor<'a> for FailureSearch<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::Raise(_) => self.is_found = true,
            Stmt::Assert(assertion) => {
                let own = operands(&assertion.test);
                self.is_found |= own.is_empty() || own.iter().any(|operand| self.tested.contains(operand));
            }
            _ => walk_stmt(self, stmt),
        }
    }
}

/// What a condition is about, without its constants.
fn operands(condition: &Expr) -> Vec<ComparableExpr<'_>> {
    match condition {
        Expr::UnaryOp(negation) => operands(&negation.operand),
        Expr::BoolOp(logic) => logic.values.iter().flat_map(operands).collect(),
        Expr::Compare(test) => {
            [&*test.left].into_iter().chain(&test.comparators).flat_map(operands).collect()
        }
        _ if Names::of_expression(condition).read.is_empty() => Vec::new(),
        _ => vec![condition.into()],
    }
}
