//! From a task's files and tests to the pieces and the quick checks that stand for them.

use std::ops::Range;

use blockwise_analysis::tree::{Kind, Node, Tree};
use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_project::text::with_margin;
use blockwise_recording::program::Span;
use blockwise_running::runner::Report;
use blockwise_running::screening::{Check, CheckKind};
use blockwise_running::suite::{Session, TestCase, TestKind, TestResult};

/// A variant may make this many turns for each step that the test took, and no fewer than so many.
const TURNS_A_STEP: usize = 4;
const FEWEST_TURNS: usize = 300;
/// A run that crashed says nothing of how long a right one would be.
const FEWEST_AFTER_A_CRASH: usize = 1000;
const MOST_TURNS: usize = 200_000;

#[derive(Default)]
pub struct Split<'a> {
    /// Stretches of the files that are no tests.
    pub pieces: Vec<(&'a Tree, Range<usize>)>,
    /// Each with its test's number.
    pub checks: Vec<(usize, Check)>,
    /// Whether a test may rely on those before it.
    pub has_state: bool,
}

pub struct Splitter<'a> {
    task: &'a Task,
    report: &'a Report,
    with_hidden: bool,
    split: Split<'a>,
    /// What has stood since the last test.
    set_up: String,
}

/// Whether a node starts inside a span.
pub fn holds(span: Span, node: Node<'_>) -> bool {
    span.file == node.tree.file && span.range().contains(&node.range().start)
}

fn at_margin(statement: Node<'_>) -> String {
    with_margin(statement.text(), statement.margin(), "") + "\n"
}

