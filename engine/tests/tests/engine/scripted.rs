//! Repairs on the real engine, with a scripted model. Every reply in the tests is model-written.

use std::cell::RefCell;
use std::collections::VecDeque;

use blockwise_project::task::Task;
use blockwise_repair::methods::{self, Method, Settings};
use blockwise_repair::model::{Message, Model, ModelError, ModelErrorKind, Progress, Prompt, Reply};
use blockwise_repair::transcript::Transcript;

use crate::support::{Native, Shared, with_engine};

pub const TOTAL: &str = "def total(xs):\n    t = 0\n    for x in xs:\n        t = x\n    return t\n";
pub const FIXED: &str = "def total(xs):\n    t = 0\n    for x in xs:\n        t += x\n    return t\n";
pub const VERDICT: &str = r#"{"block": "BLOCK-4", "correct": "False", "explanation": "t should grow."}"#;
pub const TOO_LONG: &str = "too long";

pub struct Scripted(RefCell<VecDeque<String>>);

impl Model for Scripted {
    async fn complete(&self, _: &Prompt, _: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        match self.0.borrow_mut().pop_front().expect("the model was called once too often") {
            text if text == TOO_LONG => {
                Err(ModelError { kind: ModelErrorKind::PromptTooLong, message: text })
            }
            text => Ok(Reply { text, ..Reply::default() }),
        }
    }
}

pub fn by(method: Method, rounds: u32) -> Settings {
    Settings { method, rounds: Some(rounds), ..Settings::default() }
}

pub fn fenced(code: &str) -> String {
    format!("```python\n{code}```\n")
}

pub fn scripted(replies: &[&str], act: impl AsyncFnOnce(&Scripted, &RefCell<Transcript>)) -> Transcript {
    let model = Scripted(RefCell::new(replies.iter().map(|&reply| reply.to_owned()).collect()));
    let journal = RefCell::new(Transcript::default());
    futures::executor::block_on(act(&model, &journal));
    assert_eq!(model.0.take(), [""; 0], "replies were left over");
    journal.take()
}

pub fn repair_with(settings: Settings, task: &Task, replies: &[&str]) -> Transcript {
    scripted(replies, async |model, journal| methods::repair(&Native, model, journal, task, &settings).await)
}

pub fn repair_quickly(settings: Settings, task: &Task, replies: &[&str]) -> Transcript {
    with_engine(|run| {
        scripted(replies, async |model, journal| {
            methods::repair(&Shared(run), model, journal, task, &settings).await;
        })
    })
}

pub fn requests(transcript: &Transcript) -> Vec<&[Message]> {
    transcript
        .rounds
        .iter()
        .flat_map(|round| &round.exchanges)
        .map(|exchange| &exchange.messages[..])
        .collect()
}

pub fn as_text(messages: &[Message]) -> String {
    messages.iter().map(|message| format!("=== {:?}\n{}\n", message.role, message.content)).collect()
}

/// The entry point's text in the program that a repair arrived at.
pub fn program_of(transcript: &Transcript) -> Option<&str> {
    transcript.program.as_ref().map(blockwise_project::project::Project::code)
}
