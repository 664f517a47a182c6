//! Says what went wrong with a call, and what to do about it.

use blockwise_core::model::{ModelError, ModelErrorKind as Kind};
use blockwise_core::text::{clip_middle, one_line};
use serde_json::Value;
use url::Url;

/// Each provider has its own words for a prompt that does not fit.
const TOO_LONG: [&str; 6] = [
    "exceed_context_size",
    "context_length_exceeded",
    "prompt is too long",
    "maximum context length",
    "input token count",
    "reduce the length",
];
const NO_CREDIT: [&str; 3] = ["insufficient_quota", "enforced_spend_limit_reached", "credit balance"];
const LONGEST_QUOTE: usize = 400;

/// A browser reports this and a dead server alike, so only the page can tell that it happened.
pub fn cors(origin: &str) -> ModelError {
    let message = format!(
        "{origin} answered, but does not let this page read the answer (CORS). Allow this page's origin on \
         the server: OLLAMA_ORIGINS for Ollama, the CORS setting for LM Studio. Some gateways also answer a \
         wrong key this way."
    );
    ModelError { kind: Kind::Cors, message }
}

pub fn unreachable(url: &Url) -> ModelError {
    let origin = url.origin().ascii_serialization();
    let plain_http =
        if url.scheme() == "http" { " A page on https may reach plain http only on localhost." } else { "" };
    let message = format!(
        "Could not connect to {origin}: the connection was refused or blocked. Check that the server is running \
         and that the URL is right.{plain_http}"
    );
    ModelError { kind: Kind::Unreachable, message }
}

pub fn of_response(status: u16, body: &str) -> ModelError {
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| body.to_lowercase().contains(phrase));
    let (kind, advice) = match status {
        _ if status == 402 || mentions(&NO_CREDIT) => (Kind::NoCredit, "The account has no credit left."),
        _ if mentions(&TOO_LONG) => (Kind::PromptTooLong, "The request is too long for this model."),
        401 | 403 => (Kind::Unauthorised, "The endpoint refused the key. Check it in the model's settings."),
        404 | 405 => {
            (Kind::NotFound, "The endpoint has no such path or model. Check the URL and the model's name.")
        }
        429 => (Kind::RateLimited, "The endpoint has had too many requests. Wait a little, then try again."),
        500.. => (Kind::Server, "The endpoint had a fault of its own. It may work if you try again."),
        200..300 => (Kind::Server, "The endpoint reported an error in the middle of its reply."),
        _ => (Kind::Other, "The endpoint refused the request."),
    };
    let said = match server_message(body) {
        said if said.is_empty() => String::new(),
        said => format!(": {}", clip_middle(&one_line(&said), LONGEST_QUOTE)),
    };
    ModelError { kind, message: format!("{advice} (HTTP {status}{said})") }
}

fn server_message(body: &str) -> String {
    let Ok(json) = serde_json::from_str::<Value>(body) else {
        // A proxy's error page says nothing that the status does not.
        return if body.trim_start().starts_with('<') { String::new() } else { body.trim().to_owned() };
    };
    let json = json.get(0).unwrap_or(&json);
    let places = ["/error/message", "/error", "/x_groq/error", "/message", "/detail"];
    places
        .iter()
        .find_map(|place| json.pointer(place)?.as_str())
        .map_or_else(|| json.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_classified_and_quoted() {
        let cases = [
            (
                400,
                r#"{"error":{"code":400,"message":"Too big","type":"exceed_context_size_error"}}"#,
                Kind::PromptTooLong,
                "400: Too big)",
            ),
            (429, r#"{"error":{"message":"Pay","type":"insufficient_quota"}}"#, Kind::NoCredit, "429: Pay)"),
            (429, r#"[{"error":{"message":"Wait"}}]"#, Kind::RateLimited, "429: Wait)"),
            (404, r#"{"error":"No model"}"#, Kind::NotFound, "404: No model)"),
            (502, "<html>Bad gateway</html>", Kind::Server, "(HTTP 502)"),
        ];
        for (status, body, kind, ending) in cases {
            let error = of_response(status, body);
            assert!(error.kind == kind && error.message.ends_with(ending), "{error:?}");
        }
    }
}
