//! An endpoint, from the flags that name it and the variable that holds its key.

use anyhow::Result;
use blockwise_llm::{Endpoint, Provider};

use crate::arguments::DialectArgument;

pub const KEY_VARIABLE: &str = "BLOCKWISE_API_KEY";
pub const SECOND_KEY_VARIABLE: &str = "BLOCKWISE_SECOND_API_KEY";

/// `url` may be a preset's name.
pub fn named(
    url: &str,
    model: &str,
    dialect: Option<DialectArgument>,
    key_variable: &str,
) -> Result<Endpoint> {
    let preset = Provider::named(url);
    let endpoint = Endpoint {
        url: preset.map_or(url, |preset| preset.url).to_owned(),
        model: model.to_owned(),
        key: std::env::var(key_variable).unwrap_or_default(),
        provider: preset.map(|preset| preset.id.to_owned()).unwrap_or_default(),
        dialect: dialect.map(Into::into),
    };
    endpoint.validate()?;
    Ok(endpoint)
}