impl<'a> Splitter<'a> {
    pub fn split(task: &'a Task, report: &'a Report, trees: &'a [Tree], with_hidden: bool) -> Split<'a> {
        let mut this = Self { task, report, with_hidden, split: Split::default(), set_up: String::new() };
        for tree in trees {
            this.file(tree);
        }
        for (index, test) in report.suite.tests.iter().enumerate() {
            let kind = match (test.kind, test.session) {
                (TestKind::Output(case), _) => {
                    CheckKind::Output(task.cases[case].stdin.clone(), task.cases[case].expected.clone())
                }
                (TestKind::Written(_), Some(Session::Files)) if test.id.example > 0 => {
                    CheckKind::Examples(test.text.clone())
                }
                (TestKind::Written(_), Some(Session::Files | Session::Pasted)) => {
                    let function = |test: &'a TestCase| test.id.node.split('[').next().unwrap_or_default();
                    let case = report.suite.tests[..index]
                        .iter()
                        .filter(|other| function(other) == function(test))
                        .count();
                    CheckKind::Function(function(test).split("::").skip(1).map(str::to_owned).collect(), case)
                }
                _ => continue,
            };
            this.add(index, kind);
        }
        this.split
    }

    fn add(&mut self, index: usize, kind: CheckKind) {
        let (test, project) = (&self.report.suite.tests[index], &self.task.project);
        if !self.report.results[index].is_evidence() || (self.report.is_hidden(index) && !self.with_hidden) {
            return;
        }
        let is_pasted = [Some(project.main_path()), project.tests_path()].contains(&Some(test.id.path()));
        let home = (!is_pasted || test.session == Some(Session::Files)).then(|| test.id.path().to_owned());
        let numbers = test
            .text
            .split(|character: char| !character.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok());
        let by_input = numbers.filter(|&number: &usize| number < MOST_TURNS / 10).max().unwrap_or(0) * 2;
        let by_run = match self.report.results[index] {
            TestResult::Passed | TestResult::Wrong(_) => TURNS_A_STEP * self.report.footprints[index].steps,
            _ => FEWEST_AFTER_A_CRASH,
        };
        let turns = by_run.max(by_input).clamp(FEWEST_TURNS, MOST_TURNS) as u32;
        self.split.has_state |= !self.set_up.is_empty();
        self.split
            .checks
            .push((index, Check { home, set_up: std::mem::take(&mut self.set_up), kind, turns }));
    }

    /// Whether it only sets up hidden tests, which are not to be used.
    fn is_withheld(&self, statement: Node<'_>) -> bool {
        !self.with_hidden && self.report.suite.hidden_set_up.iter().any(|span| holds(*span, statement))
    }

    /// The bare assertions that lie in a statement.
    fn tests_in(&self, statement: Node<'a>) -> impl Iterator<Item = (usize, Span)> {
        let tests = self.report.suite.tests.iter().enumerate();
        tests.filter_map(move |(index, test)| match (test.kind, test.session) {
            (TestKind::Written(span), Some(Session::Statements(_))) if span.file == statement.tree.file => {
                statement.range().contains(&span.range().start).then_some((index, span))
            }
            _ => None,
        })
    }

    fn file(&mut self, tree: &'a Tree) {
        let (root, suite) = (tree.root(), &self.report.suite);
        let is_tests_file = self.task.project.kind_of(&tree.path) == FileKind::Tests;
        let is_script = self.tests_in(root).next().is_some();
        let (mut is_past_program, mut may_join) = (is_tests_file && is_script, false);
        for statement in root.children() {
            let start = tree.text[..statement.range().start].rfind('\n').map_or(0, |at| at + 1);
            let range = start..statement.lines().map_or(statement.range().end, |lines| lines.end);
            let is_definition = matches!(statement.kind(), Kind::Function | Kind::Class | Kind::Import);
            let is_called_test =
                self.tests_in(statement).any(|(_, span)| holds(span, statement)) && is_definition;
            if self.tests_in(statement).next().is_some() && !is_called_test {
                self.tests(statement);
                (is_past_program, may_join) = (true, false);
            } else if self.is_withheld(statement) {
                may_join = false;
            } else if !is_definition
                && (is_past_program
                    || is_tests_file && starts_runner(statement)
                    || suite.test_code.iter().any(|span| holds(*span, statement)))
            {
                self.tests(statement);
                may_join = false;
            } else {
                self.split.has_state |= keeps_state(statement);
                match self.split.pieces.last_mut().filter(|_| may_join && !is_definition) {
                    Some((_, earlier)) => earlier.end = range.end,
                    None => self.split.pieces.push((tree, range)),
                }
                may_join = !is_definition;
            }
        }
        self.set_up.clear();
    }

    fn tests(&mut self, statement: Node<'a>) {
        let root = statement.tree.root();
        let called = statement
            .child(0)
            .and_then(Node::callee)
            .and_then(|name| root.children().find(|other| other.is(Kind::Function) && other.label() == name));
        let own = |node| self.tests_in(node).find(|(_, span)| holds(*span, node));
        match own(statement).or(called.and_then(own)) {
            Some((index, _)) => {
                let sides = statement
                    .of(Kind::Assert)
                    .and_then(|_| statement.child(0))
                    .filter(|test| test.label() == "==")
                    .and_then(Node::pair);
                let sides = sides.map(
                    |(left, right)| if left.literal().is_some() { (right, left) } else { (left, right) },
                );
                let equal = sides.map(|(actual, expected)| {
                    CheckKind::Equal(actual.text().to_owned(), expected.text().to_owned())
                });
                self.add(index, equal.unwrap_or_else(|| CheckKind::Statement(at_margin(statement))));
            }
            // `check`, or a main guard.
            None if self.tests_in(statement).next().is_some() => {
                if let Some(parameter) = statement.parameters().next() {
                    let given =
                        root.all().find_map(|call| call.argument_of(statement.label())).map(Node::text);
                    let last = self
                        .split
                        .pieces
                        .iter()
                        .rev()
                        .find_map(|(tree, range)| tree.statement_at(range.start)?.of(Kind::Function));
                    self.set_up += &format!(
                        "{} = {}\n",
                        parameter.label(),
                        given.or(last.map(Node::label)).unwrap_or("None")
                    );
                }
                statement.body().children().for_each(|inner| self.tests(inner));
            }
            None if starts_runner(statement)
                || called.is_some_and(|function| self.tests_in(function).next().is_some()) => {}
            None if self.is_withheld(statement) => {}
            None => self.set_up += &at_margin(statement),
        }
    }
}

fn starts_runner(statement: Node<'_>) -> bool {
    statement.all().any(|call| call.method().is_some_and(|(_, name)| ["main", "testmod"].contains(&name)))
}

fn keeps_state(statement: Node<'_>) -> bool {
    let is_shared = |node: Node<'_>| !node.scope().is(Kind::Function) || node.is(Kind::Parameter);
    statement.all().any(|node| {
        let value = node
            .children()
            .last()
            .filter(|_| matches!(node.kind(), Kind::Assign | Kind::Parameter) && is_shared(node));
        node.is(Kind::Global)
            || value.is_some_and(|value| {
                !matches!(value.kind(), Kind::Number | Kind::Text | Kind::Constant | Kind::Tuple)
            })
    })
}
