//! Finds a task's tests by reading it, and cuts the syntax tree down to one of them.

mod doctests;
mod functions;
mod statements;

use std::collections::BTreeSet;

use blockwise_project::paths;
use blockwise_project::project::{File, FileKind, Project};
use blockwise_project::task::Task;
use blockwise_project::text::one_line;
use blockwise_recording::program::{FileId, Source, SourceFile, Span};
use blockwise_running::suite::{Suite, TestCase, TestKind, is_marked_hidden};
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::{TextRange, TextSize};
pub use statements::prune;

use crate::names::Names;
use crate::{Unit, last_name};

/// In files. It also ends a circle of them.
const DEEPEST_INHERITANCE: usize = 4;

/// How to run one test.
#[derive(Clone)]
pub enum Plan {
    /// An assertion, or a compound statement with assertions in it.
    Statement {
        file: FileId,
        start: TextSize,
        /// Earlier tests whose effects it may rely on.
        replayed: Vec<TextSize>,
        /// If it is inside `check`: that function's parameter, and the argument to call it with.
        check: Option<(String, String)>,
    },
    /// A pytest function or a method of a test class, and which of its parameter sets.
    Function {
        file: FileId,
        class: Option<String>,
        name: String,
        parameters: Option<usize>,
    },
    Doctest(doctests::Example),
    Output(usize),
    /// No test: the entry point is only loaded, as a test runner would load it.
    Load,
    /// No test: the file is only imported. One that does not parse fails so, as a whole.
    Import(FileId),
}

impl Plan {
    /// The file that the test is written in.
    pub fn file(&self) -> Option<FileId> {
        match self {
            Self::Statement { file, .. } | Self::Function { file, .. } | Self::Import(file) => Some(*file),
            Self::Doctest(example) => Some(example.file),
            Self::Output(_) | Self::Load => None,
        }
    }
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

pub fn suite(task: &Task) -> Suite {
    let main = SourceFile::from(task.project.main_file());
    let test_code = Unit::parse(&main).map(|unit| statements::Roles::of(&unit).test_code(&unit));
    Suite {
        tests: tests(task).map(|found| found.case).collect(),
        test_code: test_code.unwrap_or_default(),
        syntax_tree: crate::project_hash(&task.project),
    }
}

/// Links number the tests, so those of other files come last. Such a file is parsed only when it is reached.
pub fn tests(task: &Task) -> impl Iterator<Item = Found> {
    // Appended tests that do not parse must not leave the rest to pass alone: running the script says why.
    let first = tests_of_script(task);
    let has_others = first.is_some() && !task.project.untraced_imports;
    let others = task.project.other_files().filter(move |_| has_others);
    first.into_iter().flatten().chain(others.flat_map(|file| tests_of_file(task, file)))
}

/// Parses a file of the project as its tests are found and run.
pub fn parse<'a>(project: &'a Project, file: &'a SourceFile) -> Option<Unit<'a>> {
    let mut unit = Unit::parse(file)?;
    unit.stands_alone =
        project.kind_of(unit.path) == FileKind::Tests && project.tests_path() != Some(unit.path);
    if file.source == Source::Tests {
        unit.base_files = base_files(project, &unit, DEEPEST_INHERITANCE);
    }
    Some(unit)
}

/// A base is known by its name alone. Of two files that define it, one whose own name the unit has comes first.
fn base_files<'a>(project: &'a Project, unit: &Unit<'_>, depth: usize) -> Vec<Unit<'a>> {
    let bases = functions::classes(unit).flat_map(ruff_python_ast::StmtClassDef::bases).filter_map(last_name);
    let imported =
        bases.filter(|base| depth > 0 && functions::classes(unit).all(|class| class.name.as_str() != *base));
    let mut found: Vec<Unit<'a>> = Vec::new();
    for base in BTreeSet::from_iter(imported) {
        let may_define = |file: &File<'_>| {
            file.id != unit.file
                && file.kind != FileKind::Data
                && file.text.contains(&format!("class {base}"))
        };
        let mut files = Vec::from_iter(project.files().filter(may_define));
        files.sort_by_key(|file| !unit.text.contains(paths::file_name(file.path).trim_end_matches(".py")));
        let mut parsed = files.into_iter().filter_map(|file| {
            Unit::parse_text(file.id, SourceFile::from(file).source, file.path, file.text)
        });
        let home = parsed.find(|other| functions::classes(other).any(|class| class.name.as_str() == base));
        if let Some(mut home) = home.filter(|home| found.iter().all(|other| other.file != home.file)) {
            home.base_files = base_files(project, &home, depth - 1);
            found.push(home);
        }
    }
    found
}

fn definitions(unit: &Unit<'_>) -> Vec<String> {
    Names::of_header(|names| unit.module.body.iter().for_each(|stmt| names.visit_stmt(stmt))).defined
}

/// Those of the appended tests and the entry point, and the input and output pairs.
fn tests_of_script(task: &Task) -> Option<Vec<Found>> {
    let (main, appended) = (task.project.main_file().into(), task.project.tests_file().map(SourceFile::from));
    let code = Unit::parse(&main);
    let tests = match &appended {
        Some(file) => Some(parse(&task.project, file)?),
        None => None,
    };
    let defined = code.as_ref().map(definitions).unwrap_or_default();
    let written =
        tests.iter().chain(&code).flat_map(|unit| statements::Roles::of(unit).tests(unit, &defined));
    let examples = code.iter().filter(|_| !task.skip_doctests).flat_map(doctests::find);
    let outputs = task.cases.iter().enumerate().map(|(index, case)| Found {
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
    });
    Some(written.chain(examples).chain(outputs).collect())
}

fn tests_of_file(task: &Task, file: File<'_>) -> Vec<Found> {
    let is_test_module = paths::is_test_module(file.path);
    let has_examples =
        file.kind != FileKind::Data && !task.skip_doctests && file.text.contains(doctests::PROMPT);
    if !is_test_module && !has_examples {
        return Vec::new();
    }
    let source = SourceFile::from(file);
    let Some(unit) = parse(&task.project, &source) else {
        let span = Span { file: file.id, source: source.source, start: 0, end: 0, line: 1 };
        let (name, text) = (file.path.to_owned(), format!("import {}", paths::module_name(file.path)));
        let case = TestCase { name, kind: TestKind::Written(span), text, hidden: false };
        return vec![Found { case, plan: Plan::Import(file.id) }];
    };
    let mut found = if is_test_module { statements::Roles::of(&unit).tests(&unit, &[]) } else { Vec::new() };
    found.extend(has_examples.then(|| doctests::find(&unit)).into_iter().flatten());
    for Found { case, plan } in &mut found {
        let joint = if matches!(plan, Plan::Function { .. }) { "::" } else { ": " };
        case.name = format!("{}{joint}{}", file.path, case.name);
    }
    found
}
