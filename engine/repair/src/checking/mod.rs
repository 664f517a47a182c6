//! A recording as a witness: it says whether a model's claims are true, and answers its questions.
//! It tells only of what the test on show set off, since what ran before may be a hidden test.

mod citations;
mod interview;
mod queries;

use blockwise_analysis::focus::Focus;
use blockwise_recording::Recording;
use blockwise_recording::question::{self, Question};
use blockwise_running::parser::{LogicalLine, Parser, TokenKind, spellings};
use blockwise_running::runner::{EngineError, Entry, Job, Runner, Tracing};
use blockwise_running::suite::TestCase;
pub use citations::{Citation, Claims, Judgement};
pub use interview::QUESTIONS;
pub use queries::Answered;

const PURE: &str = "abs all any bin bool chr dict divmod enumerate filter float int isinstance len list map max min \
    ord pow range repr reversed round set sorted str sum tuple type zip key reverse";
/// With these, an expression could read the hidden tests.
const PRYING: [&str; 8] = ["open", "eval", "exec", "globals", "vars", "getattr", "sys", "os"];

pub struct Witness<'a> {
    job: &'a Job,
    entry: Entry,
    /// The spellings of the code's tokens.
    code: Vec<String>,
    recording: &'a Recording,
    focus: Focus<'a>,
    /// There is no hidden test to keep, so it tells of every step and works any expression out.
    is_open: bool,
}

impl<'a> Witness<'a> {
    pub async fn new(
        parser: &impl Parser,
        job: &'a Job,
        entry: Entry,
        test: Option<&'a TestCase>,
        recording: &'a Recording,
    ) -> Result<Self, EngineError> {
        let code = recording.program().code_files().map(|file| &*file.text);
        let code = spellings(&parser.parse_each(&Vec::from_iter(code)).await?.concat());
        Ok(Self { job, entry, code, recording, focus: Focus::new(recording, test), is_open: false })
    }

    /// For a task that has no hidden test.
    pub fn opened(self) -> Self {
        Self { is_open: true, ..self }
    }

    fn tells_of(&self, step: usize) -> bool {
        self.is_open || self.focus.includes(step)
    }

    fn steps(&self) -> impl Iterator<Item = usize> {
        (0..self.recording.steps().len()).filter(|&step| self.tells_of(step))
    }

    /// Why nothing can be said of a step.
    fn refusal(&self, step: usize) -> Option<String> {
        let count = self.recording.steps().len();
        if step >= count {
            return Some(format!("the run has only {}", blockwise_project::text::count(count, "step")));
        }
        (!self.tells_of(step)).then(|| format!("step {} is not in the program under test", step + 1))
    }

    /// The times just after a step's statement is over, and just before it.
    fn times(&self, step: usize) -> [usize; 2] {
        let is_statement = self.recording.site_at(step).is_some();
        [if is_statement { self.recording.completion(step) } else { step }, step]
    }

    /// Works an expression out in the frame of a step, by running the program again as far as `time`.
    async fn evaluate(
        &self,
        runner: &impl Runner,
        expression: &str,
        step: usize,
        time: usize,
    ) -> Result<String, String> {
        let is_allowed = |name: &str| {
            let is_known = name.len() == 1
                || PURE.split(' ').any(|pure| pure == name)
                || self.code.iter().any(|token| token == name);
            is_known && !PRYING.contains(&name)
        };
        let lines = runner.parse::<LogicalLine>(expression).await.map_err(|error| error.0)?;
        let all = Vec::from_iter(lines.into_iter().flat_map(|line| line.tokens));
        if all.is_empty() {
            return Err("SyntaxError: this is not an expression".to_owned());
        }
        for (at, token) in all.iter().enumerate().filter(|_| !self.is_open) {
            let is_field = at > 0 && all[at - 1].text == ".";
            let hides_code = token.kind == TokenKind::String && token.text.contains('{');
            if hides_code
                || token.text.contains("__")
                || (token.kind == TokenKind::Name && !is_field && !is_allowed(&token.text))
            {
                return Err(format!("{} is not a variable of the program", token.text));
            }
        }
        let count = self.recording.steps().len();
        let frame = self.recording.step(step).frame;
        let question =
            Question::Value { time: time.min(count - 1) as u32, frame, expression: expression.to_owned() };
        let job = self.job.clone().asking(question, self.recording);
        question::value_in(&runner.execute(job, Tracing::On).await.map_err(|error| error.0)?)
    }
}
