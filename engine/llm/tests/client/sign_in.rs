use blockwise_llm::sign_in;
use blockwise_llm::transport::Fault;
use futures::executor::block_on;
use serde_json::json;

use crate::support::{Answer, Script, answer};

#[test]
fn a_code_is_redeemed_with_its_verifier_and_no_key() {
    let script = Script::of([answer(200, r#"{"key": "sk-or-new"}"#)]);
    let endpoint = block_on(sign_in::redeem(&script, "the code", "the verifier")).unwrap();
    assert_eq!((&*endpoint.key, &*endpoint.url), ("sk-or-new", "https://openrouter.ai/api/v1"));
    assert_eq!(script.urls(), ["https://openrouter.ai/api/v1/auth/keys"]);
    assert_eq!(
        script.body(0),
        json!({"code": "the code", "code_verifier": "the verifier", "code_challenge_method": "S256"})
    );
    assert_eq!(script.requests.borrow()[0].headers, []);
}

#[test]
fn each_failure_is_named() {
    let cases = [
        (answer(403, r#"{"error": {"message": "Invalid code"}}"#), "refused the code"),
        (answer(400, "{}"), "refused the code"),
        (answer(200, "<html>"), "had no key"),
        (answer(503, ""), "HTTP 503"),
        (Answer::Fails(Fault::Unreachable("no route".into())), "no route"),
    ];
    for (answer, words) in cases {
        let error = block_on(sign_in::redeem(&Script::of([answer]), "c", "v")).err().unwrap();
        assert!(error.message.contains(words), "{error}");
    }
}
