//! Answers a [`ParseRequest`]. Replies and pasted code are often broken, so every text gets an answer.

mod calls;
pub mod fault;
mod lexed;
mod literals;
mod outline;
mod quotes;
mod slips;
mod statements;
mod tree;
mod usage;

use blockwise_running::parser::{ParseRequest, Parser, PartKind, RawAnswer};
use blockwise_running::runner::EngineError;
use lexed::Lexed;

pub fn answer(request: &ParseRequest) -> Vec<u8> {
    match request.kind {
        PartKind::LogicalLine => request.answer(|text| Lexed::new(text).lines),
        PartKind::Statement => request.answer(statements::find),
        PartKind::CallSite => request.answer(calls::find),
        PartKind::LiteralSite => request.answer(literals::find),
        PartKind::Slip => request.answer(slips::find),
        PartKind::SyntaxNode => request.answer(tree::find),
        PartKind::Outline => request.answer(|text| vec![outline::of(text)]),
        PartKind::PlainCell => request.answer(|cell| vec![crate::magics::without_magics(cell)]),
    }
}

/// Parses on the caller's own stack, which text that is nested deeply enough would overflow.
pub struct InProcess;

impl Parser for InProcess {
    async fn send(&self, request: ParseRequest) -> Result<RawAnswer, EngineError> {
        Ok((answer(&request), None))
    }
}
