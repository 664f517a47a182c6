use blockwise_repair::model::{ModelError, ModelErrorKind as Kind, Progress, Reply};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

fn read_chunks(chunks: Vec<Vec<u8>>) -> (Result<Reply, ModelError>, Script) {
    let script = Script::of(vec![Answer::Chunks { status: 200, retry_after: None, chunks, hangs: false }; 5]);
    (script.call("localhost:1"), script)
}

fn read(body: &str) -> (Result<Reply, ModelError>, Script) {
    read_chunks(vec![body.into()])
}

fn events(all: &[&str]) -> String {
    all.iter().map(|data| format!("data: {data}\n\n")).collect()
}

fn reply(text: &str, is_truncated: bool, tokens: Option<(usize, usize)>) -> Result<Reply, ModelError> {
    let (tokens, output_tokens) = tokens.unzip();
    Ok(Reply { text: text.into(), is_truncated, tokens, output_tokens })
}

const TEXT: &str = r#"{"choices":[{"delta":{"content":"hi"}}]}"#;

/// With a byte-order mark, a keep-alive, Azure's empty opening and missing delta, null content, and last the usage.
const CHAT: &str = concat!(
    "\u{feff}: OPENROUTER PROCESSING\r\n\r\n",
    "data: {\"choices\":[],\"prompt_filter_results\":[]}\n\n",
    "data: {\"choices\":[{\"delta\":{\"content\":null,\"reasoning_content\":\"hm\"}}],\"usage\":null}\r\n\r\n",
    "data:{\"choices\":[{\"delta\":{\"content\":\"日本🐍\"}}],\"error\":null}\n\n",
    "data: {\"choices\":[{\"content_filter_results\":{}}]}\r\r",
    "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\n\n",
    "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":3,\"total_tokens\":12}}\n\n",
    "data: [DONE]",
);

const MESSAGES: &str = concat!(
    "event: message_start\ndata: {\"type\":\"message_start\",\"message\":{\"type\":\"message\",\"content\":[],\"stop_reason\":null,",
    "\"usage\":{\"input_tokens\":4,\"cache_read_input_tokens\":5,\"output_tokens\":1}}}\n\n",
    "event: ping\ndata: {\"type\": \"ping\"}\n\n",
    "event: content_block_start\ndata: {\"type\":\"content_block_start\",\"content_block\":{\"type\":\"thinking\",\"thinking\":\"\"}}\n\n",
    "event: content_block_delta\ndata: {\"type\":\"content_block_delta\",\"delta\":{\"type\":\"thinking_delta\",\"thinking\":\"hm\"}}\n\n",
    "event: content_block_delta\ndata: {\"type\":\"content_block_delta\",\"delta\":{\"type\":\"signature_delta\",\"signature\":\"x\"}}\n\n",
    "event: content_block_delta\r\ndata: {\"type\":\"content_block_delta\",\"delta\":{\"type\":\"text_delta\",\"text\":\"日本🐍\"}}\r\n\r\n",
    "event: content_block_stop\ndata: {\"type\":\"content_block_stop\",\"index\":1}\n\n",
    "event: message_delta\ndata: {\"type\":\"message_delta\",\"delta\":{\"stop_reason\":\"end_turn\"},\"usage\":{\"output_tokens\":3}}\n\n",
    "event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n",
);

/// DeepSeek pads a reply that is not streamed with blank lines.
const WHOLE_CHAT: &str = "\n\n\n{\n \"choices\": [{\"message\": {\"content\": \"日本🐍\", \"reasoning\": \"hm\"}}],\n\n \"usage\": {\"prompt_tokens\": 9, \"total_tokens\": 12}\n}";
const WHOLE_MESSAGES: &str = r#"{"type":"message","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"日本🐍"}],"stop_reason":"end_turn","usage":{"input_tokens":9,"output_tokens":3}}"#;

fn split(bytes: &[u8], cuts: &[prop::sample::Index]) -> Vec<Vec<u8>> {
    let mut ends: Vec<usize> =
        cuts.iter().map(|cut| cut.index(bytes.len() + 1)).chain([0, bytes.len()]).collect();
    ends.sort_unstable();
    ends.windows(2).map(|ends| bytes[ends[0]..ends[1]].to_vec()).collect()
}

fn scraps() -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<&[u8]> = vec![
        b"data: ",
        b"event: ",
        b"id: 1",
        b"retry: x",
        b"\n",
        b"\n\n",
        b"\r",
        b":",
        b"{",
        b"}",
        b"[DONE]",
        b"null",
        b"<",
        b"\xff",
        b"\xef\xbb\xbf",
        "é".as_bytes(),
        TEXT.as_bytes(),
        OK.as_bytes(),
        br#"{"error":1}"#,
        br#"{"choices":7,"usage":{"total_tokens":-1}}"#,
        br#"{"usage":{"input_tokens":18446744073709551615,"output_tokens":5}}"#,
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_reply_reads_the_same_however_it_is_split(
        body in prop::sample::select(vec![CHAT, MESSAGES, WHOLE_CHAT, WHOLE_MESSAGES]),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..80),
    ) {
        let (result, script) = read_chunks(split(body.as_bytes(), &cuts));
        prop_assert_eq!(result, reply("日本🐍", false, Some((12, 3))));
        prop_assert_eq!(&script.progress.borrow()[1..], [Progress::Reasoning("hm".into()), Progress::Text("日本🐍".into())]);
    }

    #[test]
    fn no_bytes_panic_or_depend_on_their_splitting(body in scraps(), cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..20)) {
        prop_assert_eq!(read_chunks(split(&body, &cuts)).0, read_chunks(vec![body]).0);
    }
}

