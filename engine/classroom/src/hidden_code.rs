//! The parts of an exercise's tests that students are not to read.

use std::cmp::Reverse;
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
    /// What takes its place, if it cannot be veiled.
    filler: Option<&'static str>,
}

impl HiddenCode {
    pub fn of(task: &Task, suite: &Suite) -> Self {
        let hidden = || suite.tests.iter().filter(|test| test.hidden);
        let statement = |(span, is_test): (Span, bool)| {
            let file = task.project.files_of_kind(FileKind::Tests).find(|file| file.id == span.file)?;
            let Range { start, end } = span.range();
            let (before, rest) =
                (file.text.get(..start)?, file.text.get(end..)?.lines().next().unwrap_or_default());
            let ends_line = rest.trim().is_empty() || rest.trim().starts_with('#');
            let is_function = matches!(leading_name(&file.text[start..]), "def" | "async" | "class" | "");
            let listed = hidden().find(|test| span_of(test) == Some(span));
            let is_in_script = listed.and_then(|test| test.session).is_some_and(Session::is_script);
            // Only what has its lines to itself at the top level can be veiled, and pytest must see its functions.
            let can_be_veiled = (start == 0 || before.ends_with('\n'))
                && ends_line
                && (!is_test || (is_in_script && !is_function));
            let is_example = listed.is_some_and(|test| test.id.example > 0);
            Some(Statement {
                path: file.path.to_owned(),
                range: start..end + if ends_line { rest.len() } else { 0 },
                is_test,
                filler: (!can_be_veiled).then_some(if is_example { "" } else { "pass" }),
            })
        };
        let tests = hidden().filter_map(span_of).chain(suite.hidden_tests.iter().copied());
        let set_up = suite.hidden_set_up.iter().map(|&span| (span, false));
        let mut all = Vec::from_iter(tests.map(|span| (span, true)).chain(set_up).filter_map(statement));
        all.sort_by_key(|own| (own.path.clone(), own.range.start, Reverse(own.range.end)));
        all.dedup_by(|later, first| later.path == first.path && later.range.start == first.range.start);
        Self(all)
    }

    /// Without what would have to be taken out.
    pub fn that_can_be_veiled(mut self) -> Self {
        self.0.retain(|statement| statement.filler.is_none());
        self
    }

    /// Those that stand in no other. A class that holds `spared` gives way to its tests, so that only one is shown.
    fn outermost(&self, spared: Option<&TestCase>) -> Vec<&Statement> {
        let gives_way = |own: &Statement| {
            let held = spared.filter(|test| own.holds(test)).and_then(span_of);
            held.is_some_and(|span| span.range().start > own.range.start)
        };
        let mut kept = Vec::from_iter(self.0.iter().filter(|own| !gives_way(own)));
        kept.dedup_by(|inner, outer| inner.path == outer.path && inner.range.start < outer.range.end);
        kept
    }

    /// How many of these tests `veiled_in` takes out.
    pub fn taken_out<'a>(&self, tests: impl Iterator<Item = &'a TestCase>, spared: &TestCase) -> usize {
        let mut gone = self.outermost(Some(spared));
        gone.retain(|own| own.filler.is_some() && !own.holds(spared));
        tests.filter(|test| gone.iter().any(|own| own.holds(test))).count()
    }

    /// The task with its hidden pairs veiled too. `spared` stays in sight, with the set-up just above it.
    pub fn veiled_in(&self, task: &Task, spared: Option<&TestCase>) -> Task {
        let mut veiled = task.clone();
        for (index, case) in veiled.cases.iter_mut().enumerate() {
            case.veiled = case.hidden && spared.is_none_or(|test| test.kind != TestKind::Output(index));
        }
        let statements = self.outermost(spared);
        for file in task.project.files_of_kind(FileKind::Tests) {
            let (mut text, mut is_spared, mut may_be_needed) = (file.text.to_string(), false, false);
            // From the end, so that the earlier ranges hold.
            for statement in statements.iter().rev().filter(|statement| statement.path == file.path) {
                let holds_it = spared.is_some_and(|test| statement.holds(test));
                is_spared = holds_it || (is_spared && !statement.is_test);
                may_be_needed |= holds_it;
                let Some(code) = text.get(statement.range.clone()).filter(|_| !is_spared) else { continue };
                let veil = if statement.is_test { suite::veiled_assertion } else { suite::veiled_set_up };
                let shown = match statement.filler {
                    Some(_) if may_be_needed && !statement.is_test => continue,
                    Some(filler) => filler.to_owned(),
                    // Once it is veiled, a key could not be found in it.
                    None => veil(&without_provider_keys(code)),
                };
                text.replace_range(statement.range.clone(), &shown);
            }
            veiled.project.write(file.path, &text);
        }
        veiled
    }
}

impl Statement {
    fn holds(&self, test: &TestCase) -> bool {
        test.id.path() == self.path
            && span_of(test).is_some_and(|span| self.range.contains(&span.range().start))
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
