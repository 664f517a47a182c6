//! Functions and classes for pytest: whether a pasted text has any, and where one that it collected is written.

use std::collections::BTreeSet;

use blockwise_project::paths;
use blockwise_recording::program::Source;
use blockwise_running::suite::{Session, TestCase, TestId, TestKind, is_marked_hidden};
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{self as ast, Stmt};

use super::hidden::Hidden;
use super::roles::{Role, Roles, harness, is_check};
use crate::names::{Names, is_definition};
use crate::{Unit, last_name};

/// A function or class that is in no function, with the classes that it is in.
struct Definition<'a> {
    stmt: &'a Stmt,
    classes: Vec<&'a ast::StmtClassDef>,
}

#[derive(Default)]
struct Definitions<'a> {
    found: Vec<Definition<'a>>,
    classes: Vec<&'a ast::StmtClassDef>,
}

impl<'a> StatementVisitor<'a> for Definitions<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        if is_definition(stmt) {
            self.found.push(Definition { stmt, classes: self.classes.clone() });
        }
        match stmt {
            Stmt::FunctionDef(_) => {}
            Stmt::ClassDef(class) => {
                self.classes.push(class);
                walk_stmt(self, stmt);
                self.classes.pop();
            }
            _ => walk_stmt(self, stmt),
        }
    }
}

fn definitions<'a>(unit: &'a Unit<'_>) -> Vec<Definition<'a>> {
    let mut definitions = Definitions::default();
    definitions.visit_body(&unit.module.body);
    definitions.found
}

/// Fixtures of pytest's own, which a test has no need to import it for.
const BUILT_IN_FIXTURES: [&str; 8] =
    ["capfd", "caplog", "capsys", "monkeypatch", "recwarn", "subtests", "tmp_path", "tmpdir"];

/// The top-level functions and classes that may be tests.
pub fn test_names(unit: &Unit<'_>) -> BTreeSet<String> {
    // In the code, a function may be called `test_x` and be the program itself.
    let is_all_tests = unit.source == Source::Tests || paths::is_test_module(unit.path);
    let (all, harness, mut found) = (Names::of_body(&unit.module.body), harness(unit), BTreeSet::new());
    let may_have_fixtures = is_all_tests || all.modules.iter().any(|module| module == "pytest");
    let (checkers, mut silent) = (checker_names(unit), Vec::new());
    for Definition { stmt, .. } in definitions(unit).iter().filter(|found| found.classes.is_empty()) {
        let names = Names::of(stmt);
        let asserts = names.asserts || names.calls_assertion || !names.read.is_disjoint(&checkers);
        let (name, is_test) = match stmt {
            Stmt::FunctionDef(function) if function.name.starts_with("test") => {
                let mut arguments =
                    function.parameters.args.iter().filter(|argument| argument.default.is_none());
                // Unless the file passes them itself, they are fixtures.
                let gets_arguments = !function.decorator_list.is_empty()
                    || (may_have_fixtures && !all.read.contains(function.name.as_str()))
                    || arguments.all(|argument| BUILT_IN_FIXTURES.contains(&argument.name().as_str()));
                if gets_arguments && !names.returns_value && function.name.starts_with("test_") {
                    silent.push(function.name.to_string());
                }
                (&function.name, (is_all_tests || asserts) && gets_arguments)
            }
            Stmt::ClassDef(class) => {
                let has_tests = names.defined.iter().any(|name| name.starts_with("test"));
                let mut bases = class.bases().iter().filter_map(last_name);
                let is_derived = bases.any(|base| base.ends_with("TestCase") || found.contains(base));
                let has_bases = !class.bases().is_empty();
                let is_named_so =
                    class.name.starts_with("Test") && (has_tests || (is_all_tests && has_bases));
                let may_be_derived = has_bases && has_tests && (is_all_tests || asserts);
                (&class.name, is_derived || is_named_so || may_be_derived)
            }
            _ => continue,
        };
        if is_test {
            found.insert(name.to_string());
        }
    }
    // Among other tests, one that asserts nothing checks that nothing is raised.
    found.extend(Some(silent).filter(|_| !found.is_empty()).unwrap_or_default());
    found.retain(|name| !harness.contains(&name.as_str()));
    found
}

/// Of a pasted text's tests, those that it does not call itself. pytest has the last word on each.
pub fn names_for_pytest(unit: &Unit<'_>) -> BTreeSet<String> {
    let roles = Roles::of(unit);
    let called = unit.module.body.iter().filter(|stmt| roles.role(stmt) == Role::CalledTest);
    let called = called.filter_map(Stmt::as_function_def_stmt).map(|function| function.name.to_string());
    &test_names(unit) - &called.collect()
}

fn top_level_functions<'a>(unit: &'a Unit<'_>) -> impl Iterator<Item = (&'a ast::StmtFunctionDef, Names)> {
    unit.module.body.iter().filter_map(|stmt| Some((stmt.as_function_def_stmt()?, Names::of(stmt))))
}

