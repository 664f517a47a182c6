//! What a class can be asked about a step before it is shown.

mod judging;

use blockwise_project::text::{clip_middle, has_address};
use blockwise_recording::log::Value;
use blockwise_recording::program::{ScopeKind, SiteKind, Source};
use blockwise_recording::{Recording, StepKind};

pub use judging::Verdict;

use crate::steps;

/// Nobody could be asked to spell out a longer value.
const LONGEST_ANSWER: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub step: usize,
    pub question: String,
    pub subject: Subject,
    pub answer: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// Which of these two ways is taken.
    Branch([&'static str; 2]),
    Value,
    /// The answer has `\n` for a line break, since a guess has one line.
    Output,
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
            can_be_typed(&answer).then_some(Self { step, question, subject: Subject::Value, answer })
        };
        let branch = |question: &str, choices: [&'static str; 2]| {
            let answer = choices[usize::from(!recording.outcome(step)?)].to_owned();
            Some(Self { step, question: question.to_owned(), subject: Subject::Branch(choices), answer })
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
                    changed.or_else(|| Self::of_output(recording, step))
                }
                SiteKind::Declaration | SiteKind::With | SiteKind::Match => None,
            },
            _ => None,
        }
    }

    fn of_output(recording: &Recording, step: usize) -> Option<Self> {
        let printed = steps::printed_whole(recording, step)?;
        let lines = Vec::from_iter(printed.trim_end().lines().map(str::trim_end));
        let question = match lines.len() {
            1 => "What does it print?",
            _ => "What does it print? Type \\n for a new line.",
        };
        let answer = lines.join("\\n");
        // A tab cannot be typed into the guess, and an address cannot be foreseen.
        let is_fair = (1..=LONGEST_ANSWER).contains(&answer.chars().count())
            && !answer.contains(char::is_control)
            && !has_address(&answer);
        is_fair.then(|| Self { step, question: question.to_owned(), subject: Subject::Output, answer })
    }

    pub fn judge(&self, guess: &str) -> Verdict {
        match self.subject {
            Subject::Branch(_) if guess == self.answer => Verdict::Right,
            Subject::Branch(_) => Verdict::Wrong,
            Subject::Value => judging::value(guess, &self.answer),
            Subject::Output => judging::output(guess, &self.answer),
        }
    }

    /// The answer in a sentence, with what was wrong with the guess.
    pub fn reply_to(&self, guess: Option<&str>) -> String {
        let answer = &self.answer;
        let Some(guess) = guess else { return format!("The answer: {answer}.") };
        let correction = format!("Not {}, but {answer}.", clip_middle(guess.trim_end(), LONGEST_ANSWER));
        match self.judge(guess) {
            Verdict::Right => format!("Right: {answer}."),
            Verdict::Wrong => correction,
            Verdict::WrongSpacing => format!("{correction} Only the spacing is wrong."),
            Verdict::WrongType { guessed, real } => {
                format!("{correction} Only the type is wrong: {real}, not {guessed}.")
            }
        }
    }
}

/// Whether a value is shown whole, and holds no object that has only a description in angle brackets.
fn can_be_typed(shown: &str) -> bool {
    !shown.contains("...")
        && shown.chars().count() <= LONGEST_ANSWER
        && !judging::tokens(shown).iter().any(|token| token == "<")
}
