//! Says what went wrong with a call, and what to do about it.

use blockwise_project::text::{clip_middle, one_line};
use blockwise_repair::model::{ModelError, ModelErrorKind as Kind};
use serde_json::Value;

use crate::Endpoint;
use crate::transport::Fault;

// Each provider has its own words for the same fault. All are in lower case.
const TOO_LONG: [&str; 10] = [
    "exceed_context_size",
    "context_length_exceeded",
    "prompt is too long",
    "maximum context length",
    "input token count",
    "reduce the length",
    "context length of only",
    "greater than the context length",
    "exceeds the context length",
    "exceed context limit",
];
const NO_CREDIT: [&str; 2] = ["insufficient_quota", "credit balance"];
const SPEND_LIMIT: [&str; 3] =
    ["enforced_spend_limit_reached", "specified api usage limits", "key limit exceeded"];
const MODERATION: [&str; 3] = ["requires moderation", "flagged_input", "was flagged"];
const BAD_KEY: [&str; 4] = ["api key not valid", "valid api key", "invalid_api_key", "authentication_error"];
const NO_MODEL: [&str; 7] = [
    "model_not_found",
    "not a valid model",
    "model not exist",
    "deploymentnotfound",
    "model is required",
    "provide a model",
    "no models loaded",
];
const LONGEST_QUOTE: usize = 400;

pub fn of_fault(fault: &Fault, endpoint: &Endpoint) -> ModelError {
    let (origin, provider) = (endpoint.origin().unwrap_or_default(), endpoint.provider());
    match fault {
        Fault::Cors => ModelError::new(
            Kind::Cors,
            format!(
                "{origin} answered, but does not let this page read the answer (CORS). {}",
                provider.cors_cure
            ),
        ),
        Fault::MixedContent => ModelError::new(
            Kind::MixedContent,
            format!(
                "This page is on https, and the browser would not call {origin} on plain http (mixed content). Give \
                 the server an https address. If it is on your own network, enter its IP address or its .local name."
            ),
        ),
        Fault::LocalNetwork { is_page_secure } => {
            let (what, cure) = if *is_page_secure {
                (
                    "Either it is not running, or the browser keeps this page from your own network.",
                    "Chrome asks first: allow local network access in this site's settings. Safari never allows plain http.",
                )
            } else {
                (
                    "Either it is not running, or the browser keeps a public page on plain http from your own network.",
                    "Open Blockwise over https, or from localhost.",
                )
            };
            let message =
                format!("Could not connect to {origin}. {what} {} {cure}", provider.connection_cure);
            ModelError::new(Kind::Unreachable, message)
        }
        Fault::Unreachable(cause) => ModelError::new(
            Kind::Unreachable,
            format!("Could not connect to {origin}: {cause}. {}", provider.connection_cure),
        ),
    }
}

pub fn stalled(seconds: u32) -> ModelError {
    let message =
        format!("The endpoint sent nothing for {seconds} s. If the model is only slow, raise the time-out.");
    ModelError::new(Kind::Stalled, message)
}

pub fn of_response(status: u16, body: &str, endpoint: &Endpoint) -> ModelError {
    let (body, provider) = (endpoint.redact(body), endpoint.provider());
    let lower = body.to_lowercase();
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let names_model = !lower.trim_start().starts_with('<') && lower.replace("/models", "").contains("model");
    let (kind, what, cure) = match status {
        300..=399 => (
            Kind::BadAddress,
            "The URL redirects to another, where the key is not sent.",
            "Enter the final URL.",
        ),
        _ if mentions(&["in_flight_budget_exhausted"]) => {
            (Kind::RateLimited, "The calls that are under way have taken up the account's credit.", "")
        }
        _ if mentions(&SPEND_LIMIT) => (
            Kind::NoCredit,
            "The account has reached its spending limit.",
            "Raise it, or wait until it is renewed.",
        ),
        403 if mentions(&MODERATION) => (
            Kind::Other,
            "The endpoint's moderation refused this request.",
            "The key is in order. Try another model.",
        ),
        _ if status == 402 || mentions(&NO_CREDIT) => (Kind::NoCredit, "The account has no credit left.", ""),
        429 if mentions(&["perday", "per day"]) => {
            (Kind::NoCredit, "The account's allowance for today is used up.", "")
        }
        _ if status == 413 || mentions(&TOO_LONG) => {
            (Kind::PromptTooLong, "The request is too long for this model.", "")
        }
        401 | 403 if mentions(&["cors"]) => {
            (Kind::Cors, "The endpoint refuses calls from a web page (CORS).", provider.cors_cure)
        }
        401 | 403 if endpoint.key.trim().is_empty() => {
            (Kind::Unauthorised, "The endpoint needs a key.", provider.key_cure)
        }
        _ if matches!(status, 401 | 403) || mentions(&BAD_KEY) => {
            (Kind::Unauthorised, "The endpoint refused the key.", provider.key_cure)
        }
        _ if mentions(&NO_MODEL) || (status == 404 && names_model) => {
            (Kind::UnknownModel, "The endpoint has no such model.", provider.model_cure)
        }
        404 | 405 => (Kind::NotFound, "The endpoint has no such path.", "Check the URL and the dialect."),
        429 => (Kind::RateLimited, "The endpoint has had too many requests.", ""),
        408 | 500.. => (Kind::Server, "The endpoint had a fault of its own.", ""),
        200..300 => (Kind::Server, "The endpoint reported an error in the middle of its reply.", ""),
        _ => (Kind::Other, "The endpoint refused the request.", ""),
    };
    let said = match server_message(&body) {
        said if said.is_empty() => String::new(),
        said => format!(": {}", clip_middle(&one_line(&said), LONGEST_QUOTE)),
    };
    ModelError::new(kind, format!("{} (HTTP {status}{said})", format!("{what} {cure}").trim_end()))
}

fn server_message(body: &str) -> String {
    let Ok(json) = serde_json::from_str::<Value>(body) else {
        // A proxy's error page says nothing that the status does not.
        return if body.trim_start().starts_with('<') { String::new() } else { body.trim().to_owned() };
    };
    let json = json.get(0).unwrap_or(&json);
    let places =
        ["/error/message", "/error", "/x_groq/error/message", "/x_groq/error", "/message", "/detail"];
    places
        .iter()
        .find_map(|place| json.pointer(place)?.as_str())
        .map_or_else(|| json.to_string(), str::to_owned)
}
