//! The seam between the methods and whatever answers them.

use serde::{Deserialize, Serialize};

use crate::transcript::Purpose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

impl Message {
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }

    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.content) + 4
    }
}

/// Every model has its own tokenizer, and code runs at about three bytes a token.
pub fn estimate_tokens(text: &str) -> usize {
    text.len().div_ceil(3)
}

/// How much a model that can reason should do so.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Effort {
    Low,
    Medium,
    High,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub messages: Vec<Message>,
    pub temperature: f64,
    pub seed: Option<u32>,
    /// The most tokens that the reply may have.
    pub reply_tokens: Option<usize>,
    /// None leaves it to the model.
    pub effort: Option<Effort>,
    /// What is asked for, for a model that can be held to a form.
    pub purpose: Option<Purpose>,
}

impl Prompt {
    /// One short request with a capped reply, to try a model out.
    pub fn trial(request: &str, reply_tokens: usize) -> Self {
        Self {
            messages: vec![Message::new(Role::User, request)],
            temperature: 0.0,
            seed: None,
            reply_tokens: Some(reply_tokens),
            effort: None,
            purpose: None,
        }
    }
}

/// The whole conversation as one message, for pasting into a new chat.
pub fn as_one_message(messages: &[Message]) -> String {
    let is_dialogue = messages.iter().any(|message| message.role == Role::Assistant);
    let turn = |(index, message): (usize, &Message)| {
        let label = match message.role {
            _ if !is_dialogue => "",
            Role::System => "",
            Role::User if index + 1 == messages.len() => "[Me, now. Answer only this.]\n",
            Role::User => "[Me, earlier]\n",
            Role::Assistant => "[You, earlier]\n",
        };
        format!("{label}{}", message.content)
    };
    messages.iter().enumerate().map(turn).collect::<Vec<_>>().join("\n\n")
}

pub fn tokens_in(messages: &[Message]) -> usize {
    messages.iter().map(Message::tokens).sum()
}

/// The longest end of `items` that takes no more than `room` tokens.
pub(crate) fn newest_within<T>(items: &[T], mut room: usize, tokens: impl Fn(&T) -> usize) -> &[T] {
    let fits = |item: &&T| room.checked_sub(tokens(item)).map(|left| room = left).is_some();
    &items[items.len() - items.iter().rev().take_while(fits).count()..]
}

/// What is known of a call so far.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// Exactly what was sent, less any key. It comes again if the call is made again.
    Sent(String),
    Text(String),
    Reasoning(String),
    /// Something that the user should know, such as a parameter that was dropped.
    Note(String),
    /// The call failed for this reason, and will be made again after so many seconds.
    Retrying(String, u32),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    /// The model was stopped by a length limit.
    pub is_truncated: bool,
    /// As the endpoint counted them, if it did.
    pub tokens: Option<usize>,
    /// Those of them that are not the request's.
    pub output_tokens: Option<usize>,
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
    /// A page on https may not call this address on plain http.
    MixedContent,
    Unauthorised,
    NotFound,
    UnknownModel,
    RateLimited,
    NoCredit,
    PromptTooLong,
    Server,
    CutOff,
    Stalled,
    Other,
}

impl ModelError {
    pub fn new(kind: ModelErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// Whether every other call would fail in the same way, until the user puts something right.
    pub fn is_lasting(&self) -> bool {
        use ModelErrorKind::*;
        !matches!(self.kind, RateLimited | PromptTooLong | Server | CutOff | Stalled | Other)
    }
}

#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Model {
    /// False if the user has chosen none, so that only what needs no call can be done.
    fn is_chosen(&self) -> bool {
        true
    }

    /// Whether its next reply is one that was stored.
    fn has_recorded_replies(&self) -> bool {
        false
    }

    /// Dropping the future abandons the call.
    async fn complete(&self, prompt: &Prompt, progress: &dyn Fn(Progress)) -> Result<Reply, ModelError>;
}
