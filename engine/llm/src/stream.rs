//! Reads a reply from server-sent events, or from one JSON body if the server did not stream.

use std::cell::RefCell;

use blockwise_core::model::{ModelError, ModelErrorKind, Progress, Reply};
use bytes::Bytes;
use futures::{Stream, StreamExt};
use serde_json::Value;
use sse_stream::SseStream;

use crate::errors;

#[derive(Default)]
struct Reader {
    reply: Reply,
    has_finished: bool,
}

pub async fn read<E: std::error::Error + Send + Sync + 'static>(
    body: impl Stream<Item = Result<Bytes, E>>,
    progress: &dyn Fn(Progress),
) -> Result<Reply, ModelError> {
    let raw = RefCell::new(Vec::new());
    let mut body =
        std::pin::pin!(body.inspect(|chunk| raw.borrow_mut().extend(chunk.iter().flatten())).fuse());
    let mut reader = Reader::default();
    let mut has_events = false;
    // The closing blank line delivers a last event that the server left open.
    let mut events = std::pin::pin!(SseStream::from_bytes_stream(
        body.as_mut().chain(futures::stream::iter([Ok(Bytes::from("\n\n"))]))
    ));
    while let Some(Ok(event)) = events.next().await {
        match event.data.as_deref().map(str::trim) {
            Some("[DONE]") => return Ok(reader.reply),
            Some(data) if let Ok(json) = serde_json::from_str(data) => {
                reader.take(&json, "delta", progress)?;
            }
            _ => continue,
        }
        has_events = true;
    }
    if !has_events {
        while body.next().await.is_some() {}
        let raw = raw.take();
        match serde_json::from_slice(&raw) {
            Ok(json) => reader.take(&json, "message", progress)?,
            Err(_) if raw.trim_ascii_start().starts_with(b"<") => {
                let message = "The URL gave a web page, not a model's reply. Check the URL.".to_owned();
                return Err(ModelError { kind: ModelErrorKind::NotFound, message });
            }
            Err(_) => {}
        }
    }
    if reader.has_finished {
        return Ok(reader.reply);
    }
    let message = "The reply was cut off: the connection closed before the model had finished.".to_owned();
    Err(ModelError { kind: ModelErrorKind::CutOff, message })
}

impl Reader {
    /// `part` is where this kind of body keeps its text.
    fn take(&mut self, json: &Value, part: &str, progress: &dyn Fn(Progress)) -> Result<(), ModelError> {
        let choice = &json["choices"][0];
        let finish = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty());
        if !json["error"].is_null()
            || !json["x_groq"]["error"].is_null()
            || json["object"] == "error"
            || finish == Some("error")
        {
            return Err(errors::of_response(200, &json.to_string()));
        }
        let text =
            |field: &str| choice[part][field].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        if let Some(reasoning) = text("reasoning").or_else(|| text("reasoning_content")) {
            progress(Progress::Reasoning(reasoning));
        }
        if let Some(content) = text("content") {
            self.reply.text += &content;
            progress(Progress::Text(content));
        }
        self.has_finished |= finish.is_some() || choice["message"].is_object();
        self.reply.is_truncated |= matches!(finish, Some("length" | "content_filter"));
        self.reply.tokens =
            json["usage"]["total_tokens"].as_u64().map(|tokens| tokens as usize).or(self.reply.tokens);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read_chunks(chunks: Vec<&[u8]>) -> (Result<Reply, ModelError>, Vec<Progress>) {
        let seen = RefCell::new(Vec::new());
        let body = futures::stream::iter(
            chunks.into_iter().map(|chunk| Ok::<_, std::io::Error>(Bytes::copy_from_slice(chunk))),
        );
        (futures::executor::block_on(read(body, &|progress| seen.borrow_mut().push(progress))), seen.take())
    }

    fn read_whole(body: &str) -> Result<Reply, ModelErrorKind> {
        read_chunks(vec![body.as_bytes()]).0.map_err(|error| error.kind)
    }

    const STREAM: &str = concat!(
        ": keep-alive\r\n\r\n",
        "data: {\"choices\":[]}\n\n",
        "data: {\"choices\":[{\"delta\":{\"content\":null,\"reasoning_content\":\"hm\"}}]}\r\n\r\n",
        "data:{\"choices\":[{\"delta\":{\"content\":\"日本🐍\"}}]}\n\n",
        "data: {\"choices\":[{\"finish_reason\":\"length\"}]}\n\n",
        "data: {\"choices\":[],\"usage\":{\"total_tokens\":12}}\n\n",
        "data: [DONE]",
    );

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_stream_reads_the_same_however_it_is_split(cuts in prop::collection::btree_set(0..STREAM.len(), 0..60)) {
            let ends: Vec<usize> = [0].into_iter().chain(cuts).chain([STREAM.len()]).collect();
            let (reply, progress) = read_chunks(ends.windows(2).map(|ends| &STREAM.as_bytes()[ends[0]..ends[1]]).collect());
            prop_assert_eq!(reply, Ok(Reply { text: "日本🐍".into(), is_truncated: true, tokens: Some(12) }));
            prop_assert_eq!(progress, [Progress::Reasoning("hm".into()), Progress::Text("日本🐍".into())]);
        }
    }

    #[test]
    fn a_server_that_does_not_stream_is_understood() {
        let body = "\n\n{\n \"choices\": [{\"message\": {\"content\": \"hi\"}}]\n}";
        assert_eq!(read_whole(body).unwrap().text, "hi");
    }

    #[test]
    fn a_reply_that_does_not_finish_is_an_error() {
        let text = "data: {\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\n\n";
        assert_eq!(read_whole(text), Err(ModelErrorKind::CutOff));
        assert_eq!(read_whole(&format!("{text}data: {{\"choi")), Err(ModelErrorKind::CutOff));
        assert_eq!(
            read_whole(&format!("{text}data: {{\"error\":\"overloaded\"}}\n\ndata: [DONE]\n\n")),
            Err(ModelErrorKind::Server)
        );
        assert_eq!(read_whole("<!doctype html>\n<p>"), Err(ModelErrorKind::NotFound));
    }
}
