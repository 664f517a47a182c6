//! Where a model is, as the user entered it.

use blockwise_core::model::{ModelError, ModelErrorKind};
use url::Url;

const CHAT_PATH: &str = "/chat/completions";

/// It has no `Debug` or `Serialize`, so that the key cannot end up in a log or a file by accident.
#[derive(Clone, Default, PartialEq)]
pub struct Endpoint {
    pub url: String,
    pub model: String,
    pub key: String,
}

fn bad_address(message: impl Into<String>) -> ModelError {
    ModelError { kind: ModelErrorKind::BadAddress, message: message.into() }
}

/// Without its query, where some gateways take a key.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

impl Endpoint {
    /// The URL works with or without its scheme, `/v1`, a last slash or `/chat/completions`.
    pub fn chat_url(&self) -> Result<Url, ModelError> {
        let entered = self.url.trim();
        let is_local = ["localhost", "127.", "[::1]"].iter().any(|host| entered.starts_with(host));
        let scheme = match (entered.contains("://"), is_local) {
            (true, _) => "",
            (false, true) => "http://",
            (false, false) => "https://",
        };
        let mut url = Url::parse(&format!("{scheme}{entered}"))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                bad_address("The URL is not a web address. It should look like http://localhost:8080/v1.")
            })?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(bad_address("The URL has a name or password in it. Put the key in its own field."));
        }
        let base = url.path().trim_end_matches('/').trim_end_matches(CHAT_PATH);
        let path = format!("{}{CHAT_PATH}", if base.is_empty() { "/v1" } else { base });
        url.set_path(&path);
        url.set_fragment(None);
        Ok(url)
    }

    /// What a key is bound to.
    pub fn origin(&self) -> Option<String> {
        self.chat_url().ok().map(|url| url.origin().ascii_serialization())
    }

    pub fn key(&self) -> Result<Option<&str>, ModelError> {
        let key = self.key.trim().trim_start_matches("Bearer ");
        if !key.chars().all(|character| character.is_ascii_graphic()) {
            let message = "The key has a space or an unusual character in it. Copy it again.".to_owned();
            return Err(ModelError { kind: ModelErrorKind::Unauthorised, message });
        }
        Ok((!key.is_empty()).then_some(key))
    }

    /// Some servers quote the key that they refuse.
    pub(crate) fn redact(&self, error: ModelError) -> ModelError {
        match self.key() {
            Ok(Some(key)) if key.len() > 3 => {
                ModelError { message: error.message.replace(key, "[your key]"), ..error }
            }
            _ => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chat_url(url: &str) -> Option<String> {
        Endpoint { url: url.into(), ..Endpoint::default() }.chat_url().ok().map(String::from)
    }

    #[test]
    fn a_url_works_however_much_of_it_is_given() {
        for url in [
            "localhost:8080",
            " http://localhost:8080/ ",
            "http://localhost:8080/v1/",
            "http://localhost:8080/v1/chat/completions",
        ] {
            assert_eq!(chat_url(url).unwrap(), "http://localhost:8080/v1/chat/completions");
        }
        assert_eq!(
            chat_url("models.example/v1beta/openai?v=2").unwrap(),
            "https://models.example/v1beta/openai/chat/completions?v=2"
        );
        assert_eq!(
            ["", "a b", "ftp://models.example", "https://me:key@models.example"].map(chat_url),
            [None, None, None, None]
        );
    }
}
