//! Sorts a file's statements into tests, test runners and everything else.

use std::collections::BTreeSet;

use blockwise_recording::program::{Source, Span};
use blockwise_running::suite::is_marked_hidden;
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use super::functions;
use crate::names::{Names, is_definition};
use crate::unit::for_each_expression;
use crate::{Unit, last_name};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Other,
    /// An assertion, a compound statement with assertions in it, or a call of a test function.
    Test,
    /// It would start a test runner, or the tests that pytest runs, or is an assertion that cannot fail.
    Dropped,
    /// HumanEval's `def check(candidate)`, whose statements are sorted in turn.
    Check,
    /// The one call of that function, or a function that does nothing but make it.
    CheckCall,
    /// `if __name__ == "__main__":`, whose statements are sorted in turn.
    MainGuard,
    /// A function or class for pytest.
    Holder,
    /// A test function that the file calls itself, so that it runs as part of the script.
    CalledTest,
}

pub struct Roles(FxHashMap<TextSize, Role>);

/// The functions that a statement may call in order to test.
#[derive(Default)]
struct Testers {
    holders: BTreeSet<String>,
    /// Of those, the ones that the file calls itself.
    called: BTreeSet<String>,
    /// The functions that do nothing but call tests, and print.
    drivers: BTreeSet<String>,
    /// `check`, and a function that only calls it.
    harness: BTreeSet<String>,
    /// The functions that check one case, such as a `check` that is called several times. Each call is a test.
    helpers: BTreeSet<String>,
}

impl Roles {
    pub fn of(unit: &Unit<'_>) -> Self {
        let (mut roles, body) = (Self(FxHashMap::default()), &unit.module.body);
        let mut testers = Testers { holders: functions::test_names(unit), ..Testers::default() };
        let (harness, called) = (harness(unit), called_names(body));
        let checkers =
            if unit.source == Source::Tests { functions::checker_names(unit) } else { BTreeSet::new() };
        // One with no parameters, such as `main`, is the rest of the script, unless its call is to be a hidden test.
        let is_helper = |function: &ast::StmtFunctionDef| {
            let is_hidden_call = |stmt: &Stmt| {
                called_name(stmt) == Some(function.name.as_str())
                    && unit.lines_of(stmt).lines().any(is_marked_hidden)
            };
            checkers.contains(function.name.as_str())
                && (!function.parameters.is_empty() || body.iter().any(is_hidden_call))
        };
        for stmt in body {
            let role = match stmt {
                Stmt::FunctionDef(function) if harness.contains(&function.name.as_str()) => {
                    testers.harness.insert(function.name.to_string());
                    if function.name.as_str() == "check" { Role::Check } else { Role::CheckCall }
                }
                Stmt::FunctionDef(function)
                    if testers.holders.contains(function.name.as_str())
                        && function.decorator_list.is_empty()
                        && called.contains(function.name.as_str()) =>
                {
                    testers.called.insert(function.name.to_string());
                    Role::CalledTest
                }
                Stmt::FunctionDef(function) if is_driver(function, &testers.holders) => {
                    testers.drivers.insert(function.name.to_string());
                    Role::Holder
                }
                Stmt::FunctionDef(ast::StmtFunctionDef { name, .. })
                | Stmt::ClassDef(ast::StmtClassDef { name, .. })
                    if testers.holders.contains(name.as_str()) =>
                {
                    Role::Holder
                }
                Stmt::FunctionDef(function) if is_check(function, unit) || is_helper(function) => {
                    testers.helpers.insert(function.name.to_string());
                    continue;
                }
                _ => continue,
            };
            roles.0.insert(stmt.start(), role);
        }
        roles.sort(body, unit.source == Source::Tests, &testers, &mut BTreeSet::new());
        roles
    }

    /// `derived` grows to hold the names that come from the program's own functions and classes.
    fn sort(&mut self, body: &[Stmt], is_all_tests: bool, testers: &Testers, derived: &mut BTreeSet<String>) {
        for stmt in body {
            let names = Names::of(stmt);
            let is_definition = is_definition(stmt);
            // In the code, an assertion that involves none of the program's functions is its own sanity check.
            let involves_program = names.mentions_any(derived);
            let asserts = names.asserts || (names.calls && !names.read.is_disjoint(&testers.helpers));
            let defines_tests = names.defined.iter().any(|name| testers.holders.contains(name));
            let role = match stmt {
                _ if self.0.contains_key(&stmt.start()) => self.role(stmt),
                Stmt::If(guard) if is_main_guard(guard) => Role::MainGuard,
                Stmt::Assert(assert)
                    if assert.test.as_boolean_literal_expr().is_some_and(|literal| literal.value) =>
                {
                    Role::Dropped
                }
                _ if called_name(stmt).is_some_and(|name| testers.harness.contains(name)) => Role::CheckCall,
                _ if runs_tests(stmt, &testers.drivers) => Role::Dropped,
                _ if called_name(stmt).is_some_and(|name| testers.called.contains(name)) => Role::Test,
                _ if runs_tests(stmt, &testers.holders) => Role::Dropped,
                _ if defines_tests => Role::Holder,
                _ if asserts && !is_definition && (is_all_tests || involves_program) => Role::Test,
                _ => Role::Other,
            };
            self.0.insert(stmt.start(), role);
            match stmt {
                Stmt::FunctionDef(check) if role == Role::Check => {
                    self.sort(&check.body, true, &Testers::default(), &mut BTreeSet::new());
                }
                Stmt::If(guard) if role == Role::MainGuard => {
                    self.sort(&guard.body, is_all_tests, testers, derived);
                }
                _ if is_definition => derived.extend(names.defined.into_iter().take(1)),
                _ if involves_program => derived.extend(names.assigned),
                _ => {}
            }
        }
    }

