use blockwise_llm::{Dialect, Endpoint, ListedModel, PROVIDERS};
use blockwise_repair::model::{ModelErrorKind, Progress};
use serde_json::json;

use crate::support::*;

fn url_called(entered: &str) -> String {
    let script = Script::of([answer(200, OK)]);
    _ = script.call(entered);
    script.urls().remove(0)
}

#[test]
fn a_url_works_however_much_of_it_is_given() {
    let cases: [(&[&str], &str); 10] = [
        (
            &[
                "localhost:8080",
                " http://localhost:8080/ ",
                "http://localhost:8080/v1/",
                "http://localhost:8080/v1/chat/completions/",
            ],
            "http://localhost:8080/v1/chat/completions",
        ),
        (&["localhost:8080/v1/messages"], "http://localhost:8080/v1/messages"),
        (&["192.0.2.7:8000"], "http://192.0.2.7:8000/v1/chat/completions"),
        (
            &["api.anthropic.com", "https://api.anthropic.com/v1/messages"],
            "https://api.anthropic.com/v1/messages",
        ),
        (
            &["openrouter.ai", "https://openrouter.ai/api/", "openrouter.ai/v1"],
            "https://openrouter.ai/api/v1/chat/completions",
        ),
        (
            &["api.groq.com/openai", "api.groq.com/openai/v1"],
            "https://api.groq.com/openai/v1/chat/completions",
        ),
        (&["api.deepseek.com", "api.deepseek.com/v1/"], "https://api.deepseek.com/chat/completions"),
        (
            &["generativelanguage.googleapis.com/v1beta"],
            "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions",
        ),
        (&["https://us.openai.azure.com/"], "https://us.openai.azure.com/openai/v1/chat/completions"),
        (&["models.example/v2/openai?v=2#top"], "https://models.example/v2/openai/chat/completions?v=2"),
    ];
    for (entered, called) in
        cases.iter().flat_map(|(all, called)| all.iter().map(move |entered| (entered, called)))
    {
        assert_eq!(url_called(entered), *called);
    }
    for entered in [
        "",
        "a b",
        "ftp://models.example",
        "https://me:key@models.example",
        "https://NAME.openai.azure.com/openai/v1",
    ] {
        assert_eq!(
            Script::default().call(entered).unwrap_err().kind,
            ModelErrorKind::BadAddress,
            "{entered}"
        );
    }
}

#[test]
fn each_preset_is_known_by_its_url() {
    for preset in PROVIDERS.iter().filter(|preset| !preset.url.is_empty()) {
        let url = preset.url.replace("NAME", "us");
        assert_eq!(endpoint(&url).provider(), preset);
        assert!(url_called(&url).starts_with(if preset.id == "ollama" {
            "http://localhost:11434/api/"
        } else {
            &url
        }));
    }
    assert_eq!(endpoint("https://api.openai.com.example/v1").provider().id, "custom");
}

#[test]
fn a_missing_v1_is_found_once() {
    let script = Script::of([answer(404, "Not Found"), answer(200, OK), answer(200, OK)]);
    let client = script.client(endpoint("https://gateway.example/llm"));
    assert!(script.ask(&client).is_ok() && script.ask(&client).is_ok());
    let paths =
        ["/llm", "/llm/v1", "/llm/v1"].map(|base| format!("https://gateway.example{base}/chat/completions"));
    assert_eq!(script.urls(), paths);
}

#[test]
fn each_dialect_has_its_own_body_and_headers() {
    let script = Script::of(vec![answer(200, OK); 3]);
    for url in ["localhost:1234?key=in-query", "api.anthropic.com", "api.openai.com"] {
        script.call(url).unwrap();
    }
    let [system, user] =
        [json!({"role": "system", "content": "Be brief."}), json!({"role": "user", "content": "Hello"})];
    assert_eq!(
        script.body(0),
        json!({"model": "m", "stream": true, "temperature": 0.5, "seed": 42, "max_tokens": 9000,
            "messages": [system, user], "stream_options": {"include_usage": true}})
    );
    assert_eq!(
        script.body(1),
        json!({"model": "m", "stream": true, "temperature": 0.5, "max_tokens": 9000, "system": "Be brief.", "messages": [user]})
    );
    assert_eq!(
        (&script.body(2)["max_completion_tokens"], script.body(2).get("max_tokens")),
        (&json!(9000), None)
    );
    let headers = |request: usize| -> Vec<String> {
        script.requests.borrow()[request]
            .headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect()
    };
    assert_eq!(headers(0), ["authorization: Bearer sk-secret"]);
    assert_eq!(
        headers(1),
        [
            "anthropic-version: 2023-06-01",
            "anthropic-dangerous-direct-browser-access: true",
            "x-api-key: sk-secret"
        ]
    );
    let shown = script.told(|progress| if let Progress::Sent(sent) = progress { Some(sent) } else { None });
    assert!(shown.contains("Be brief.") && !shown.contains("sk-secret") && !shown.contains("in-query"));
}

#[test]
fn refused_parameters_are_dropped_for_good_and_the_user_is_told() {
    let refusal = |message: &str| answer(400, &json!({"error": {"message": message}}).to_string());
    let script = Script::of([
        refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        refusal("'temperature' does not support 0.5 with this model."),
        refusal("Unknown name \"seed\": Cannot find field."),
        answer(
            422,
            r#"{"detail":[{"loc":["body","stream_options"],"msg":"Extra inputs are not permitted"}]}"#,
        ),
        answer(200, OK),
        answer(200, OK),
    ]);
    let client = script.client(endpoint("localhost:1"));
    assert!(script.ask(&client).is_ok() && script.ask(&client).is_ok());
    let fields: Vec<String> = script.body(5).as_object().unwrap().keys().cloned().collect();
    assert_eq!(fields, ["max_completion_tokens", "messages", "model", "stream"]);
    for name in ["max_tokens", "temperature", "seed", "stream_options"] {
        assert_eq!(script.notes().matches(&format!("refused `{name}`")).count(), 1);
    }
}

#[test]
fn messages_keeps_a_cap_and_a_refusal_that_stays_is_an_error() {
    let script = Script::of(vec![answer(400, r#"{"error":{"message":"max_tokens: too large"}}"#); 2]);
    let client = script.client(Endpoint { dialect: Some(Dialect::Messages), ..endpoint("localhost:1") });
    assert_eq!(script.ask(&client).unwrap_err().kind, ModelErrorKind::Other);
    assert_eq!(script.body(1)["max_tokens"], 4096);
}

#[test]
fn models_are_listed_with_their_context() {
    let listing =
        r#"{"data":[{"id":"models/b","context_length":9},{"id":"a","meta":{"n_ctx":8}},{"object":"model"}]}"#;
    let script = Script::of([answer(200, listing)]);
    let models =
        futures::executor::block_on(script.client(endpoint("generativelanguage.googleapis.com")).models());
    let listed = |id: &str, size| ListedModel { id: id.into(), context_tokens: Some(size) };
    assert_eq!(models, Ok(vec![listed("a", 8), listed("b", 9)]));
    assert_eq!(script.urls(), ["https://generativelanguage.googleapis.com/v1beta/openai/models"]);
}
