//! Which draft a tab starts with.

use blockwise_models::draft::{self, Draft};
use blockwise_sharing::label::Kind;
use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;

use super::database::StoreError;
use super::notices::Notices;
use super::saved::{self, SavedWork};
use super::{address, storage};

/// Some browsers never answer a page whose storage they block.
const STORE_WAIT_MS: u32 = 5000;

/// The one that this tab had before a reload, or else the last that any tab edited, or else the first example.
pub async fn find(saved: SavedWork, notices: Notices) -> Draft {
    let found = match storage::TAB_DRAFT.load(notices) {
        Some(draft) => Ok(Some(draft)),
        None if address::is_embedded() => Ok(None),
        None => last_edited_in_time(saved).await,
    };
    let found = found.unwrap_or_else(|error| {
        match error {
            StoreError::Full | StoreError::Blocked => saved.report(error),
            _ => notices.problem(format!("Your last draft could not be opened: {error}.")),
        }
        None
    });
    found.unwrap_or_else(|| Draft::new(saved::new_id(), draft::first_example().into()))
}

async fn last_edited_in_time(saved: SavedWork) -> Result<Option<Draft>, StoreError> {
    match select(Box::pin(last_edited(saved)), TimeoutFuture::new(STORE_WAIT_MS)).await {
        Either::Left((found, _)) => found,
        Either::Right((_, search)) => {
            // A transaction that has begun must be seen to its end.
            wasm_bindgen_futures::spawn_local(async move { _ = search.await });
            Err(StoreError::Blocked)
        }
    }
}

async fn last_edited(saved: SavedWork) -> Result<Option<Draft>, StoreError> {
    let Some(last) = saved.list().await?.into_iter().find(|label| label.kind == Kind::Draft) else {
        return Ok(None);
    };
    saved.get(&last.id).await.map(|(label, bundle)| Some(Draft::saved(label, bundle)))
}
