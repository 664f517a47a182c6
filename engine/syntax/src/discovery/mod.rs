//! What can be told of a task's tests by reading it: its bare assertions, and whether pytest has work to do.

pub mod arrangement;
pub mod conditional;
pub mod doctests;
pub mod functions;
mod hidden;
mod imports;
mod roles;
mod set_up;
pub mod spellings;
mod statements;

use blockwise_project::paths;
use blockwise_project::project::{File, FileKind, Project};
use blockwise_project::task::Task;
use blockwise_project::text::one_line;
use blockwise_recording::program::{Source, SourceFile, Span};
use blockwise_running::suite::{Session, Suite, TestCase, TestId, TestKind, is_marked_hidden};
use hidden::Hidden;
pub use imports::Imports;
use roles::{Role, Roles, called_name};
use ruff_python_ast::Stmt;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::Ranged;

use crate::Unit;
use crate::names::{Names, is_definition};

pub fn suite(task: &Task) -> Suite {
    let project = &task.project;
    let (main, appended) = (project.main_file().into(), project.tests_file().map(SourceFile::from));
    let (code, tests) = (Unit::parse(&main), appended.as_ref().map(Unit::parse));
    let mut suite = Suite {
        test_code: code.as_ref().map(|unit| Roles::of(unit).test_code(unit)).unwrap_or_default(),
        syntax_tree: crate::project_hash(project),
        ..Suite::default()
    };
    // Appended tests that do not parse must not leave the rest to pass alone: running the script says why.
    if matches!(tests, Some(None)) {
        return suite;
    }
    let defined = code.as_ref().map(definitions).unwrap_or_default();
    let mut add_statements = |unit: &Unit<'_>| {
        let found = statements::tests(unit, &defined);
        if !found.is_empty() {
            add_script(&mut suite, unit);
            let is_pasted = unit.path == project.main_path() || Some(unit.path) == project.tests_path();
            let named = |test: TestCase| TestCase { name: format!("{}: {}", unit.path, test.name), ..test };
            suite.tests.extend(found.into_iter().map(|test| if is_pasted { test } else { named(test) }));
        }
    };
    let is_main_a_test_file = code.as_ref().is_some_and(is_for_pytest);
    let pasted = Vec::from_iter(tests.iter().flatten().chain(code.iter().filter(|_| !is_main_a_test_file)));
    pasted.iter().for_each(|unit| add_statements(unit));
    let mut test_files = Vec::from_iter(is_main_a_test_file.then(|| project.main_file()));
    let others = project.other_files().filter(|_| !project.untraced_imports);
    for file in others.clone().filter(|file| paths::is_test_module(file.path)) {
        match Unit::parse(&file.into()).filter(|unit| !is_for_pytest(unit)) {
            Some(script) => add_statements(&script),
            None => test_files.push(file),
        }
    }
    if pasted.iter().any(|unit| !functions::names_for_pytest(unit).is_empty()) {
        suite.sessions.push(Session::Pasted);
    }
    let mut files = [project.main_file()].into_iter().chain(others);
    if !test_files.is_empty() || files.any(|file| has_examples(task, file) || names_test_files(file)) {
        suite.sessions.push(Session::Files);
    }
    let idle_tests = tests.iter().flatten().find(|unit| only_defines(unit) && !unit.module.body.is_empty());
    let is_meant_to_test =
        |file: &File<'_>| file.kind == FileKind::Tests || code.as_ref().is_some_and(only_defines);
    suite.test_file =
        match (idle_tests.and(project.tests_file()), test_files.into_iter().find(is_meant_to_test)) {
            (Some(file), _) => Some(TestCase::of_file(file, Session::Pasted, String::new())),
            (None, file) => file.map(|file| TestCase::of_file(file, Session::Files, String::new())),
        };
    suite.tests.extend(output_cases(task));
    // Otherwise the task runs as a script in any case, but only a session can leave out what is hidden.
    if !suite.sessions.is_empty() || !suite.tests.is_empty() || task.tests().lines().any(is_marked_hidden) {
        for unit in pasted.into_iter().filter(|unit| checks_by_itself(unit)) {
            add_script(&mut suite, unit);
        }
    }
    if !suite.sessions.is_empty() {
        suite.set_up = code.iter().flat_map(set_up_of).collect();
        list_hidden(&mut suite, project);
    }
    suite
}

fn add_script(suite: &mut Suite, unit: &Unit<'_>) {
    if !suite.sessions.contains(&Session::Statements(unit.file)) {
        suite.sessions.push(Session::Statements(unit.file));
        suite.imports_pytest |= Names::of_body(&unit.module.body).modules.iter().any(|name| name == "pytest");
    }
}

