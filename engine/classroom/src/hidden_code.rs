//! The parts of an exercise's tests that students are not to read.

use std::cmp::Reverse;
use std::ops::Range;

use blockwise_analysis::tree::Edit;
use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_project::text::{comments_above, leading_name};
use blockwise_recording::program::Span;
use blockwise_running::suite::{self, HIDDEN_MARK, Session, Suite, TestCase, TestKind, is_marked_hidden};
use blockwise_sharing::redaction::without_provider_keys;

/// It fits any task that has the exercise's files of tests. In the order of each file.
#[derive(Clone, Default)]
pub struct HiddenCode {
    statements: Vec<Statement>,
    needs: Vec<(Span, Span)>,
    wider_needs: Vec<(Span, Span)>,
}

#[derive(Clone)]
struct Statement {
    path: String,
    span: Span,
    /// With the comments above and after it.
    range: Range<usize>,
    is_test: bool,
    is_marked: bool,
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
            let is_in_script = listed.is_none_or(|test| test.session.is_some_and(Session::is_script));
            // Only what has its lines to itself at the top level can be veiled, and pytest must see its functions.
            let can_be_veiled = (start == 0 || before.ends_with('\n'))
                && ends_line
                && (!is_test || (is_in_script && !is_function));
            let is_example = listed.is_some_and(|test| test.id.example > 0);
            Some(Statement {
                path: file.path.to_owned(),
                span,
                range: start - comments_above(file.text, start).len()
                    ..end + if ends_line { rest.len() } else { 0 },
                is_test,
                is_marked: file.text[start..end + rest.len()].lines().any(is_marked_hidden),
                filler: (!can_be_veiled).then_some(match (is_example, ends_line) {
                    (true, _) => "",
                    (_, true) => "pass  # left out of this link",
                    (_, false) => "pass",
                }),
            })
        };
        let tests = hidden().filter_map(span_of).chain(suite.hidden_tests.iter().copied());
        // These come first, as a function that a script calls is listed as a test, but the call is the test.
        let set_up = suite.hidden_set_up.iter().map(|&span| (span, false));
        let mut all = Vec::from_iter(set_up.chain(tests.map(|span| (span, true))).filter_map(statement));
        all.sort_by_key(|own| (own.path.clone(), own.range.start, Reverse(own.range.end)));
        all.dedup_by(|later, first| later.path == first.path && later.range.start == first.range.start);
        Self {
            statements: all,
            needs: suite.hidden_needs.clone(),
            wider_needs: suite.wider_hidden_needs.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
    }

    /// A spared test then comes with the earlier calls that were given its variables. None if there are none.
    pub fn widened(&self) -> Option<Self> {
        (self.wider_needs != self.needs).then(|| Self { needs: self.wider_needs.clone(), ..self.clone() })
    }

    /// Without what would have to be taken out.
    pub fn that_can_be_veiled(mut self) -> Self {
        self.statements.retain(|statement| statement.filler.is_none());
        self
    }

    /// The task with its hidden tests and pairs out of sight, but for `spared` and what it needs.
    pub fn veiled_in(&self, task: &Task, spared: Option<TestKind>) -> Task {
        let mut veiled = task.clone();
        for (index, case) in veiled.cases.iter_mut().enumerate() {
            case.veiled = case.hidden && spared != Some(TestKind::Output(index));
        }
        let statements = self.out_of_sight(spared);
        for file in task.project.files_of_kind(FileKind::Tests) {
            let mut text = file.text.to_string();
            // From the end, so that the earlier ranges hold.
            for statement in statements.iter().rev().filter(|statement| statement.path == file.path) {
                let Some(code) = text.get(statement.range.clone()) else { continue };
                let veil = if statement.is_test { suite::veiled_assertion } else { suite::veiled_set_up };
                // Once it is veiled, a key could not be found in it.
                let shown =
                    statement.filler.map_or_else(|| veil(&without_provider_keys(code)), str::to_owned);
                text.replace_range(statement.range.clone(), &shown);
            }
            veiled.project.write(file.path, &text);
        }
        veiled
    }

    /// An edit of a test that also marks the hidden set-up, which would come into sight once no test needs it.
    pub fn with_marks(&self, edit: Edit) -> Edit {
        let set_up = self.statements.iter().filter(|own| !own.is_test && *own.path == *edit.path);
        let mark = |own: &Statement| Edit {
            path: edit.path.clone(),
            splices: vec![(own.range.end..own.range.end, format!("  {HIDDEN_MARK}"))],
        };
        let unmarked = set_up.filter(|own| !own.is_marked);
        unmarked.fold(edit.clone(), |all, own| all.and(&mark(own)).unwrap_or(all))
    }

    /// That test of an earlier text, in which the lines above it were the same.
    pub fn on_line_of(&self, test: &TestCase) -> Option<TestKind> {
        let Span { file, line, .. } = span_of(test)?;
        let found = self.statements.iter().find(|own| own.span.file == file && own.span.line == line)?;
        Some(TestKind::Written(found.span))
    }

    /// Whether `veiled_in` takes a test out, because it cannot veil it.
    pub fn loses_tests(&self, spared: Option<TestKind>) -> bool {
        self.out_of_sight(spared).iter().any(|own| own.is_test && own.filler.is_some())
    }

    /// Only the outermost. A class that holds `spared` gives way to its tests, so that only one is shown.
    fn out_of_sight(&self, spared: Option<TestKind>) -> Vec<&Statement> {
        let needed =
            if let Some(TestKind::Written(span)) = spared { self.needed_by(span) } else { Vec::new() };
        let mut gone = Vec::from_iter(self.statements.iter().filter(|own| !needed.contains(&own.span)));
        gone.dedup_by(|inner, outer| inner.path == outer.path && inner.range.start < outer.range.end);
        gone
    }

    /// With the test itself, and any call of it.
    fn needed_by(&self, test: Span) -> Vec<Span> {
        let holders = self
            .statements
            .iter()
            .filter(|own| own.span.file == test.file && own.range.contains(&test.range().start));
        let is_called = holders.clone().any(|own| own.span == test && !own.is_test);
        let calls = self.needs.iter().filter(|(_, used)| is_called && *used == test).map(|(call, _)| *call);
        let (mut waiting, mut needed) =
            (Vec::from_iter(holders.map(|own| own.span).chain(calls)), Vec::new());
        while let Some(span) = waiting.pop() {
            if !needed.contains(&span) {
                needed.push(span);
                waiting.extend(self.needs.iter().filter(|(user, _)| *user == span).map(|(_, used)| *used));
            }
        }
        needed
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
