//! Getting a key from OpenRouter by PKCE. The page sends the user there with a challenge, and they come
//! back with a code that only the challenge's verifier can redeem.

use blockwise_repair::model::{ModelError, ModelErrorKind as Kind};
use serde_json::{Value, json};
use url::Url;

use crate::transport::Transport;
use crate::{Client, Endpoint, Provider};

pub const PROVIDER: &str = "openrouter";
/// It picks a model for each request, so a new key works at once.
pub const FIRST_MODEL: &str = "openrouter/auto";
const PAGE: &str = "https://openrouter.ai/auth";
const METHOD: &str = "S256";
const SILENT_SECONDS: u32 = 30;

/// `challenge` is the verifier's SHA-256, in URL-safe base64.
pub fn address(callback: &str, challenge: &str) -> String {
    let query =
        [("callback_url", callback), ("code_challenge", challenge), ("code_challenge_method", METHOD)];
    Url::parse_with_params(PAGE, query).expect("the page's address is a URL").into()
}

/// The endpoint, with its new key and no model yet.
pub async fn redeem(transport: impl Transport, code: &str, verifier: &str) -> Result<Endpoint, ModelError> {
    let url = Provider::named(PROVIDER).expect("it is a preset").url.to_owned();
    let endpoint = Endpoint { url, provider: PROVIDER.to_owned(), ..Endpoint::default() };
    let client = Client::over(transport, endpoint.clone(), SILENT_SECONDS);
    let body = json!({ "code": code, "code_verifier": verifier, "code_challenge_method": METHOD });
    let response = client.open(|base| crate::endpoint::join(base, "/auth/keys"), Some(&body)).await.map_err(
        |failed| match failed.error.kind {
            Kind::Unauthorised | Kind::Other => {
                ModelError::new(Kind::Unauthorised, "OpenRouter refused the code, which may be old or used.")
            }
            _ => failed.error,
        },
    )?;
    let answer: Value = serde_json::from_str(&client.text(response).await).unwrap_or_default();
    match answer["key"].as_str() {
        Some(key) if !key.is_empty() => Ok(Endpoint { key: key.to_owned(), ..endpoint }),
        _ => Err(ModelError::new(Kind::Server, "OpenRouter's answer had no key in it.")),
    }
}
