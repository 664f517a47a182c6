//! The order in which tests are listed. Links and replays hold their numbers, so it is fixed: the appended tests
//! and the entry point's as they are written, its docstrings' examples, the input and output pairs, and then
//! the rest as they ran.

use std::collections::BTreeMap;

use blockwise_project::project::Project;

use super::{Session, Suite, TestCase, TestKind};

fn start(test: &TestCase) -> u32 {
    if let TestKind::Written(span) = test.kind { span.start } else { 0 }
}

fn group(test: &TestCase, project: &Project) -> u8 {
    let is_in_main = test.id.path() == project.main_path();
    match test.kind {
        TestKind::Written(_) if Some(test.id.path()) == project.tests_path() => 0,
        TestKind::Written(_) if is_in_main && test.session != Some(Session::Files) => 1,
        TestKind::Written(_) if is_in_main && test.id.example > 0 => 2,
        TestKind::Output(_) => 3,
        TestKind::Written(_) | TestKind::File(_) => 4,
    }
}

/// With its file.
fn class_of(test: &TestCase) -> Option<&str> {
    let (owner, _) = test.id.node.split('[').next()?.rsplit_once("::")?;
    owner.contains("::").then_some(owner)
}

impl Suite {
    /// Each session's tests must be in the order in which they run.
    pub(crate) fn sort(&mut self, project: &Project) {
        let (mut reached, mut places) = (BTreeMap::new(), Vec::new());
        for together in self.tests.chunk_by(|a, b| class_of(a).is_some() && class_of(a) == class_of(b)) {
            let group = group(&together[0], project);
            let above: &mut u32 = reached.entry((group, together[0].session)).or_default();
            // A script may call its test functions in another order than they are written in.
            let is_script = together[0].session.is_some_and(Session::is_script);
            let end = together.iter().map(start).fold(if is_script { 0 } else { *above }, u32::max);
            places.extend(together.iter().map(|test| match group {
                // Inherited methods are written further up, and come after a class's own.
                0 | 1 => (group, end, start(test) <= *above && together.len() > 1, start(test)),
                2 => (group, start(test), false, 0),
                _ => (group, 0, false, 0),
            }));
            *above = end;
        }
        let mut placed = Vec::from_iter(places.into_iter().zip(self.tests.drain(..)));
        placed.sort_by_key(|(place, _)| *place);
        self.tests = placed.into_iter().map(|(_, test)| test).collect();
    }
}
