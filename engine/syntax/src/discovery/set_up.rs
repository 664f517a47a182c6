//! The statements that are no tests, and serve nothing else. In the code, a repair must leave them alone.

use std::collections::BTreeSet;

use blockwise_recording::program::Source;
use ruff_python_ast::{Expr, Stmt};

use super::functions;
use super::roles::{Role, Roles, called_name};
use crate::names::{Names, is_definition};
use crate::unit::for_each_expression;
use crate::{Unit, has_decorator};

/// In the order of the text.
pub fn statements<'a>(unit: &'a Unit<'_>, roles: &Roles) -> Vec<&'a Stmt> {
    let (others, tests): (Vec<_>, Vec<_>) =
        roles.flattened(&unit.module.body).into_iter().partition(|stmt| roles.role(stmt) == Role::Other);
    if unit.source == Source::Tests {
        return others;
    }
    let helpers = functions::helper_names(unit);
    let is_helper = |stmt: &Stmt| {
        let name = stmt.as_function_def_stmt().map(|function| function.name.as_str()).or(called_name(stmt));
        name.is_some_and(|name| helpers.contains(name)) || is_fixture(stmt)
    };
    let serves_tests = tests.into_iter().chain(others.iter().copied().filter(|stmt| is_helper(stmt)));
    let mut needed: BTreeSet<String> = serves_tests.flat_map(Names::free_in).collect();
    if needed.is_empty() {
        return Vec::new();
    }
    let variables = variables(&others);
    let (mut plain, program): (Vec<_>, Vec<_>) =
        others.iter().copied().filter(|stmt| !is_helper(stmt)).partition(|stmt| is_plain(stmt));
    // What the program reads is its own, and so is all that this is made from.
    let mut programs: BTreeSet<String> = program.into_iter().flat_map(Names::free_in).collect();
    while let Some(at) = plain.iter().position(|stmt| !touched(stmt, &variables).is_disjoint(&programs)) {
        programs.extend(Names::free_in(plain.remove(at)));
    }
    let mut found = Vec::new();
    for stmt in others.into_iter().rev() {
        let is_candidate = plain.pop_if(|last| std::ptr::eq(*last, stmt)).is_some();
        if is_helper(stmt) || (is_candidate && !touched(stmt, &variables).is_disjoint(&needed)) {
            needed.extend(Names::free_in(stmt));
            found.push(stmt);
        }
    }
    found.reverse();
    found
}

/// The names that these statements assign, outside their functions and classes.
pub fn variables(statements: &[&Stmt]) -> BTreeSet<String> {
    statements.iter().filter(|stmt| !is_definition(stmt)).flat_map(|stmt| Names::of(stmt).assigned).collect()
}

/// What a statement assigns, or else the variables that it may change in place.
pub fn touched(stmt: &Stmt, variables: &BTreeSet<String>) -> BTreeSet<String> {
    let Names { assigned, read, .. } = Names::of(stmt);
    match stmt {
        Stmt::Assign(_) | Stmt::AnnAssign(_) if !assigned.is_empty() => assigned.into_iter().collect(),
        _ => read.intersection(variables).cloned().chain(assigned).collect(),
    }
}

fn is_fixture(stmt: &Stmt) -> bool {
    stmt.as_function_def_stmt().is_some_and(|function| has_decorator(function, &["fixture"]))
}

/// It only passes values on, so it has no logic of its own in which the bug could be.
fn is_plain(stmt: &Stmt) -> bool {
    let mut has_logic = false;
    for_each_expression(std::slice::from_ref(stmt), |expr| {
        let operates = matches!(
            expr,
            Expr::BinOp(_) | Expr::BoolOp(_) | Expr::Compare(_) | Expr::If(_) | Expr::Subscript(_)
        );
        has_logic |= operates && !Names::of_expression(expr).read.is_empty();
    });
    !has_logic && matches!(stmt, Stmt::Assign(_) | Stmt::AnnAssign(_) | Stmt::Expr(_))
}
