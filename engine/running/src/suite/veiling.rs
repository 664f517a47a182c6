//! Hidden tests that are kept from a student too.

use std::ops::Range;

use blockwise_project::project::FileKind;
use blockwise_project::task::{OutputCase, Task};
use blockwise_project::text::{leading_name, words};

use super::{TestCase, TestKind, is_marked_hidden};

/// All that is told of a veiled test, and of its failure.
pub const VEILED_NAME: &str = "A hidden test";
const VEIL: &str = "assert exec(bytes.fromhex('";

/// A hidden test that runs this assertion, and that cannot be read at a glance.
pub fn veiled_assertion(assertion: &str) -> String {
    let digits = String::from_iter(assertion.bytes().map(|byte| format!("{byte:02x}")));
    format!("{VEIL}{digits}')) is None  # hidden")
}

/// Veils each hidden pair, and each marked assertion at the top level of a file of tests. No test changes its place.
pub fn with_hidden_veiled(task: &Task, spared: Option<&TestCase>) -> Task {
    let mut veiled = task.clone();
    for (index, case) in veiled.cases.iter_mut().enumerate() {
        case.veiled |= case.hidden && spared.is_none_or(|test| test.kind != TestKind::Output(index));
    }
    for file in task.project.files_of_kind(FileKind::Tests) {
        let spared = spared.and_then(|test| match test.kind {
            TestKind::Written(span) if span.file == file.id => Some(span.range().start),
            _ => None,
        });
        veiled.project.write(file.path, &with_marked_veiled(file.text, spared));
    }
    veiled
}

/// `spared` is an offset in the assertion to leave as it is.
fn with_marked_veiled(tests: &str, spared: Option<usize>) -> String {
    let (all, mut veiled, mut done) = (statements(tests), String::new(), 0);
    for (index, range) in all.iter().enumerate() {
        let text = tests[range.clone()].trim_end();
        let is_marked = leading_name(text) == "assert" && text.lines().any(is_marked_hidden);
        if !is_marked || text.starts_with(VEIL) || spared.is_some_and(|offset| range.contains(&offset)) {
            continue;
        }
        // A test of several steps has them in a function of its own, just above.
        let own = all[..index].last().filter(|above| {
            let name = tests[above.start..].strip_prefix("def ").map(leading_name);
            let is_used_in = |text: &str| words(text).any(|word| Some(word) == name);
            let next_use =
                all[index + 1..].iter().map(|later| &tests[later.clone()]).find(|later| is_used_in(later));
            is_used_in(text)
                && next_use.is_none_or(|later| later.strip_prefix("def ").map(leading_name) == name)
        });
        let (start, end) = (own.unwrap_or(range).start, range.start + text.len());
        veiled += &tests[done..start];
        veiled += &veiled_assertion(&tests[start..end]);
        done = end;
    }
    veiled + &tests[done..]
}

/// Those of the top level, each with the lines that go on from it. The page has no parser at hand when it makes a link.
fn statements(text: &str) -> Vec<Range<usize>> {
    let (mut all, mut start, mut quotes) = (Vec::<Range<usize>>::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let range = start..start + line.len();
        let is_comment = line.trim_start().starts_with('#') && quotes % 2 == 0;
        let is_open = quotes % 2 == 1 || text[..start].trim_end().ends_with([',', '(', '[', '{', '\\']);
        let goes_on = is_open || line.starts_with([' ', '\t', ')', ']', '}']);
        match all.last_mut() {
            _ if is_comment || line.trim().is_empty() => {}
            Some(last) if goes_on => last.end = range.end,
            _ => all.push(range.clone()),
        }
        quotes += if is_comment { 0 } else { line.matches("\"\"\"").count() + line.matches("'''").count() };
        start = range.end;
    }
    all
}

/// The veiled assertions become comments of the same length, so that every other line keeps its place.
pub fn without_veiled(tests: &str) -> String {
    let line = |line: &str| if line.starts_with(VEIL) { format!("#{}", &line[1..]) } else { line.to_owned() };
    tests.split_inclusive('\n').map(line).collect()
}

impl TestCase {
    /// Whether it is one of an exercise's hidden tests, of which the page shows nothing but the verdict.
    pub fn is_veiled(&self, task: &Task) -> bool {
        match self.kind {
            TestKind::Output(case) => task.cases.get(case).is_some_and(OutputCase::is_veiled),
            _ => self.hidden && self.name.starts_with(VEIL),
        }
    }

    /// Its name for a person to read. A veiled test's own would give it away.
    pub fn shown_name(&self, task: &Task) -> &str {
        if self.is_veiled(task) { VEILED_NAME } else { &self.name }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marked_assertion_is_veiled_whole_with_a_function_that_only_it_calls() {
        let long = "assert f([  # hidden\n    7,\n]) == \"\"\"a\nb\"\"\"";
        let steps = "def steps():\n    return f(8)\nassert steps() == 9  # hidden";
        let (shared, user) = ("def near(x): return x\n", "assert near(1)  # hidden");
        let rest = "\n# Shown.\nassert near(2)\n'''\nassert 0  # hidden\n'''\n";
        let tests = format!("{long}\n\n{steps}\n{steps}\n{shared}{user}{rest}");
        let [long, steps, veiled_user] = [long, steps, user].map(veiled_assertion);
        let veiled = format!("{long}\n\n{steps}\n{steps}\n{shared}{veiled_user}{rest}");
        assert_eq!(with_marked_veiled(&tests, None), veiled);
        assert_eq!(with_marked_veiled(&veiled, None), veiled);
        assert_eq!(with_marked_veiled(&tests, tests.find(user)), veiled.replace(&veiled_user, user));
    }
}