    pub fn role(&self, stmt: &Stmt) -> Role {
        self.0.get(&stmt.start()).copied().unwrap_or(Role::Other)
    }

    /// The top-level statements that only test.
    pub fn test_code(&self, unit: &Unit<'_>) -> Vec<Span> {
        let only_tests = |stmt: &&Stmt| match (self.role(stmt), stmt) {
            (Role::MainGuard, Stmt::If(guard)) => {
                guard.body.iter().any(|inner| self.role(inner) != Role::Other)
            }
            (role, _) => role != Role::Other,
        };
        unit.module.body.iter().filter(only_tests).map(|stmt| unit.span(stmt.range())).collect()
    }

    /// The top-level statements, with those under a main guard in its place.
    pub fn flattened<'a>(&self, body: &'a [Stmt]) -> Vec<&'a Stmt> {
        let inner = |stmt: &'a Stmt| match stmt {
            Stmt::If(guard) if self.role(stmt) == Role::MainGuard => &guard.body[..],
            _ => std::slice::from_ref(stmt),
        };
        body.iter().flat_map(inner).collect()
    }

    pub fn after_the_tests<'a>(&self, body: &'a [Stmt]) -> Vec<&'a Stmt> {
        let mut all = self.flattened(body);
        let last = all.iter().rposition(|stmt| matches!(self.role(stmt), Role::Test | Role::CheckCall));
        all.drain(..last.map_or(0, |last| last + 1));
        all.retain(|stmt| self.role(stmt) == Role::Other);
        all
    }
}

/// The names of a benchmark's `check`, if it is called once at most, and of a function that only makes that call.
pub fn harness<'a>(unit: &'a Unit<'_>) -> Vec<&'a str> {
    let body = &unit.module.body;
    let mut functions = body.iter().filter_map(Stmt::as_function_def_stmt);
    if !functions.clone().any(|function| is_check(function, unit)) {
        return Vec::new();
    }
    let is_call = |stmt: &Stmt| called_name(stmt) == Some("check");
    let wrapper = functions.find(|function| {
        function.name.starts_with("test") && matches!(&function.body[..], [only] if is_call(only))
    });
    let mut uses = 0;
    for_each_expression(body, |expr| {
        uses += usize::from(expr.as_name_expr().is_some_and(|name| name.id == "check"));
    });
    match (uses, wrapper) {
        (1, Some(wrapper)) => vec!["check", &wrapper.name],
        (0, _) => vec!["check"],
        (1, _) if called_names(body).contains("check") => vec!["check"],
        _ => Vec::new(),
    }
}

pub fn is_check(function: &ast::StmtFunctionDef, unit: &Unit<'_>) -> bool {
    let [parameter] = &*function.parameters.args else { return false };
    let is_harness = unit.source == Source::Tests
        || parameter.name() == "candidate"
        || unit.module.body.iter().any(|stmt| {
            stmt.as_function_def_stmt().is_some_and(|other| other.name.id == parameter.name().id)
        });
    function.name.as_str() == "check" && is_harness && Names::of_body(&function.body).asserts
}

fn is_driver(function: &ast::StmtFunctionDef, tests: &BTreeSet<String>) -> bool {
    let calls_test = |stmt: &Stmt| {
        called_name(stmt).is_some_and(|name| tests.contains(name))
            && call_in(stmt).is_some_and(|call| call.arguments.is_empty())
    };
    let is_idle =
        |stmt: &Stmt| called_name(stmt) == Some("print") || !Names::of(stmt).calls && stmt.is_expr_stmt();
    !tests.contains(function.name.as_str())
        && function.body.iter().any(calls_test)
        && function.body.iter().all(|stmt| calls_test(stmt) || is_idle(stmt))
}

/// The functions that are called by a statement of their own, at the top level or under a main guard.
fn called_names<'a>(body: &'a [Stmt]) -> BTreeSet<&'a str> {
    let of_statement = |stmt: &'a Stmt| match stmt {
        Stmt::If(guard) if is_main_guard(guard) => called_names(&guard.body),
        _ => called_name(stmt).into_iter().collect(),
    };
    body.iter().flat_map(of_statement).collect()
}

fn is_main_guard(guard: &ast::StmtIf) -> bool {
    let is_it = |compare: &ast::ExprCompare| {
        compare.left.as_name_expr().is_some_and(|name| name.id == "__name__") && *compare.ops == [CmpOp::Eq]
    };
    guard.elif_else_clauses.is_empty() && guard.test.as_compare_expr().is_some_and(is_it)
}

pub fn call_in(stmt: &Stmt) -> Option<&ast::ExprCall> {
    let call = stmt.as_expr_stmt()?.value.as_call_expr()?;
    // `sys.exit(pytest.main())` and `print(doctest.testmod())`.
    let inner = call.arguments.args.first().and_then(Expr::as_call_expr);
    Some(inner.filter(|_| matches!(last_name(&call.func), Some("exit" | "print"))).unwrap_or(call))
}

pub fn called_name(stmt: &Stmt) -> Option<&str> {
    Some(&call_in(stmt)?.func.as_name_expr()?.id)
}

fn runs_tests(stmt: &Stmt, runnable: &BTreeSet<String>) -> bool {
    call_in(stmt).is_some_and(|call| match &*call.func {
        Expr::Name(name) => runnable.contains(name.id.as_str()) || name.id == "testmod",
        Expr::Attribute(method) => {
            matches!(
                (last_name(&method.value), method.attr.as_str()),
                (Some("unittest" | "pytest"), "main") | (_, "testmod")
            )
        }
        _ => false,
    })
}
