//! Finds a task's tests by reading it, and cuts the syntax tree down to one of them.

mod doctests;
mod functions;
mod statements;

use blockwise_project::task::Task;
use blockwise_project::text::one_line;
use blockwise_recording::program::Source;
use blockwise_running::suite::{Suite, TestCase, TestKind, is_marked_hidden};
use ruff_text_size::{TextRange, TextSize};
pub use statements::prune;

use crate::Unit;
use crate::names::Names;

/// How to run one test.
#[derive(Clone)]
pub enum Plan {
    /// An assertion, or a compound statement with assertions in it.
    Statement {
        source: Source,
        start: TextSize,
        /// Earlier tests whose effects it may rely on.
        replayed: Vec<TextSize>,
        /// If it is inside `check`: that function's parameter, and the argument to call it with.
        check: Option<(String, String)>,
    },
    /// A pytest function or a method of a test class, and which of its parameter sets.
    Function {
        class: Option<String>,
        name: String,
        parameters: Option<usize>,
    },
    Doctest(doctests::Example),
    Output(usize),
    /// No test: the code is only loaded, as a test runner would load it.
    Load,
}

pub struct Found {
    pub case: TestCase,
    pub plan: Plan,
}

impl Found {
    fn written(unit: &Unit<'_>, range: TextRange, name: &str, text: String, plan: Plan) -> Self {
        let hidden = unit.lines_of(range).lines().any(is_marked_hidden);
        Self {
            case: TestCase { name: one_line(name), kind: TestKind::Written(unit.span(range)), text, hidden },
            plan,
        }
    }
}

/// A source that does not parse has no tests; running it says why.
pub fn find(task: &Task) -> (Vec<Found>, Suite) {
    let code = Unit::parse(Source::Code, &task.code);
    let tests = Unit::parse(Source::Tests, &task.tests);
    let defined = code.as_ref().map(|code| {
        Names::of_header(|names| {
            code.module.body.iter().for_each(|stmt| {
                ruff_python_ast::visitor::Visitor::visit_stmt(names, stmt);
            });
        })
        .defined
    });
    let mut found = Vec::new();
    let mut test_code = Vec::new();
    for unit in [&tests, &code].into_iter().flatten() {
        let roles = statements::Roles::of(unit);
        found.extend(roles.tests(unit, defined.as_deref().unwrap_or_default()));
        if unit.source == Source::Code {
            test_code = roles.test_code(unit);
        }
    }
    // Tests that do not parse must not leave the doctests to pass alone.
    if tests.is_some() {
        found.extend(code.iter().filter(|_| !task.skip_doctests).flat_map(doctests::find));
        found.extend(task.cases.iter().enumerate().map(|(index, case)| Found {
            case: TestCase {
                name: format!("Input {}: {}", index + 1, one_line(&case.stdin)),
                kind: TestKind::Output(index),
                text: format!(
                    "# Input:\n{}\n# Expected output:\n{}",
                    case.stdin.trim_end(),
                    case.expected.trim_end()
                ),
                hidden: case.hidden,
            },
            plan: Plan::Output(index),
        }));
    } else {
        found.clear();
    }
    let suite =
        Suite { tests: found.iter().map(|found| found.case.clone()).collect(), test_code, syntax_tree: None };
    (found, suite)
}
