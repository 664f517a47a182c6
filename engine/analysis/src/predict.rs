//! What a class can be asked about a step before it is shown.

use blockwise_project::literal::Literal;
use blockwise_recording::log::Value;
use blockwise_recording::program::{ScopeKind, SiteKind, Source};
use blockwise_recording::{Recording, StepKind};

use crate::steps;

/// Nobody could be asked to spell out a longer value.
const LONGEST_ANSWER: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub step: usize,
    pub question: String,
    /// Both ways of a branch. A value is typed.
    pub choices: Option<[&'static str; 2]>,
    pub answer: String,
}

impl Prediction {
    /// None if the step decides nothing that could be put in words.
    pub fn of(recording: &Recording, step: usize) -> Option<Self> {
        let next = recording.steps().get(step).filter(|_| recording.span(step).source == Source::Code)?;
        // What comes of a call is asked inside it, step by step.
        if recording.completion(step) > step + 1 {
            return None;
        }
        let scope = recording.scope_of(next.frame);
        let value = |question: String, answer: String| {
            let is_plain =
                !answer.contains("...") && !answer.starts_with('<') && answer.len() <= LONGEST_ANSWER;
            is_plain.then_some(Self { step, question, choices: None, answer })
        };
        let branch = |question: &str, choices: [&'static str; 2]| {
            let answer = choices[usize::from(!recording.outcome(step)?)].to_owned();
            Some(Self { step, question: question.to_owned(), choices: Some(choices), answer })
        };
        let result = |verb: &str| {
            let given = Some(recording.result(step)).filter(|given| *given != Value::Unbound)?;
            let answer = Some(recording.repr(given, step, LONGEST_ANSWER)).filter(|shown| shown != "None")?;
            value(format!("What does {} {verb}?", scope.name), answer)
        };
        match next.kind {
            StepKind::Return if scope.kind == ScopeKind::Function => result("return"),
            StepKind::Suspend => result("yield"),
            StepKind::Site { site, .. } => match recording.program().site(site).kind {
                SiteKind::If | SiteKind::While => branch("Is the condition true?", ["True", "False"]),
                SiteKind::Case | SiteKind::Except => branch("Does it match?", ["Yes", "No"]),
                SiteKind::Statement | SiteKind::For => {
                    let mut changes = steps::changes_within(recording, step, LONGEST_ANSWER).into_iter();
                    let changed = changes
                        .find_map(|change| value(format!("What will {} be?", change.place), change.after?));
                    changed
                        .or_else(|| value("What does it print?".to_owned(), steps::printed(recording, step)?))
                }
                SiteKind::Declaration | SiteKind::With | SiteKind::Match => None,
            },
            _ => None,
        }
    }

    /// Spacing and the kind of quotes do not count, and a text may be given without any.
    pub fn is_met_by(&self, guess: &str) -> bool {
        let unspaced = |text: &str| text.replace('"', "'").split_whitespace().collect::<String>();
        match (Literal::parse(guess), Literal::parse(&self.answer)) {
            (Some(guess), Some(answer)) => guess.describes(&answer),
            (None, Some(Literal::Text(answer))) => guess.trim() == answer,
            _ => unspaced(guess) == unspaced(&self.answer),
        }
    }
}