/// The functions that assert, and give nothing back.
pub fn checker_names(unit: &Unit<'_>) -> BTreeSet<String> {
    let checks = |(_, names): &(_, Names)| {
        (names.asserts || names.calls_assertion || names.read.contains("AssertionError"))
            && !names.returns_value
    };
    top_level_functions(unit).filter(checks).map(|(function, _)| function.name.to_string()).collect()
}

/// Of those, the ones that are plainly there to test, such as `run_tests` and `assert_sorted`.
pub fn helper_names(unit: &Unit<'_>) -> BTreeSet<String> {
    let (checkers, defined) = (checker_names(unit), BTreeSet::from_iter(super::definitions(unit)));
    let is_helper = |(function, names): &(&ast::StmtFunctionDef, Names)| {
        let has_word = |words: &[&str]| function.name.split('_').any(|word| words.contains(&word));
        let is_test =
            has_word(&["test", "tests"]) || (has_word(&["check"]) && function.parameters.is_empty());
        let only_compares = function.parameters.len() > 1
            && matches!(&function.body[..], [Stmt::Assert(only)]
                if only.test.as_compare_expr().is_some_and(|compare| *compare.ops == [ast::CmpOp::Eq]));
        checkers.contains(function.name.as_str())
            && (has_word(&["assert", "expect"])
                || only_compares
                || is_check(function, unit)
                || (is_test && (unit.source == Source::Tests || !names.read.is_disjoint(&defined))))
    };
    top_level_functions(unit).filter(is_helper).map(|(function, _)| function.name.to_string()).collect()
}

/// The tests that are written in a file, for finding those that pytest collects.
pub struct Written(Vec<WrittenTest>);

struct WrittenTest {
    name: String,
    /// With its classes, as in a node id.
    qualified: String,
    lines: std::ops::Range<u32>,
    kind: TestKind,
    text: String,
    hidden: bool,
}

impl Written {
    pub fn of(unit: &Unit<'_>) -> Self {
        let hidden = Hidden::of(unit, &Roles::of(unit));
        let written = |Definition { stmt, classes }: Definition<'_>| {
            let function = stmt.as_function_def_stmt()?;
            let mut text = unit.lines_of(function).to_owned();
            if let Some(class) = classes.last() {
                let methods = class.body.iter().filter_map(Stmt::as_function_def_stmt);
                let set_up = methods.filter(|method| method.name.to_lowercase().starts_with("setup"));
                let set_up: String = set_up.map(|method| format!("{}\n\n", unit.lines_of(method))).collect();
                text = format!("{}\n{set_up}{text}", unit.lines_of(&class.name));
            }
            let span = unit.span(function.range);
            let names = classes.iter().map(|class| class.name.as_str()).chain([function.name.as_str()]);
            Some(WrittenTest {
                name: function.name.to_string(),
                qualified: Vec::from_iter(names).join("::"),
                lines: span.lines(unit.text),
                kind: TestKind::Written(span),
                text,
                hidden: hidden.holds(function) || unit.lines_of(function).lines().any(is_marked_hidden),
            })
        };
        Self(definitions(unit).into_iter().filter_map(written).collect())
    }

    /// The test, if its function is written on this line.
    pub fn at_line(&self, id: &TestId, session: Session, line: u32) -> Option<TestCase> {
        let name = qualified_name(id).rsplit("::").next()?;
        let found = self.0.iter().find(|test| test.lines.contains(&line) && test.name == name)?;
        Some(found.case(id, session))
    }

    /// For one that a decorator has replaced, so that its code is elsewhere.
    pub fn by_name(&self, id: &TestId, session: Session) -> Option<TestCase> {
        let qualified = qualified_name(id);
        let inherited = || self.0.iter().rfind(|test| Some(&*test.name) == qualified.rsplit("::").next());
        Some(self.0.iter().rfind(|test| test.qualified == qualified).or_else(inherited)?.case(id, session))
    }

    /// For one that the file makes as it runs, from the function on this line.
    pub fn made_at(&self, id: &TestId, session: Session, line: u32) -> Option<TestCase> {
        Some(self.0.iter().find(|test| test.lines.contains(&line))?.case(id, session))
    }
}

impl WrittenTest {
    fn case(&self, id: &TestId, session: Session) -> TestCase {
        let (name, text) = (display_name(id, session), self.text.clone());
        TestCase { id: id.clone(), session: Some(session), name, kind: self.kind, text, hidden: self.hidden }
    }
}

/// `TestStack::test_pop`, without its file and its parameters.
fn qualified_name(id: &TestId) -> &str {
    let name = id.node.split_once("::").map_or("", |(_, name)| name);
    name.split('[').next().unwrap_or_default()
}

/// A pasted test needs no file in its name.
pub fn display_name(id: &TestId, session: Session) -> String {
    let qualified = qualified_name(id);
    match id.node.split_once("::").filter(|_| session == Session::Pasted) {
        Some((_, name)) => qualified.replace("::", ".") + &name[qualified.len()..],
        None => id.node.clone(),
    }
}