#[test]
fn a_reply_may_come_a_byte_at_a_time() {
    for body in [CHAT, MESSAGES] {
        assert_eq!(
            read_chunks(body.bytes().map(|byte| vec![byte]).collect()).0,
            reply("日本🐍", false, Some((12, 3)))
        );
    }
}

#[test]
fn reasoning_has_two_names_and_is_taken_once() {
    for fields in
        [r#""reasoning":"hm""#, r#""reasoning_content":"hm""#, r#""reasoning":"hm","reasoning_content":"hm""#]
    {
        let (result, script) =
            read(&(events(&[&format!(r#"{{"choices":[{{"delta":{{{fields}}}}}]}}"#)]) + OK));
        assert_eq!((result, script.reasoning().as_str()), (reply("hi", false, None), "hm"));
    }
}

#[test]
fn each_reason_for_ending_is_understood() {
    let chat = |reason: &str| {
        events(&[TEXT, &format!(r#"{{"choices":[{{"finish_reason":"{reason}"}}]}}"#), "[DONE]"])
    };
    let messages = |reason: &str| MESSAGES.replace("end_turn", reason);
    let cases = [
        (chat("stop"), ""),
        (chat("tool_calls"), ""),
        (chat("length"), "length limit"),
        (chat("content_filter"), "content filter"),
        (messages("stop_sequence"), ""),
        (messages("pause_turn"), ""),
        (messages("max_tokens"), "length limit"),
        (messages("model_context_window_exceeded"), "length limit"),
        (messages("refusal"), "content filter"),
    ];
    for (body, note) in cases {
        let (result, script) = read(&body);
        assert_eq!(result.unwrap().is_truncated, !note.is_empty(), "{body}");
        assert!(script.notes().contains(note) && script.notes().is_empty() == note.is_empty(), "{body}");
    }
}

#[test]
fn ollama_at_another_address_is_known_by_its_reply() {
    let chunk = r#"{"system_fingerprint":"fp_ollama","choices":[{"delta":{"content":""}}]}"#;
    let (result, script) = read(&(events(&[chunk, chunk]) + OK));
    assert_eq!((result, script.notes().matches("/api/chat").count()), (reply("hi", false, None), 1));
}

#[test]
fn an_error_after_200_is_an_error() {
    let cases = [
        (r#"{"error":{"code":502,"message":"Upstream died"}}"#, "Upstream died"),
        (r#"{"error":"Model crashed"}"#, "Model crashed"),
        (r#"{"choices":[],"x_groq":{"error":"over capacity"}}"#, "over capacity"),
        (r#"{"object":"error","message":"Engine is dead"}"#, "Engine is dead"),
        (r#"{"choices":[{"finish_reason":"error"}]}"#, "error"),
        (r#"{"choices":[{"finish_reason":"insufficient_system_resource"}]}"#, "insufficient_system_resource"),
        (r#"{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}"#, "Overloaded"),
    ];
    for (event, said) in cases {
        let error = read(&events(&[TEXT, event, "[DONE]"])).0.unwrap_err();
        assert!(error.kind == Kind::Server && error.message.contains(said), "{error:?}");
    }
}

#[test]
fn an_end_with_no_reason_is_cut_off() {
    let before_stop = &MESSAGES[..MESSAGES.find("event: message_delta").unwrap()];
    for body in ["", &events(&[TEXT]), &format!("{}data: {{\"choi", events(&[TEXT])), before_stop] {
        assert_eq!(read(body).0.unwrap_err().kind, Kind::CutOff, "{body}");
    }
    assert_eq!(read(&events(&[TEXT, "[DONE]"])).0, reply("hi", true, None));
}

#[test]
fn a_web_page_is_not_a_reply() {
    assert_eq!(read("<!doctype html>\n<p>").0.unwrap_err().kind, Kind::NotFound);
}

#[test]
fn silence_ends_in_a_time_out_unless_the_reply_is_whole() {
    let hanging = |body: &str| Answer::Chunks {
        status: 200,
        retry_after: None,
        chunks: vec![body.into()],
        hangs: true,
    };
    for answer in [Answer::Silence, hanging(&events(&[TEXT]))] {
        let error = Script::of([answer]).call("localhost:1").unwrap_err();
        assert!(error.kind == Kind::Stalled && error.message.contains("77 s"), "{error:?}");
    }
    assert_eq!(Script::of([hanging(OK)]).call("localhost:1"), reply("hi", false, None));
}
