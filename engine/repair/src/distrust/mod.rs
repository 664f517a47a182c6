//! Passing a few tests is not being right. This finds reasons to doubt a fix, and turns the user's
//! answers into tests.

mod inputs;
mod special_cases;

use blockwise_project::literal::Literal;
use blockwise_project::paths;
use blockwise_project::project::Project;
use blockwise_project::prose;
use blockwise_project::text::has_address;
use blockwise_running::errand::{Call, Evaluation};
use blockwise_running::parser::{LogicalLine, Parser, Statement, spellings};
use blockwise_running::runner::{EngineError, Runner};
use blockwise_running::variants::Variants;
pub(crate) use inputs::{calls_in, variations};
pub use special_cases::special_cases;

use crate::methods::attempt::Attempt;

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
    /// The line that a test needs above the call, if the function is not the entry point's.
    pub import: Option<String>,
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

/// Whether a person can tell by eye if this answer is right. An object's address says nothing of what it holds.
pub(crate) fn can_be_judged(value: &str) -> bool {
    value.len() <= LONGEST_ANSWER && !has_address(value)
}

impl Behaviour {
    /// None where nothing can be concluded, and for an exception that the program raises on purpose.
    fn of(evaluation: Evaluation) -> Option<Self> {
        match evaluation {
            Evaluation::Value(value) => can_be_judged(&value).then_some(Self::Gives(value)),
            Evaluation::Crashed(error) => Some(Self::Raises { class: error.class, message: error.message }),
            Evaluation::Unfinished => Some(Self::NeverEnds),
            Evaluation::Refused(_) | Evaluation::Inconclusive => None,
        }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Gives(value), Self::Gives(other)) => {
                value == other
                    || Literal::parse(value)
                        .zip(Literal::parse(other))
                        .is_some_and(|(a, b)| a.describes(&b) && b.describes(&a))
            }
            (Self::Gives(_), _) | (_, Self::Gives(_)) => false,
            _ => true,
        }
    }
}

impl Doubt {
    pub(crate) fn new(call: &Call, project: &Project, fix: Behaviour, others: Vec<Behaviour>) -> Self {
        Self { call: call.to_string(), import: import_for(call, project), fix, others }
    }

    /// The test that holds a program to this answer. None if the answer cannot be written as one.
    pub fn test_for(&self, answer: &Behaviour) -> Option<String> {
        let test = self.check_of(answer)?;
        Some(self.import.as_ref().map_or(test.clone(), |import| format!("{import}\n{test}")))
    }

    fn check_of(&self, answer: &Behaviour) -> Option<String> {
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
    fix: &Attempt,
    rivals: &[Project],
) -> Result<Vec<Doubt>, EngineError> {
    let (start, mut doubts) = (variants.work(), Vec::<Doubt>::new());
    let mut unseparated: Vec<&Project> = rivals.iter().collect();
    for call in inputs::varied(variants.runner, &fix.report.suite, &fix.shown_files()).await? {
        if variants.work() - start >= BUDGET || doubts.len() == MOST_DOUBTS {
            break;
        }
        let Some(behaviour) = Behaviour::of(variants.evaluate(&fix.task.project, &call).await?) else {
            continue;
        };
        let mut others: Vec<Behaviour> = Vec::new();
        for rival in std::mem::take(&mut unseparated) {
            match Behaviour::of(variants.evaluate(rival, &call).await?) {
                Some(other @ Behaviour::Gives(_)) if !other.agrees_with(&behaviour) => others.push(other),
                _ => unseparated.push(rival),
            }
        }
        others.dedup();
        let is_same_crash = |doubt: &Doubt| match (&doubt.fix, &behaviour) {
            (Behaviour::Raises { class, .. }, Behaviour::Raises { class: other, .. }) => class == other,
            (earlier, behaviour) => earlier == behaviour,
        };
        let is_new_crash = !matches!(behaviour, Behaviour::Gives(_)) && !doubts.iter().any(is_same_crash);
        if is_new_crash || !others.is_empty() {
            doubts.push(Doubt::new(&call, &fix.task.project, behaviour, others));
        }
    }
    Ok(doubts)
}

/// New tests are appended to the entry point, whose own names they see.
fn import_for(call: &Call, project: &Project) -> Option<String> {
    (call.path != project.main_path())
        .then(|| format!("from {} import {}", paths::module_name(&call.path), call.function))
}

/// The one-line assertions in a reply that call the code, and that neither it nor its tests have.
pub async fn suggested_tests(
    parser: &impl Parser,
    reply: &str,
    attempt: &Attempt,
) -> Result<Vec<String>, EngineError> {
    let (project, suite, files) = (&attempt.task.project, &attempt.report.suite, &attempt.shown_files());
    let unmarked = crate::reply::without_reasoning(reply).lines().map(|line| {
        line.trim_start_matches(['-', '*', '`']).trim_start_matches([' ', '`']).trim_end_matches([' ', '`'])
    });
    let written: Vec<&str> = unmarked.filter(|line| line.starts_with("assert ")).collect();
    if written.is_empty() {
        return Ok(Vec::new());
    }
    let known = Vec::from_iter(
        suite.tests.iter().map(|test| &*test.text).chain(files.iter().map(|file| &**file.text)),
    );
    let known = Vec::from_iter(parser.parse_each(&known).await?.iter().map(|lines| spellings(lines)));
    let lines = parser.parse_each::<LogicalLine>(&written).await?;
    let statements = parser.parse_each::<Statement>(&written).await?;
    let calls = inputs::calls_in(parser, &written, files).await?;
    let mut tests: Vec<String> = Vec::new();
    for (at, line) in written.into_iter().enumerate() {
        let last = lines[at].iter().flat_map(|line| &line.tokens).last();
        let (test, words) =
            (line[..last.map_or(0, |last| last.range().end)].to_owned(), spellings(&lines[at]));
        let parses = statements[at].iter().all(|statement| !statement.facts.has_syntax_error);
        let is_new = !known.iter().any(|known| prose::holds(known, &words));
        let imports = calls[at].iter().filter_map(|call| import_for(call, project));
        let test = Vec::from_iter(imports.chain([test])).join("\n");
        tests.extend((parses && is_new && !calls[at].is_empty() && !tests.contains(&test)).then_some(test));
    }
    tests.truncate(MOST_SUGGESTIONS);
    Ok(tests)
}

/// Whether the tests have this one's lines, whole and together.
pub fn has_test(tests: &str, test: &str) -> bool {
    format!("\n{tests}\n").contains(&format!("\n{test}\n"))
}

/// The tests with one more at their end.
pub fn with_test(tests: &str, test: &str) -> String {
    format!("{}\n{test}\n", tests.trim_end()).trim_start_matches('\n').to_owned()
}
