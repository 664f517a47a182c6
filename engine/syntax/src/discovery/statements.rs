//! Sorts a source's statements into tests, test runners and everything else.

use std::collections::BTreeSet;

use blockwise_recording::program::{FileId, Source, Span};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt, Suite};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use super::{Found, Plan, functions};
use crate::names::Names;
use crate::{Unit, last_name};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Other,
    /// An assertion, or a compound statement with assertions in it.
    Test,
    /// It would run all the tests at once, or is an assertion that cannot fail.
    Dropped,
    /// HumanEval's `def check(candidate)`, whose statements are sorted in turn.
    Check,
    /// `if __name__ == "__main__":`, likewise.
    MainGuard,
    /// A pytest function or a test class.
    Holder,
}

pub struct Roles(FxHashMap<TextSize, Role>);

impl Roles {
    pub fn of(unit: &Unit<'_>) -> Self {
        let mut roles = Self(FxHashMap::default());
        let body = &unit.module.body;
        let mut runnable = BTreeSet::new();
        for stmt in body {
            let role = match stmt {
                Stmt::FunctionDef(function) if is_check(function, unit) => Role::Check,
                Stmt::FunctionDef(function)
                    if function.name.starts_with("test") && only_calls(&function.body, "check") =>
                {
                    Role::Dropped
                }
                _ if !functions::find(unit, stmt).is_empty() => Role::Holder,
                _ => continue,
            };
            roles.0.insert(stmt.start(), role);
            runnable.extend(stmt.as_function_def_stmt().map(|function| function.name.to_string()));
        }
        roles.sort(body, unit.source == Source::Tests, &runnable, &mut BTreeSet::new());
        roles
    }

    /// `derived` grows to hold the names that come from the program's own functions and classes.
    fn sort(
        &mut self,
        body: &[Stmt],
        is_all_tests: bool,
        runnable: &BTreeSet<String>,
        derived: &mut BTreeSet<String>,
    ) {
        for stmt in body {
            let names = Names::of(stmt);
            let is_definition = matches!(stmt, Stmt::FunctionDef(_) | Stmt::ClassDef(_));
            // In the code, an assertion that involves none of the program's functions is its own sanity check.
            let involves_program = names.mentions_any(derived);
            let role = match stmt {
                _ if self.0.contains_key(&stmt.start()) => self.role(stmt),
                Stmt::If(guard) if is_main_guard(guard) => Role::MainGuard,
                Stmt::Assert(assert)
                    if assert.test.as_boolean_literal_expr().is_some_and(|literal| literal.value) =>
                {
                    Role::Dropped
                }
                _ if runs_tests(stmt, runnable) => Role::Dropped,
                _ if names.asserts && !is_definition && (is_all_tests || involves_program) => Role::Test,
                _ => Role::Other,
            };
            self.0.insert(stmt.start(), role);
            match stmt {
                Stmt::FunctionDef(check) if role == Role::Check => {
                    self.sort(&check.body, true, &BTreeSet::new(), &mut BTreeSet::new());
                }
                Stmt::If(guard) if role == Role::MainGuard => {
                    self.sort(&guard.body, is_all_tests, runnable, derived);
                }
                _ if is_definition => derived.extend(names.defined.into_iter().take(1)),
                _ if involves_program => derived.extend(names.assigned),
                _ => {}
            }
        }
    }

    fn role(&self, stmt: &Stmt) -> Role {
        self.0.get(&stmt.start()).copied().unwrap_or(Role::Other)
    }

    /// `defined` is the code's top-level functions and classes.
    pub fn tests(&self, unit: &Unit<'_>, defined: &[String]) -> Vec<Found> {
        let mut found = Vec::new();
        self.collect(unit, &unit.module.body, None, defined, &mut found);
        found
    }

