//! Passing a few tests is not being right. This finds reasons to doubt a fix, and turns the user's
//! answers into tests.

mod inputs;
mod special_cases;

use blockwise_project::literal::Literal;
use blockwise_project::scan;
use blockwise_project::task::Task;
use blockwise_project::tokens;
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::suite::{Suite, TestResult};
use blockwise_running::variants::Variants;
pub use special_cases::special_cases;

/// In the units of [`Variants::work`].
const BUDGET: usize = 70;
const MOST_DOUBTS: usize = 2;
/// A longer value may have been shortened, and nobody would check it by eye.
const LONGEST_ANSWER: usize = 200;
const MOST_SUGGESTIONS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Behaviour {
    Gives(String),
    Raises { class: String, message: String },
    NeverEnds,
}

/// A call that no test makes, on which the fix crashes or differs from another that passes the tests.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub call: String,
    pub fix: Behaviour,
    pub others: Vec<Behaviour>,
}

impl std::fmt::Display for Behaviour {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Gives(value) => write!(out, "gives {value}"),
            Self::Raises { class, message } if message.is_empty() => write!(out, "raises {class}"),
            Self::Raises { class, message } => write!(out, "raises {class}: {message}"),
            Self::NeverEnds => write!(out, "seems never to end"),
        }
    }
}

impl Behaviour {
    /// None where nothing can be concluded, and for an exception that the program raises on purpose.
    fn of(result: TestResult) -> Option<Self> {
        match result {
            TestResult::Wrong(mismatch) if mismatch.expected == "NotImplemented" => {
                let value = mismatch.actual.strip_prefix('[')?.strip_suffix(']')?;
                (value.len() <= LONGEST_ANSWER).then(|| Self::Gives(value.to_owned()))
            }
            TestResult::Raised(error) => {
                let word = scan::leading_name(error.frames.last()?.line_text.trim_start());
                let is_meant = word == "raise" || error.class == "AssertionError";
                (!is_meant).then_some(Self::Raises { class: error.class, message: error.message })
            }
            TestResult::Unfinished(_) => Some(Self::NeverEnds),
            _ => None,
        }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Gives(own), Self::Gives(other)) => {
                own == other
                    || Literal::parse(own)
                        .zip(Literal::parse(other))
                        .is_some_and(|(a, b)| a.describes(&b) && b.describes(&a))
            }
            (Self::Gives(_), _) | (_, Self::Gives(_)) => false,
            _ => true,
        }
    }
}

impl Doubt {
    /// The test that holds a program to this answer. None if the answer cannot be written as one.
    pub fn test_for(&self, answer: &Behaviour) -> Option<String> {
        match answer {
            Behaviour::Gives(value) => {
                Literal::parse(value).map(|_| format!("assert {} == {}", self.call, value.trim()))
            }
            Behaviour::Raises { class, .. } => {
                // By its name, since the tests may not have imported it.
                let handler =
                    format!("except Exception as error:\n    assert type(error).__name__ == \"{class}\"");
                Some(format!(
                    "try:\n    {}\n{handler}\nelse:\n    assert False, \"it should raise {class}\"",
                    self.call
                ))
            }
            Behaviour::NeverEnds => None,
        }
    }
}

/// Varies the visible tests' inputs, smallest first. `rivals` are other programs that pass those tests.
pub(crate) async fn doubts(
    variants: &Variants<'_, impl Runner>,
    suite: &Suite,
    fix: &str,
    rivals: &[String],
) -> Result<Vec<Doubt>, EngineError> {
    let (start, mut doubts) = (variants.work(), Vec::<Doubt>::new());
    let mut unseparated: Vec<&String> = rivals.iter().collect();
    for call in inputs::varied(suite, fix) {
        if variants.work() - start >= BUDGET || doubts.len() == MOST_DOUBTS {
            break;
        }
        let Some(own) = Behaviour::of(variants.call(fix, &call).await?) else { continue };
        let mut others: Vec<Behaviour> = Vec::new();
        for rival in std::mem::take(&mut unseparated) {
            match Behaviour::of(variants.call(rival, &call).await?) {
                Some(other @ Behaviour::Gives(_)) if !other.agrees_with(&own) => others.push(other),
                _ => unseparated.push(rival),
            }
        }
        others.dedup();
        let is_same_crash = |doubt: &Doubt| match (&doubt.fix, &own) {
            (Behaviour::Raises { class, .. }, Behaviour::Raises { class: other, .. }) => class == other,
            (earlier, own) => earlier == own,
        };
        let is_new_crash = !matches!(own, Behaviour::Gives(_)) && !doubts.iter().any(is_same_crash);
        if is_new_crash || !others.is_empty() {
            doubts.push(Doubt { call, fix: own, others });
        }
    }
    Ok(doubts)
}

/// The one-line assertions in a reply that call the program, and that the task does not have.
pub fn suggested_tests(reply: &str, task: &Task, suite: &Suite) -> Vec<String> {
    let known: Vec<Vec<String>> = suite
        .tests
        .iter()
        .map(|test| &test.text)
        .chain([&task.code])
        .map(|text| tokens::words(text))
        .collect();
    let mut tests: Vec<String> = Vec::new();
    for line in crate::reply::without_reasoning(reply).lines() {
        let line = line
            .trim_start_matches(['-', '*', '`'])
            .trim_start_matches([' ', '`'])
            .trim_end_matches([' ', '`']);
        let line = &line[..tokens::of(line).last().map_or(0, |last| last.range().end)];
        let is_whole = scan::logical_lines(&format!("{line}\n\n")).len() == 2;
        let is_new = !known.iter().any(|own| tokens::holds(own, &tokens::words(line)))
            && !tests.iter().any(|own| own == line);
        if line.starts_with("assert ") && is_whole && is_new && !inputs::calls_in(line, &task.code).is_empty()
        {
            tests.push(line.to_owned());
        }
    }
    tests.truncate(MOST_SUGGESTIONS);
    tests
}

/// Whether the tests have this one's lines, whole and together.
pub fn has_test(tests: &str, test: &str) -> bool {
    format!("\n{tests}\n").contains(&format!("\n{test}\n"))
}

/// The tests with one more at their end.
pub fn with_test(tests: &str, test: &str) -> String {
    format!("{}\n{test}\n", tests.trim_end()).trim_start_matches('\n').to_owned()
}
