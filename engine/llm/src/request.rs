//! The body and headers of a call, in either dialect, less what the model has refused.

use blockwise_repair::model::{ModelError, Prompt, Role};
use serde_json::{Value, json};

use crate::{Dialect, Endpoint};

/// Messages requires a cap on the reply, and every Claude model allows this one.
const MESSAGES_CAP: usize = 4096;
const CAPS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

/// The parameters that a model has refused so far.
#[derive(Clone, Default)]
pub struct Refused(Vec<&'static str>);

impl Refused {
    fn has(&self, name: &str) -> bool {
        self.0.contains(&name)
    }

    /// Finds the parameter of `body` that an error is about. Returns what to tell the user, or None if
    /// no change to the parameters would help.
    pub fn learn(&mut self, body: &Value, error: &str) -> Option<String> {
        let is_blamed = |name: &&str| {
            let is_named =
                error.contains(name) || (*name == "stream_options" && error.contains("include_usage"));
            is_named && !body[name].is_null() && !self.has(name)
        };
        let name = ["temperature", "seed", "stream_options", CAPS[0], CAPS[1]].into_iter().find(is_blamed)?;
        self.0.push(name);
        let effect = match name {
            "temperature" => "dropped, and the model uses its own",
            "stream_options" => "dropped, and tokens may be estimates",
            "seed" => "dropped",
            _ if CAPS.iter().all(|cap| self.has(cap)) => "dropped, and replies have no cap",
            _ => "replaced",
        };
        Some(format!("The model refused `{name}`, so that is {effect}."))
    }
}

pub fn body(endpoint: &Endpoint, prompt: &Prompt, refused: &Refused) -> Value {
    let mut body =
        json!({ "model": endpoint.model.trim(), "stream": true, "temperature": prompt.temperature });
    match endpoint.dialect() {
        Dialect::Chat => {
            body["messages"] = json!(prompt.messages);
            body["stream_options"] = json!({ "include_usage": true });
            body["seed"] = json!(prompt.seed);
            // Ollama reads only the old name, and OpenAI's reasoning models only the new.
            let prefers_new = ["openai", "azure"].contains(&endpoint.provider().id);
            let names = if prefers_new { [CAPS[1], CAPS[0]] } else { CAPS };
            if let Some(name) = names.into_iter().find(|name| !refused.has(name)) {
                body[name] = json!(prompt.reply_tokens);
            }
        }
        Dialect::Messages => {
            let (system, turns): (Vec<_>, Vec<_>) =
                prompt.messages.iter().partition(|message| message.role == Role::System);
            body["system"] = json!(system.first().map(|message| &message.content));
            body["messages"] = json!(turns);
        }
    }
    if let Value::Object(fields) = &mut body {
        fields.retain(|name, value| !value.is_null() && !refused.has(name));
    }
    if endpoint.dialect() == Dialect::Messages {
        body["max_tokens"] =
            json!(prompt.reply_tokens.filter(|_| !refused.has(CAPS[0])).unwrap_or(MESSAGES_CAP));
    }
    body
}

/// No more than the dialect needs: any other header fails some server's CORS preflight.
pub fn headers(endpoint: &Endpoint) -> Result<Vec<(&'static str, String)>, ModelError> {
    let key = endpoint.key()?;
    Ok(match endpoint.dialect() {
        Dialect::Chat => key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect(),
        Dialect::Messages => {
            let fixed =
                [("anthropic-version", "2023-06-01"), ("anthropic-dangerous-direct-browser-access", "true")];
            let all = fixed.into_iter().chain(key.map(|key| ("x-api-key", key)));
            all.map(|(name, value)| (name, value.to_owned())).collect()
        }
    })
}
