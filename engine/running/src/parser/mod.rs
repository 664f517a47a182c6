//! The seam to the parser. It takes one file's text, which may be broken, and gives plain data.

mod outline;
mod parts;
mod tree;

pub use outline::{NameBinding, NameRead, NameScope, NameScopeKind, Origin, Outline};
pub use parts::{
    Argument, CallSite, Facts, LiteralRole, LiteralSite, LogicalLine, Slip, Statement, StatementKind, Token,
    TokenKind, spellings,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use tree::{Kind, SyntaxNode};

use crate::runner::{Abort, EngineError};

/// Which kind of [`Part`] is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartKind {
    LogicalLine,
    Statement,
    CallSite,
    LiteralSite,
    Slip,
    PlainCell,
    SyntaxNode,
    Outline,
}

/// Something of which the parser lists all that a text has, in the text's order.
pub trait Part: Serialize + DeserializeOwned {
    const KIND: PartKind;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParseRequest {
    pub kind: PartKind,
    pub texts: Vec<String>,
}

impl ParseRequest {
    /// The bytes of its answer, in which `find` gives each text's parts.
    pub fn answer<P: Part>(&self, find: fn(&str) -> Vec<P>) -> Vec<u8> {
        let parts: Vec<Vec<P>> = self.texts.iter().map(|text| find(text)).collect();
        postcard::to_stdvec(&parts).expect("parts are plain data")
    }
}

/// The bytes of an answer, and why they stop short if they do.
pub type RawAnswer = (Vec<u8>, Option<(Abort, String)>);

#[allow(async_fn_in_trait, reason = "browser futures are not Send")]
pub trait Parser {
    async fn send(&self, request: ParseRequest) -> Result<RawAnswer, EngineError>;

    /// A text that is nested too deeply for the parser has no parts. Running it says why.
    async fn parse<P: Part>(&self, text: &str) -> Result<Vec<P>, EngineError> {
        Ok(ask(self, &[text]).await?.into_iter().flatten().next().unwrap_or_default())
    }

    /// As [`Self::parse`] on each text, but in one request.
    async fn parse_each<P: Part>(&self, texts: &[&str]) -> Result<Vec<Vec<P>>, EngineError> {
        if let Some(parts) = ask(self, texts).await? {
            return Ok(parts);
        }
        let mut parts = Vec::new();
        for text in texts {
            parts.push(self.parse(text).await?);
        }
        Ok(parts)
    }
}

/// None if one of the texts broke the parser.
async fn ask<P: Part>(
    parser: &(impl Parser + ?Sized),
    texts: &[&str],
) -> Result<Option<Vec<Vec<P>>>, EngineError> {
    if texts.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let texts = texts.iter().map(|&text| text.to_owned()).collect();
    match parser.send(ParseRequest { kind: P::KIND, texts }).await? {
        (_, Some((Abort::Time, _))) => Err(EngineError("Parsing the code took too long.".to_owned())),
        (_, Some((Abort::Memory, _))) => {
            Err(EngineError("Parsing the code took too much memory.".to_owned()))
        }
        (bytes, _) => Ok(postcard::from_bytes(&bytes).ok()),
    }
}
