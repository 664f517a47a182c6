//! Hidden tests that are kept from a student too.

use blockwise_project::project::FileKind;
use blockwise_project::task::{OutputCase, Task};

use super::{TestCase, TestKind, is_marked_hidden};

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

/// Whether there is veiled code in the files of tests, where other tests could show what it left behind.
pub fn has_veiled_code(task: &Task) -> bool {
    task.project.files_of_kind(FileKind::Tests).any(|file| file.text.lines().any(is_veiled_line))
}

/// For a run as a script: the veiled lines become comments.
pub fn without_veiled(task: &Task) -> Task {
    with_veiled_as(task, |_| "#")
}

/// For a run of other tests: a veiled one does nothing, but is still there, as the ids count it.
pub fn with_veiled_idle(task: &Task) -> Task {
    with_veiled_as(
        task,
        |line| if line.starts_with(TEST[0]) { "assert exec('') is None  # hidden" } else { "#" },
    )
}

/// Each line keeps its length, so that all other code keeps its place.
fn with_veiled_as(task: &Task, stand_in: impl Fn(&str) -> &'static str) -> Task {
    let line = |line: &str| match is_veiled_line(line) {
        true => {
            let (new, old) = (stand_in(line), line.trim_end());
            format!("{new}{}{}", " ".repeat(old.len() - new.len()), &line[old.len()..])
        }
        false => line.to_owned(),
    };
    let mut shown = task.clone();
    for file in task.project.files_of_kind(FileKind::Tests) {
        shown.project.write(file.path, &String::from_iter(file.text.split_inclusive('\n').map(line)));
    }
    shown
}

fn is_veiled_line(line: &str) -> bool {
    code_behind(line).is_some()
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
