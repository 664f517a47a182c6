//! A streaming client for Chat Completions endpoints. The same code runs in the browser and natively.

mod endpoint;
mod errors;
mod stream;

use blockwise_core::model::{Model, ModelError, ModelErrorKind, Progress, Prompt, Reply};
use serde_json::json;

pub use endpoint::Endpoint;
pub use errors::cors;

impl Model for Endpoint {
    async fn complete(&self, prompt: &Prompt, progress: &dyn Fn(Progress)) -> Result<Reply, ModelError> {
        let url = self.chat_url()?;
        let mut body = json!({
            "model": self.model.trim(),
            "messages": prompt.messages,
            "temperature": prompt.temperature,
            "stream": true,
            "stream_options": { "include_usage": true },
        });
        loop {
            progress(Progress::Sent(format!("POST {}\n\n{body:#}", endpoint::shown(&url))));
            let mut request =
                reqwest::Client::new().post(url.clone()).header("Content-Type", "application/json");
            if let Some(key) = self.key()? {
                request = request.bearer_auth(key);
            }
            let Ok(response) = request.body(body.to_string()).send().await else {
                return Err(errors::unreachable(&url));
            };
            let status = response.status();
            if status.is_success() {
                return stream::read(response.bytes_stream(), progress)
                    .await
                    .map_err(|error| self.redact(error));
            }
            let error =
                self.redact(errors::of_response(status.as_u16(), &response.text().await.unwrap_or_default()));
            // Reasoning models refuse a temperature, and some servers anything that they do not know.
            let refused =
                ["temperature", "stream_options"].into_iter().find(|name| error.message.contains(name));
            let dropped = refused
                .filter(|_| error.kind == ModelErrorKind::Other)
                .and_then(|name| body.as_object_mut()?.remove(name));
            if dropped.is_none() {
                return Err(error);
            }
        }
    }
}
