//! Hidden tests that are kept from a student too.

use blockwise_project::task::{OutputCase, Task};

use super::{Suite, TestCase, TestKind, is_marked_hidden};

/// All that is told of a veiled test, and of its failure.
pub const VEILED_NAME: &str = "A hidden test";
/// What stands before and after the code, which is in hexadecimal.
const TEST: [&str; 2] = ["assert exec(bytes.fromhex('", "')) is None  # hidden"];
const SET_UP: [&str; 2] = ["exec(bytes.fromhex('", "'))  # hidden"];

/// A hidden test that runs this code, and that cannot be read at a glance.
pub fn veiled_assertion(code: &str) -> String {
    veiled(code, TEST)
}

/// The same, for code that only makes ready for hidden tests.
pub fn veiled_set_up(code: &str) -> String {
    veiled(code, SET_UP)
}

fn veiled(code: &str, [before, after]: [&str; 2]) -> String {
    format!("{before}{}{after}", hex::encode(code))
}

fn code_behind(line: &str) -> Option<String> {
    let digits = |[before, after]: [&str; 2]| line.trim_end().strip_prefix(before)?.strip_suffix(after);
    String::from_utf8(hex::decode(digits(TEST).or(digits(SET_UP))?).ok()?).ok()
}

/// The veiled code can be read again, and is still hidden from a model.
pub fn unveiled(tests: &str) -> String {
    let line = |line: &str| match code_behind(line) {
        Some(code) if code.lines().any(is_marked_hidden) => format!("{code}\n"),
        Some(code) => format!("{code}  # hidden\n"),
        None => line.to_owned(),
    };
    tests.split_inclusive('\n').map(line).collect()
}

/// The veiled lines become comments of the same length, so that every other line keeps its place.
pub fn without_veiled(tests: &str) -> String {
    let line = |line: &str| code_behind(line).map_or_else(|| line.to_owned(), |_| format!("#{}", &line[1..]));
    tests.split_inclusive('\n').map(line).collect()
}

impl Suite {
    /// Whether veiled code runs in one interpreter with other tests, which could then show what it left behind.
    pub fn has_veiled_code(&self, task: &Task) -> bool {
        self.tests.iter().any(|test| test.session.is_some() && test.is_veiled(task))
    }
}

impl TestCase {
    /// Whether it is one of an exercise's hidden tests, of which the page shows nothing but the verdict.
    pub fn is_veiled(&self, task: &Task) -> bool {
        match self.kind {
            TestKind::Output(case) => task.cases.get(case).is_some_and(OutputCase::is_veiled),
            _ => self.hidden && self.name.starts_with(TEST[0]),
        }
    }

    /// Its name for a person to read. A veiled test's own would give it away.
    pub fn shown_name(&self, task: &Task) -> &str {
        if self.is_veiled(task) { VEILED_NAME } else { &self.name }
    }
}
