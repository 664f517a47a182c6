//! Bare assertions as tests, each with the lines that set it up.

use std::collections::BTreeSet;

use blockwise_project::text::one_line;
use blockwise_recording::program::Source;
use blockwise_running::suite::{Session, TestCase, TestId, TestKind};
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::hidden::Hidden;
use super::roles::{Role, Roles, call_in, called_name};
use crate::Unit;
use crate::names::{Names, is_definition};
use crate::unit::for_each_expression;

/// `check`'s parameter, and the argument that it is called with.
pub type Candidate<'a> = (&'a str, &'a str);

/// Statements that hold tests among them.
pub struct Body<'a> {
    pub statements: &'a [Stmt],
    pub check: Option<Candidate<'a>>,
}

/// Calls `act` for each test, in the order of the text, with its id and its place in its body.
pub fn each_test<'a>(
    unit: &'a Unit<'a>,
    roles: &Roles,
    defined: &'a [String],
    mut act: impl FnMut(TestId, &Body<'a>, usize),
) {
    let mut count = 0;
    let mut visit = |body: &Body<'a>, index: usize| {
        if roles.role(&body.statements[index]) == Role::Test {
            count += 1;
            let function = function_of(unit, roles, &body.statements[index]);
            let name = function.map_or(count.to_string(), |function| function.name.to_string());
            act(TestId::new(format!("{}::{name}", unit.path)), body, index);
        }
    };
    let top = Body { statements: &unit.module.body, check: None };
    for (index, stmt) in top.statements.iter().enumerate() {
        visit(&top, index);
        let inner = match (roles.role(stmt), stmt) {
            (Role::MainGuard, Stmt::If(guard)) => Body { statements: &guard.body, check: None },
            (Role::Check, Stmt::FunctionDef(check)) => {
                Body { statements: &check.body, check: Some(candidate(unit, check, defined)) }
            }
            _ => continue,
        };
        (0..inner.statements.len()).for_each(|index| visit(&inner, index));
    }
}

/// The definition that a call of a test function runs.
fn callee<'a>(unit: &'a Unit<'_>, roles: &Roles, call: &Stmt) -> Option<&'a ast::StmtFunctionDef> {
    let name = called_name(call)?;
    let above = unit.module.body.iter().filter(|stmt| stmt.start() < call.start());
    let mut tests =
        above.filter(|stmt| roles.role(stmt) == Role::CalledTest).filter_map(Stmt::as_function_def_stmt);
    tests.rfind(|function| function.name.as_str() == name)
}

/// A test function's only call, if it has no arguments, is listed as that function, as it would be by pytest.
fn function_of<'a>(unit: &'a Unit<'_>, roles: &Roles, call: &Stmt) -> Option<&'a ast::StmtFunctionDef> {
    let function =
        callee(unit, roles, call).filter(|_| call_in(call).is_some_and(|call| call.arguments.is_empty()))?;
    let calls =
        roles.flattened(&unit.module.body).into_iter().filter(|stmt| called_name(stmt) == called_name(call));
    (calls.count() == 1).then_some(function)
}

/// `defined` is the code's top-level functions and classes.
pub fn tests(unit: &Unit<'_>, defined: &[String]) -> Vec<TestCase> {
    let (roles, mut found) = (Roles::of(unit), Vec::new());
    let hidden = Hidden::of(unit, &roles);
    let (mut names, mut names_of) = (Vec::new(), std::ptr::null());
    each_test(unit, &roles, defined, |id, body, index| {
        if names_of != body.statements.as_ptr() {
            (names, names_of) = (body.statements.iter().map(Names::of).collect(), body.statements.as_ptr());
        }
        let stmt = &body.statements[index];
        let (shown, _) = set_up(unit, &roles, &body.statements[..=index], &names, body.check);
        let shown =
            shown.into_iter().filter(|earlier| std::ptr::eq(*earlier, stmt) || !hidden.holds(*earlier));
        let text_of = |stmt: &Stmt| as_written(unit, stmt, body.check);
        let own_text = text_of(stmt);
        let name =
            if stmt.is_assert_stmt() { &own_text } else { own_text.lines().next().unwrap_or_default() };
        let definition = callee(unit, &roles, stmt).map(|function| unit.lines_of(function).to_owned());
        let (name, range) = match function_of(unit, &roles, stmt) {
            Some(function) => (function.name.as_str(), function.range),
            None => (name, stmt.range()),
        };
        found.push(TestCase {
            id,
            session: Some(Session::Statements(unit.file)),
            name: one_line(name),
            kind: TestKind::Written(unit.span(range)),
            text: Vec::from_iter(definition.into_iter().chain(shown.map(text_of))).join("\n"),
            hidden: hidden.holds(stmt),
        });
    });
    found
}

/// For the test that ends `body`: the statements to show with it, and the earlier tests that use its variables.
pub fn set_up<'a>(
    unit: &Unit<'_>,
    roles: &Roles,
    body: &'a [Stmt],
    names: &[Names],
    check: Option<Candidate<'_>>,
) -> (Vec<&'a Stmt>, Vec<TextSize>) {
    let (index, stmt) = (body.len() - 1, &body[body.len() - 1]);
    let variables: BTreeSet<&String> =
        (0..index).filter(|&at| !is_definition(&body[at])).flat_map(|at| &names[at].assigned).collect();
    let mut needed: BTreeSet<String> = names[index].read.clone();
    let mut shared: BTreeSet<String> =
        needed.iter().filter(|name| variables.contains(name)).cloned().collect();
    let (mut related, mut shown) = (Vec::new(), vec![stmt]);
    for (earlier, its_names) in body[..index].iter().zip(names).rev() {
        let role = roles.role(earlier);
        let has_effect = its_names.mentions_any(&shared)
            && (role == Role::Other || its_names.calls || !its_names.assigned.is_empty());
        let is_helper = role == Role::Other
            && its_names.defined.iter().take(1).chain(&its_names.imported).any(|name| needed.contains(name));
        if !(has_effect || is_helper) || !matches!(role, Role::Test | Role::Other) {
            continue;
        }
        needed.extend(its_names.read.iter().cloned());
        shared.extend(its_names.read.iter().filter(|name| variables.contains(name)).cloned());
        related.extend((role == Role::Test).then_some(earlier.start()));
        // The code is shown to a model whole.
        if unit.source == Source::Tests || check.is_some() {
            shown.insert(0, earlier);
        }
    }
    (shown, related)
}

/// With no call of `check`, the candidate is the function that its parameter is named after, or else the last.
fn candidate<'a>(unit: &Unit<'a>, check: &'a ast::StmtFunctionDef, defined: &'a [String]) -> Candidate<'a> {
    let parameter = check.parameters.args[0].name().as_str();
    let guess =
        defined.iter().find(|name| *name == parameter).or(defined.iter().rfind(|name| *name != "check"));
    (parameter, check_argument(unit).or(guess.map(String::as_str)).unwrap_or(parameter))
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
fn as_written(unit: &Unit<'_>, stmt: &Stmt, check: Option<Candidate<'_>>) -> String {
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
