use blockwise_llm::transport::Fault;
use blockwise_repair::model::{ModelErrorKind as Kind, Progress};
use futures::executor::block_on;

use crate::support::*;

#[test]
fn what_waiting_cannot_cure_is_named_and_not_tried_again() {
    let cases = [
        (
            429,
            r#"{"error":{"message":"Pay","type":"insufficient_quota","code":null}}"#,
            Kind::NoCredit,
            "429: Pay)",
        ),
        (
            429,
            r#"{"error":{"message":"Cap","details":{"error_code":"enforced_spend_limit_reached"}}}"#,
            Kind::NoCredit,
            "Cap",
        ),
        (
            400,
            r#"{"type":"error","error":{"message":"Your credit balance is too low"}}"#,
            Kind::NoCredit,
            "too low",
        ),
        (402, r#"{"error":{"code":402,"message":"Insufficient Balance"}}"#, Kind::NoCredit, "Insufficient"),
        (
            429,
            r#"[{"error":{"status":"RESOURCE_EXHAUSTED","message":"Over","details":[{"quotaId":"RequestsPerDay"}]}}]"#,
            Kind::NoCredit,
            "today",
        ),
        (
            400,
            r#"{"error":{"code":400,"message":"Too big","type":"exceed_context_size_error","n_ctx":8192}}"#,
            Kind::PromptTooLong,
            "400: Too big)",
        ),
        (
            400,
            r#"{"error":{"code":"context_length_exceeded","message":"No"}}"#,
            Kind::PromptTooLong,
            "too long",
        ),
        (400, r#"{"error":{"message":"prompt is too long: 9 tokens > 8"}}"#, Kind::PromptTooLong, "9 tokens"),
        (
            400,
            r#"{"object":"error","message":"The maximum context length is 8, and max_tokens is 9"}"#,
            Kind::PromptTooLong,
            "is 8",
        ),
        (400, r#"[{"error":{"message":"The input token count (9) is over 8"}}]"#, Kind::PromptTooLong, "(9)"),
        (
            400,
            r#"{"error":{"message":"Please reduce the length of the messages"}}"#,
            Kind::PromptTooLong,
            "reduce",
        ),
        (413, "", Kind::PromptTooLong, "(HTTP 413)"),
        (401, r#"{"error":{"message":"Bad key sk-secret"}}"#, Kind::Unauthorised, "Bad key [your key]"),
        (400, r#"[{"error":{"message":"API key not valid."}}]"#, Kind::Unauthorised, "refused the key"),
        (
            401,
            r#"{"error":{"message":"CORS requests are not allowed for this Organization"}}"#,
            Kind::Cors,
            "(CORS)",
        ),
        (404, r#"{"error":"model 'm' not found"}"#, Kind::UnknownModel, "404: model 'm' not found)"),
        (400, r#"{"error":{"message":"m is not a valid model ID"}}"#, Kind::UnknownModel, "no such model"),
        (
            404,
            r#"{"error":{"code":"DeploymentNotFound","message":"None"}}"#,
            Kind::UnknownModel,
            "no such model",
        ),
        (404, "<html>Not found</html>", Kind::NotFound, "(HTTP 404)"),
        (307, "", Kind::BadAddress, "redirects"),
        (400, r#"{"detail":"Odd"}"#, Kind::Other, "400: Odd)"),
    ];
    for (status, body, kind, words) in cases {
        let script = Script::of([answer(status, body)]);
        let error = script.call("localhost:1/v1").unwrap_err();
        assert!(error.kind == kind && error.message.contains(words), "{error:?}");
        assert_eq!(script.sleeps.take(), [0; 0], "{body}");
    }
}

#[test]
fn a_busy_endpoint_is_tried_again_after_longer_and_longer() {
    let busy = [
        answer(429, r#"{"error":{"code":"rate_limit_exceeded","message":"Slow down"}}"#),
        answer(429, r#"[{"error":{"status":"RESOURCE_EXHAUSTED","message":"Per minute"}}]"#),
        answer(529, r#"{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}"#),
        answer(503, "<html>Unavailable</html>"),
    ];
    let script = Script::of(busy.iter().cloned().chain([answer(200, OK)]));
    assert_eq!(script.call("localhost:1").unwrap().text, "hi");
    assert_eq!(script.sleeps.take(), [1, 2, 4, 8]);
    assert!(
        matches!(&script.progress.borrow()[1], Progress::Retrying(reason, 1) if reason.contains("Slow down"))
    );
    let never = Script::of(vec![answer(500, "{}"); 5]);
    assert_eq!((never.call("localhost:1").unwrap_err().kind, never.urls().len()), (Kind::Server, 5));
}

#[test]
fn retry_after_is_obeyed_unless_it_is_long() {
    let asking = |seconds| Answer::Chunks {
        status: 429,
        retry_after: Some(seconds),
        chunks: Vec::new(),
        hangs: false,
    };
    let script = Script::of([asking(17), asking(3600)]);
    assert!(script.call("localhost:1").unwrap_err().message.ends_with("a wait of 3600 s."));
    assert_eq!(script.sleeps.take(), [17]);
}

#[test]
fn a_test_of_the_connection_gives_the_providers_own_cure() {
    let unreachable = || Answer::Fails(Fault::Unreachable("refused".into()));
    let listing = || answer(200, r#"{"data":[{"id":"qwen"},{"id":"gemma"}]}"#);
    let cases = [
        ("localhost:11434", vec![Answer::Fails(Fault::Cors)], Kind::Cors, "OLLAMA_ORIGINS"),
        ("127.0.0.1:1234/v1", vec![Answer::Fails(Fault::Cors)], Kind::Cors, "lms server start --cors"),
        ("localhost:11434", vec![unreachable()], Kind::Unreachable, "ollama serve"),
        (
            "http://gpu.example/v1",
            vec![Answer::Fails(Fault::MixedContent)],
            Kind::MixedContent,
            "mixed content",
        ),
        ("openrouter.ai", vec![answer(401, "{}")], Kind::Unauthorised, "openrouter.ai/keys"),
        (
            "localhost:11434",
            vec![answer(404, r#"{"error":"model not found"}"#), listing()],
            Kind::UnknownModel,
            "`ollama pull`",
        ),
        (
            "localhost:8000",
            vec![answer(404, r#"{"message":"No model m"}"#), listing()],
            Kind::UnknownModel,
            "It lists gemma, qwen.",
        ),
        (
            "us.openai.azure.com",
            vec![answer(404, "DeploymentNotFound"), listing()],
            Kind::UnknownModel,
            "your deployment",
        ),
    ];
    for (url, answers, kind, cure) in cases {
        let script = Script::of(answers);
        let error = block_on(script.client(endpoint(url)).test()).unwrap_err();
        assert!(error.kind == kind && error.message.contains(cure), "{error:?}");
    }
}

#[test]
fn a_test_that_passes_says_what_it_found() {
    let found = |listing: &str| {
        let script = Script::of([answer(200, OK), answer(200, listing)]);
        block_on(script.client(endpoint("localhost:8080")).test()).unwrap()
    };
    assert_eq!(
        found(r#"{"data":[{"id":"m","meta":{"n_ctx":8192}}]}"#),
        "The model answered. Its context is 8,192 tokens."
    );
    assert!(
        found(r#"{"data":[{"id":"other"}]}"#).contains("does not list m, so another model may be answering")
    );
    assert_eq!(found("no list here"), "The model answered.");
}
