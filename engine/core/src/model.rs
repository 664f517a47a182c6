//! The seam between the methods and whatever answers them.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

impl Message {
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }

    /// An estimate: every model has its own tokenizer, and code runs at about three bytes a token.
    pub fn tokens(&self) -> usize {
        self.content.len().div_ceil(3) + 4
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub messages: Vec<Message>,
    pub temperature: f64,
}

/// What is known of a call so far.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// Exactly what was sent, less any key. It comes again if the call is made again.
    Sent(String),
    Text(String),
    Reasoning(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    /// The model was stopped by a length limit.
    pub is_truncated: bool,
    /// As the endpoint counted them, if it did.
    pub tokens: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ModelError {
    pub kind: ModelErrorKind,
    /// What happened and what to do about it, for the user.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelErrorKind {
    BadAddress,
    Unreachable,
    /// The server is there, and the browser may not read its answer.
    Cors,
    Unauthorised,
    NotFound,
    RateLimited,
    NoCredit,
    PromptTooLong,
    Server,
    CutOff,
    Other,
}

#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Model {
    /// Dropping the future abandons the call.
    async fn complete(&self, prompt: &Prompt, progress: &dyn Fn(Progress)) -> Result<Reply, ModelError>;
}
