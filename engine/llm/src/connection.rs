//! Listing an endpoint's models, and testing that a call would work.

use std::cell::RefCell;

use blockwise_project::text::thousands;
use blockwise_repair::model::{ModelError, ModelErrorKind as Kind, Progress, Prompt};
use serde_json::Value;

use url::Url;

use crate::transport::Transport;
use crate::{Client, endpoint};

/// The least that some providers allow.
const TEST_REPLY_TOKENS: usize = 16;
const MOST_PAGES: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListedModel {
    pub id: String,
    pub context_tokens: Option<u64>,
}

impl<T: Transport> Client<T> {
    pub async fn models(&self) -> Result<Vec<ListedModel>, ModelError> {
        let mut listed = Vec::new();
        for _ in 0..MOST_PAGES {
            let (page, has_more) = self.page_of_models(listed.last()).await?;
            listed.extend(page);
            if !has_more {
                break;
            }
        }
        let sizes =
            ["/meta/n_ctx", "/context_length", "/max_model_len", "/context_window", "/max_input_tokens"];
        let model = |entry: &Value| {
            let id = entry["id"].as_str()?;
            Some(ListedModel {
                // Gemini lists a prefix that it does not need.
                id: id
                    .strip_prefix("models/")
                    .filter(|_| self.endpoint.provider().id == "gemini")
                    .unwrap_or(id)
                    .to_owned(),
                context_tokens: sizes.iter().find_map(|place| entry.pointer(place)?.as_u64()),
            })
        };
        let mut models: Vec<ListedModel> = listed.iter().filter_map(model).collect();
        models.sort();
        models.dedup();
        Ok(models)
    }

    /// The entries that follow this one, and whether there are more. Only Messages has pages.
    async fn page_of_models(&self, after: Option<&Value>) -> Result<(Vec<Value>, bool), ModelError> {
        let url_under = |base: &Url| {
            let mut url = endpoint::join(base, "/models");
            if let Some(id) = after.and_then(|entry| entry["id"].as_str()) {
                url.query_pairs_mut().append_pair("after_id", id);
            }
            url
        };
        let response = self.open(url_under, None).await.map_err(|failed| failed.error)?;
        let json: Value = serde_json::from_str(&self.text(response).await).unwrap_or_default();
        let listed = json["data"].as_array().or(json.as_array()).ok_or_else(|| {
            ModelError::new(Kind::NotFound, "The endpoint gave no list of models. Type the name.")
        })?;
        Ok((listed.clone(), json["has_more"] == true))
    }

    /// Makes one tiny call, since a list of models often needs no key. Says what worked, or what to put right.
    pub async fn test(&self) -> Result<String, ModelError> {
        let prompt = Prompt::trial("Say OK.", TEST_REPLY_TOKENS);
        let notes = RefCell::new(Vec::new());
        let note = |progress| match progress {
            Progress::Note(note) if note.contains("refused") => notes.borrow_mut().push(note),
            _ => {}
        };
        let result = self.call(&prompt, &[], &note).await;
        let is_about_model =
            result.as_ref().err().is_none_or(|error| matches!(error.kind, Kind::UnknownModel | Kind::Other));
        let models = if is_about_model { self.models().await.unwrap_or_default() } else { Vec::new() };
        let name = self.endpoint.model.trim();
        let listed = models.iter().find(|model| model.id == name);
        let others = (listed.is_none() && !models.is_empty()).then(|| {
            let names: Vec<&str> = models.iter().take(5).map(|model| model.id.as_str()).collect();
            format!(
                "It lists {}{}.",
                names.join(", "),
                if models.len() > names.len() { " and more" } else { "" }
            )
        });
        if let Err(error) = result {
            return Err(ModelError::new(
                error.kind,
                [error.message].into_iter().chain(others).collect::<Vec<_>>().join(" "),
            ));
        }
        let unlisted = others.map(|others| {
            if name.is_empty() {
                others
            } else {
                format!("The endpoint does not list {name}, so another model may be answering. {others}")
            }
        });
        let context = listed
            .and_then(|model| model.context_tokens)
            .map(|size| format!("Its context is {} tokens.", thousands(size as usize)));
        let findings =
            ["The model answered.".to_owned()].into_iter().chain(context).chain(unlisted).chain(notes.take());
        Ok(findings.collect::<Vec<_>>().join(" "))
    }
}
