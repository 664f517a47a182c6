//! The parts of an exercise's tests that students are not to read.

use std::ops::Range;

use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_project::text::leading_name;
use blockwise_recording::program::Span;
use blockwise_running::suite::{self, Session, Suite, TestCase, TestKind};
use blockwise_sharing::redaction::without_provider_keys;

/// It fits any task that has the exercise's files of tests. In the order of each file.
#[derive(Debug, Default, PartialEq)]
pub struct HiddenCode(Vec<Statement>);

#[derive(Debug, PartialEq)]
struct Statement {
    path: String,
    /// With the comment after it.
    range: Range<usize>,
    is_test: bool,
}

impl HiddenCode {
    /// Only what has its lines to itself at the top level of a script can be veiled.
    pub fn of(task: &Task, suite: &Suite) -> Self {
        let tests =
            suite.tests.iter().filter(|test| test.hidden && test.session.is_some_and(Session::is_script));
        let tests = tests.filter_map(|test| Some((span_of(test)?, true)));
        let statement = |(span, is_test): (Span, bool)| {
            let file = task.project.files_of_kind(FileKind::Tests).find(|file| file.id == span.file)?;
            let Range { start, end } = span.range();
            let (before, rest) =
                (file.text.get(..start)?, file.text.get(end..)?.lines().next().unwrap_or_default());
            let is_alone = (start == 0 || before.ends_with('\n'))
                && (rest.trim().is_empty() || rest.trim().starts_with('#'));
            let is_function = matches!(leading_name(&file.text[start..]), "def" | "async" | "class" | "");
            // A fixture must stay in sight for its tests to be found.
            let can_be_veiled =
                if is_test { !is_function } else { suite.sessions.contains(&Session::Statements(file.id)) };
            (is_alone && can_be_veiled).then(|| Statement {
                path: file.path.to_owned(),
                range: start..end + rest.len(),
                is_test,
            })
        };
        let mut all = Vec::from_iter(
            tests.chain(suite.hidden_set_up.iter().map(|&span| (span, false))).filter_map(statement),
        );
        all.sort_by_key(|statement| statement.range.start);
        all.dedup_by_key(|statement| (statement.path.clone(), statement.range.start));
        Self(all)
    }

    /// The task with its hidden pairs veiled too. `spared` stays in sight, with the set-up just above it.
    pub fn veiled_in(&self, task: &Task, spared: Option<&TestCase>) -> Task {
        let mut veiled = task.clone();
        for (index, case) in veiled.cases.iter_mut().enumerate() {
            case.veiled = case.hidden && spared.is_none_or(|test| test.kind != TestKind::Output(index));
        }
        for file in task.project.files_of_kind(FileKind::Tests) {
            let spared =
                spared.and_then(span_of).filter(|span| span.file == file.id).map(|span| span.range().start);
            let (mut text, mut is_spared) = (file.text.to_string(), false);
            // From the end, so that the earlier ranges hold.
            for statement in self.0.iter().rev().filter(|statement| statement.path == file.path) {
                is_spared = if statement.is_test { Some(statement.range.start) == spared } else { is_spared };
                if let Some(code) = text.get(statement.range.clone()).filter(|_| !is_spared) {
                    let veil = if statement.is_test { suite::veiled_assertion } else { suite::veiled_set_up };
                    // Once it is veiled, a key could not be found in it.
                    text.replace_range(statement.range.clone(), &veil(&without_provider_keys(code)));
                }
            }
            veiled.project.write(file.path, &text);
        }
        veiled
    }
}

fn span_of(test: &TestCase) -> Option<Span> {
    if let TestKind::Written(span) = test.kind { Some(span) } else { None }
}

/// As its teacher sees it.
pub fn unveiled(task: &Task) -> Task {
    let mut plain = task.clone();
    plain.cases.iter_mut().for_each(|case| case.veiled = false);
    for file in task.project.files_of_kind(FileKind::Tests) {
        plain.project.write(file.path, &suite::unveiled(file.text));
    }
    plain.tidied()
}

/// With no hidden test at all.
pub fn left_out(task: &Task, suite: &Suite) -> Task {
    let mut shown = task.clone();
    shown.cases.retain(|case| !case.hidden);
    for file in task.project.files_of_kind(FileKind::Tests) {
        let lines = suite.visible_lines(file).map(|(_, line)| format!("{line}\n"));
        shown.project.write(file.path, &String::from_iter(lines));
    }
    shown
}
