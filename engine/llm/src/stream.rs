//! Reads a reply from server-sent events, from lines of JSON, or from one JSON body if the server did not stream. No
//! event of one API looks like one of another, so one reader serves them all.

use std::cell::RefCell;

use blockwise_repair::model::{ModelError, ModelErrorKind, Progress, Reply};
use bytes::Bytes;
use futures::{AsyncBufReadExt, Stream, StreamExt, TryStreamExt};
use serde_json::Value;
use sse_stream::SseStream;

use crate::{Endpoint, errors};

struct Reader<'a> {
    endpoint: &'a Endpoint,
    progress: &'a dyn Fn(Progress),
    reply: Reply,
    has_finished: bool,
    /// Messages counts these at its start, and the reply's at its end.
    input_tokens: u64,
    is_ollamas_v1: bool,
}

pub async fn read(
    body: impl Stream<Item = Bytes>,
    endpoint: &Endpoint,
    progress: &dyn Fn(Progress),
) -> Result<Reply, ModelError> {
    let raw = RefCell::new(Vec::new());
    let mut body = std::pin::pin!(body.inspect(|chunk| raw.borrow_mut().extend_from_slice(chunk)).fuse());
    let mut reader = Reader::new(endpoint, progress);
    let mut has_events = false;
    // The closing blank line delivers a last event that the server left open.
    let closed = body.as_mut().chain(futures::stream::iter([Bytes::from("\n\n")]));
    let mut events = std::pin::pin!(SseStream::from_bytes_stream(closed.map(Ok::<_, std::io::Error>)));
    while let Some(Ok(event)) = events.next().await {
        let data = event.data.as_deref().unwrap_or_default().trim();
        let json: Value = serde_json::from_str(data).unwrap_or_default();
        if data == "[DONE]" || json["type"] == "message_stop" {
            // With no reason for its end, the text may not be all there.
            return Ok(Reply {
                is_truncated: reader.reply.is_truncated || !reader.has_finished,
                ..reader.reply
            });
        }
        has_events |= !json.is_null();
        reader.take(&json)?;
    }
    if !has_events {
        while body.next().await.is_some() {}
        reader.take_body(&raw.take())?;
    }
    reader.finish()
}

/// As Ollama's own API streams.
pub async fn read_lines(
    body: impl Stream<Item = Bytes>,
    endpoint: &Endpoint,
    progress: &dyn Fn(Progress),
) -> Result<Reply, ModelError> {
    let mut lines = Box::pin(body.map(Ok::<_, std::io::Error>)).into_async_read().lines();
    let mut reader = Reader::new(endpoint, progress);
    while !reader.has_finished
        && let Some(Ok(line)) = lines.next().await
    {
        reader.take_body(line.as_bytes())?;
    }
    reader.finish()
}

impl<'a> Reader<'a> {
    fn new(endpoint: &'a Endpoint, progress: &'a dyn Fn(Progress)) -> Self {
        Self {
            endpoint,
            progress,
            reply: Reply::default(),
            has_finished: false,
            input_tokens: 0,
            is_ollamas_v1: false,
        }
    }

    fn finish(self) -> Result<Reply, ModelError> {
        let message = "The reply was cut off: the connection closed before the model had finished.";
        if self.has_finished { Ok(self.reply) } else { Err(ModelError::new(ModelErrorKind::CutOff, message)) }
    }

    fn take_body(&mut self, body: &[u8]) -> Result<(), ModelError> {
        if body.trim_ascii_start().starts_with(b"<") {
            let message = "The URL gave a web page, not a model's reply. Check the URL.";
            return Err(ModelError::new(ModelErrorKind::NotFound, message));
        }
        self.take(&serde_json::from_slice(body).unwrap_or_default())
    }

    fn take(&mut self, json: &Value) -> Result<(), ModelError> {
        let choice = &json["choices"][0];
        let reasons = [
            &choice["finish_reason"],
            &json["delta"]["stop_reason"],
            &json["stop_reason"],
            &json["done_reason"],
        ];
        let finish = reasons.into_iter().find_map(Value::as_str).filter(|reason| !reason.is_empty());
        let errors = [&json["error"], &json[0]["error"], &json["x_groq"]["error"]];
        if errors.iter().any(|error| !error.is_null())
            || json["object"] == "error"
            || matches!(finish, Some("error" | "insufficient_system_resource"))
        {
            return Err(errors::of_response(200, &json.to_string(), self.endpoint));
        }
        for part in [
            &choice["delta"],
            &choice["message"],
            &json["delta"],
            &json["content_block"],
            &json["message"],
            json,
        ] {
            self.take_text(part);
        }
        self.has_finished |= finish.is_some()
            || choice["message"].is_object()
            || json["type"] == "message"
            || json["done"] == true;
        let cut = match finish {
            Some("length" | "max_tokens" | "model_context_window_exceeded") => {
                Some("The reply reached the model's length limit.")
            }
            Some("content_filter" | "refusal") => Some("The endpoint's content filter ended the reply."),
            _ => None,
        };
        if let Some(note) = cut.filter(|_| !self.reply.is_truncated) {
            self.reply.is_truncated = true;
            (self.progress)(Progress::Note(note.to_owned()));
        }
        // At an address that does not give it away, Ollama is known only by its reply.
        if json["system_fingerprint"] == "fp_ollama" && !std::mem::replace(&mut self.is_ollamas_v1, true) {
            let note =
                "This is Ollama's /v1, which drops the start of a long prompt. End the URL in /api/chat.";
            (self.progress)(Progress::Note(note.to_owned()));
        }
        for usage in [&json["usage"], &json["message"]["usage"], &json["x_groq"]["usage"], json] {
            self.take_usage(usage);
        }
        Ok(())
    }

    fn take_text(&mut self, part: &Value) {
        let field = |names: &[&str]| {
            names.iter().filter_map(|name| part[name].as_str()).find(|text| !text.is_empty())
        };
        if let Some(reasoning) = field(&["reasoning", "reasoning_content", "thinking"]) {
            (self.progress)(Progress::Reasoning(reasoning.to_owned()));
        }
        if let Some(text) = field(&["content", "text"]) {
            self.reply.text += text;
            (self.progress)(Progress::Text(text.to_owned()));
        }
        part["content"].as_array().into_iter().flatten().for_each(|block| self.take_text(block));
    }

    fn take_usage(&mut self, usage: &Value) {
        let sum = |names: &[&str]| {
            names.iter().filter_map(|name| usage[name].as_u64()).fold(0, u64::saturating_add)
        };
        let input = sum(&[
            "prompt_tokens",
            "input_tokens",
            "cache_read_input_tokens",
            "cache_creation_input_tokens",
            "prompt_eval_count",
        ]);
        self.input_tokens = self.input_tokens.max(input);
        let (output, stated) =
            (sum(&["completion_tokens", "output_tokens", "eval_count"]), sum(&["total_tokens"]));
        let total = output.saturating_add(self.input_tokens).max(stated);
        if input > 0 || output > 0 || stated > 0 {
            self.reply.tokens = usize::try_from(total.min(u32::MAX.into())).ok();
            // Some count the reasoning in the total alone.
            self.reply.output_tokens = self
                .reply
                .tokens
                .filter(|_| self.input_tokens > 0)
                .map(|all| all.saturating_sub(self.input_tokens as usize));
        }
    }
}