    /// `check` is the parameter and argument of the `check` function that holds `body`.
    fn collect(
        &self,
        unit: &Unit<'_>,
        body: &[Stmt],
        check: Option<(&str, &str)>,
        defined: &[String],
        found: &mut Vec<Found>,
    ) {
        let names: Vec<Names> = body.iter().map(Names::of).collect();
        for (index, stmt) in body.iter().enumerate() {
            match (self.role(stmt), stmt) {
                (Role::Test, _) => found.push(self.statement_test(unit, &body[..=index], &names, check)),
                (Role::Holder, _) => found.extend(functions::find(unit, stmt)),
                (Role::MainGuard, Stmt::If(guard)) => self.collect(unit, &guard.body, None, defined, found),
                (Role::Check, Stmt::FunctionDef(function)) => {
                    let parameter = function.parameters.args[0].name().as_str();
                    let guess = defined
                        .iter()
                        .find(|name| *name == parameter)
                        .or(defined.iter().rfind(|name| *name != "check"));
                    let argument = check_argument(unit).or(guess.map(String::as_str)).unwrap_or(parameter);
                    self.collect(unit, &function.body, Some((parameter, argument)), defined, found);
                }
                _ => {}
            }
        }
    }

    /// The test that ends `body`.
    fn statement_test(
        &self,
        unit: &Unit<'_>,
        body: &[Stmt],
        names: &[Names],
        check: Option<(&str, &str)>,
    ) -> Found {
        let (index, stmt) = (body.len() - 1, &body[body.len() - 1]);
        let variables: BTreeSet<&String> = (0..index)
            .filter(|&at| !matches!(body[at], Stmt::FunctionDef(_) | Stmt::ClassDef(_)))
            .flat_map(|at| &names[at].assigned)
            .collect();
        let mut needed: BTreeSet<String> = names[index].read.clone();
        let mut shared: BTreeSet<String> =
            needed.iter().filter(|name| variables.contains(name)).cloned().collect();
        let (mut replayed, mut shown) = (Vec::new(), vec![stmt]);
        for (earlier, its_names) in body[..index].iter().zip(names).rev() {
            let role = self.role(earlier);
            let has_effect = its_names.mentions_any(&shared)
                && (role == Role::Other || its_names.calls || !its_names.assigned.is_empty());
            let is_helper = role == Role::Other
                && its_names
                    .defined
                    .iter()
                    .take(1)
                    .chain(&its_names.imported)
                    .any(|name| needed.contains(name));
            if !(has_effect || is_helper) || !matches!(role, Role::Test | Role::Other) {
                continue;
            }
            needed.extend(its_names.read.iter().cloned());
            shared.extend(its_names.read.iter().filter(|name| variables.contains(name)).cloned());
            replayed.extend((role == Role::Test).then_some(earlier.start()));
            // The code is shown to a model whole, and a hidden test never.
            let is_hidden = unit.lines_of(earlier).lines().any(blockwise_running::suite::is_marked_hidden);
            if (unit.source == Source::Tests || check.is_some()) && !is_hidden {
                shown.insert(0, earlier);
            }
        }
        let text_of = |stmt: &Stmt| as_written(unit, stmt, check);
        let own_text = text_of(stmt);
        let name =
            if stmt.is_assert_stmt() { &own_text } else { own_text.lines().next().unwrap_or_default() };
        let check = check.map(|(parameter, argument)| (parameter.to_owned(), argument.to_owned()));
        let plan = Plan::Statement { file: unit.file, start: stmt.start(), replayed, check };
        Found::written(
            unit,
            stmt.range(),
            name,
            shown.into_iter().map(text_of).collect::<Vec<_>>().join("\n"),
            plan,
        )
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

    /// Returns whether the planned statement is in `body`.
    fn prune(&self, body: &mut Suite, file: FileId, plan: &Plan) -> bool {
        let (chosen, replayed) = match plan {
            Plan::Statement { start, replayed, .. } if plan.file() == Some(file) => {
                (Some(*start), &replayed[..])
            }
            _ => (None, &[][..]),
        };
        let is_script = matches!(plan, Plan::Output(_));
        for mut stmt in std::mem::take(body) {
            let role = self.role(&stmt);
            let is_chosen = match &mut stmt {
                Stmt::If(guard) if role == Role::MainGuard => self.prune(&mut guard.body, file, plan),
                Stmt::FunctionDef(check) if role == Role::Check => {
                    self.prune(&mut check.body, file, plan);
                    false
                }
                other => chosen == Some(other.start()),
            };
            let is_kept = match role {
                Role::Dropped => false,
                Role::Test => replayed.contains(&stmt.start()) || (is_script && !stmt.is_assert_stmt()),
                // As when a test runner imports the file.
                Role::MainGuard => is_script,
                Role::Other | Role::Check | Role::Holder => true,
            };
            if is_chosen || is_kept {
                body.push(stmt);
            }
            if is_chosen {
                return true;
            }
        }
        false
    }
}

/// Removes every test but the planned one, and all that follows it. Returns whether it is in this file.
pub fn prune(unit: &mut Unit<'_>, plan: &Plan) -> bool {
    Roles::of(unit).prune(&mut unit.module.body, unit.file, plan)
}

fn is_check(function: &ast::StmtFunctionDef, unit: &Unit<'_>) -> bool {
    let [parameter] = &*function.parameters.args else { return false };
    let is_harness = unit.source == Source::Tests
        || parameter.name() == "candidate"
        || unit.module.body.iter().any(|stmt| {
            stmt.as_function_def_stmt().is_some_and(|other| other.name.id == parameter.name().id)
        });
    function.name.as_str() == "check" && is_harness && Names::of_body(&function.body).asserts
}

fn is_main_guard(guard: &ast::StmtIf) -> bool {
    let is_name =
        |compare: &ast::ExprCompare| compare.left.as_name_expr().is_some_and(|name| name.id == "__name__");
    guard.elif_else_clauses.is_empty() && guard.test.as_compare_expr().is_some_and(is_name)
}

fn call_in(stmt: &Stmt) -> Option<&ast::ExprCall> {
    let call = stmt.as_expr_stmt()?.value.as_call_expr()?;
    // `sys.exit(pytest.main())` and `print(doctest.testmod())`.
    let inner = call.arguments.args.first().and_then(Expr::as_call_expr);
    Some(inner.filter(|_| matches!(last_name(&call.func), Some("exit" | "print"))).unwrap_or(call))
}

fn only_calls(body: &[Stmt], function: &str) -> bool {
    body.iter().all(|stmt| call_in(stmt).is_some_and(|call| last_name(&call.func) == Some(function)))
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

fn for_each_expression<'a>(body: &'a [Stmt], act: impl FnMut(&'a Expr)) {
    struct Each<F>(F);
    impl<'a, F: FnMut(&'a Expr)> Visitor<'a> for Each<F> {
        fn visit_expr(&mut self, expr: &'a Expr) {
            self.0(expr);
            visitor::walk_expr(self, expr);
        }
    }
    Each(act).visit_body(body);
}

fn check_argument<'a>(unit: &Unit<'a>) -> Option<&'a str> {
    let mut argument = None;
    for_each_expression(&unit.module.body, |expr| {
        if let Some(call) =
            expr.as_call_expr().filter(|call| call.func.as_name_expr().is_some_and(|name| name.id == "check"))
        {
            argument = call.arguments.args.first().map(|first| unit.slice(first));
        }
    });
    argument
}

/// A statement's text at the left margin, with `check`'s parameter replaced by its argument.
fn as_written(unit: &Unit<'_>, stmt: &Stmt, check: Option<(&str, &str)>) -> String {
    let mut text = unit.slice(stmt).to_owned();
    if let Some((parameter, argument)) = check {
        let mut uses = Vec::new();
        for_each_expression(std::slice::from_ref(stmt), |expr| {
            uses.extend(
                expr.as_name_expr().filter(|name| name.id == parameter).map(|name| name.range - stmt.start()),
            );
        });
        uses.sort_by_key(|range| std::cmp::Reverse(range.start()));
        uses.into_iter().for_each(|range| text.replace_range(range.to_std_range(), argument));
    }
    text.replace(&format!("\n{}", blockwise_project::text::indentation(unit.lines_of(stmt))), "\n")
}
