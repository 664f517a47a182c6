//! The model that is no endpoint: the user carries each prompt to a chat, and the reply back.

use std::io::BufRead;

use blockwise_repair::model::{Model, ModelError, ModelErrorKind, Progress, Prompt, Reply, as_one_message};

use crate::terminal;

const END: &str = "END";

pub struct PasteModel;

impl Model for PasteModel {
    async fn complete(&self, prompt: &Prompt, _: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        eprintln!(
            "----- Copy this into a new chat -----\n{}",
            terminal::plain(&as_one_message(&prompt.messages))
        );
        eprintln!("----- Paste the reply, then a line that says {END} -----");
        let lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned() + "\n");
        let text: String = lines.take_while(|line| line.trim() != END).collect();
        if text.is_empty() {
            return Err(ModelError::new(ModelErrorKind::Unreachable, "No reply was pasted."));
        }
        Ok(Reply { text, ..Reply::default() })
    }
}