/// Whether a pasted text tests in a way of its own, which has no rows and which pytest would not run.
fn checks_by_itself(unit: &Unit<'_>) -> bool {
    let (roles, helpers) = (Roles::of(unit), functions::helper_names(unit));
    let guards = unit.module.body.iter().filter(|stmt| roles.role(stmt) == Role::MainGuard);
    let mut guarded = guards.filter_map(Stmt::as_if_stmt).flat_map(|guard| &guard.body);
    let is_tests_script =
        unit.source == Source::Tests && !only_defines(unit) && functions::names_for_pytest(unit).is_empty();
    is_tests_script
        || guarded.any(|stmt| {
            roles.role(stmt) == Role::Other && called_name(stmt).is_some_and(|name| helpers.contains(name))
        })
}

fn set_up_of(unit: &Unit<'_>) -> Vec<Span> {
    set_up::statements(unit, &Roles::of(unit)).into_iter().map(|stmt| unit.span(stmt.range())).collect()
}

fn list_hidden(suite: &mut Suite, project: &Project) {
    let may_have_some = |file: &File<'_>| {
        (file.kind == FileKind::Tests || file.path == project.main_path())
            && file.text.lines().any(is_marked_hidden)
    };
    for file in project.files().filter(may_have_some).map(SourceFile::from) {
        if let Some(unit) = Unit::parse(&file) {
            hidden::list_in(suite, &unit);
        }
    }
}

/// Whether a file is pytest's to run, whole. One with nothing but bare assertions is a script.
pub fn is_for_pytest(unit: &Unit<'_>) -> bool {
    let has_statements = || !statements::tests(unit, &[]).is_empty();
    paths::is_test_module(unit.path)
        && (!functions::test_names(unit).is_empty()
            || (!has_statements() && (paths::is_pytests_default(unit.path) || only_defines(unit))))
}

fn only_defines(unit: &Unit<'_>) -> bool {
    let acts = |stmt: &Stmt| stmt.is_if_stmt() || stmt.is_for_stmt() || Names::of(stmt).calls;
    unit.module.body.iter().all(|stmt| is_definition(stmt) || !acts(stmt))
}

fn has_examples(task: &Task, file: File<'_>) -> bool {
    let name = paths::file_name(file.path);
    let is_read = file.kind != FileKind::Data || (name.starts_with("test") && name.ends_with(".txt"));
    let has_prompt = |line: &str| doctests::prompt_in(line).is_some() || line.starts_with("__test__");
    is_read && !task.skip_doctests && file.text.lines().any(has_prompt)
}

/// pytest may be told to look for tests under other names.
fn names_test_files(file: File<'_>) -> bool {
    paths::is_test_settings(file.path)
        && !file.path.contains('/')
        && ["python_files", "doctest-glob"].iter().any(|word| file.text.contains(word))
}

/// A module's top-level functions and classes.
pub fn definitions(unit: &Unit<'_>) -> Vec<String> {
    Names::of_header(|names| unit.module.body.iter().for_each(|stmt| names.visit_stmt(stmt))).defined
}

fn output_cases(task: &Task) -> impl Iterator<Item = TestCase> {
    task.cases.iter().enumerate().map(|(index, case)| TestCase {
        id: TestId::new(format!("input::{}", index + 1)),
        session: None,
        name: format!("Input {}: {}", index + 1, one_line(&case.stdin)),
        kind: TestKind::Output(index),
        text: format!(
            "# Input:\n{}\n# Expected output:\n{}",
            case.stdin.trim_end(),
            case.expected.trim_end()
        ),
        hidden: case.hidden,
    })
}

/// What a model may see of a file that failed outside its tests.
pub fn file_case(file: File<'_>, session: Session) -> TestCase {
    let source = SourceFile::from(file);
    let text = Unit::parse(&source).and_then(|unit| {
        let roles = Roles::of(&unit);
        let shown = match session {
            Session::Statements(_) => roles.after_the_tests(&unit.module.body),
            _ if file.kind == FileKind::Tests => Vec::from_iter(&unit.module.body),
            _ => return None,
        };
        let hidden = Hidden::of(&unit, &roles);
        let visible = shown.into_iter().filter(|stmt| !hidden.overlaps(*stmt));
        Some(visible.map(|stmt| unit.lines_of(stmt)).collect::<Vec<_>>().join("\n"))
    });
    TestCase::of_file(
        file,
        session,
        text.unwrap_or_else(|| format!("import {}", paths::module_name(file.path))),
    )
}
