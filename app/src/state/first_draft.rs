//! Which draft a tab starts with.

use blockwise_models::draft::{self, Draft};
use blockwise_models::saving::DraftWrite;
use blockwise_sharing::label::Kind;
use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;

use super::database::StoreError;
use super::notices::Notices;
use super::saved::SavedWork;
use super::{address, fresh, storage};

/// Some browsers never answer a page whose storage they block.
const STORE_WAIT_MS: u32 = 5000;

/// The one that this tab had before a reload, or else the last that any tab edited, or else the first example.
pub async fn find(saved: SavedWork, notices: Notices) -> Draft {
    let found = match storage::TAB_DRAFT.load(notices) {
        Some(draft) => {
            let own = Draft::clone(&draft);
            wasm_bindgen_futures::spawn_local(
                async move { save_what_was_left(saved, Some(&own), notices).await },
            );
            Ok(Some(draft))
        }
        None if address::is_embedded() => Ok(None),
        None => last_edited_in_time(saved, notices).await,
    };
    let found = found.unwrap_or_else(|error| {
        match error {
            StoreError::Full | StoreError::Blocked => saved.report(error),
            _ => notices.problem(format!("Your last draft could not be opened: {error}.")),
        }
        None
    });
    found.unwrap_or_else(|| Draft::new(fresh::id(), fresh::bundle(draft::first_example())))
}

async fn last_edited_in_time(saved: SavedWork, notices: Notices) -> Result<Option<Draft>, StoreError> {
    match select(Box::pin(last_edited(saved, notices)), TimeoutFuture::new(STORE_WAIT_MS)).await {
        Either::Left((found, _)) => found,
        Either::Right((_, search)) => {
            // A transaction that has begun must be seen to its end.
            wasm_bindgen_futures::spawn_local(async move { _ = search.await });
            Err(StoreError::Blocked)
        }
    }
}

/// Saves what closed tabs have left. `own` is this tab's draft, which it saves for itself.
async fn save_what_was_left(saved: SavedWork, own: Option<&Draft>, notices: Notices) {
    let load = || storage::UNSAVED.load::<Vec<Draft>>(notices).unwrap_or_default();
    for draft in load() {
        let is_own = own.is_some_and(|own| own.label.stamp == draft.label.stamp);
        if is_own || saved.save_left(&DraftWrite::of(&draft, fresh::id())).await {
            let rest =
                Vec::from_iter(load().into_iter().filter(|other| other.label.stamp != draft.label.stamp));
            if rest.is_empty() { storage::UNSAVED.clear() } else { _ = storage::UNSAVED.replace(&rest) }
        }
    }
}

async fn last_edited(saved: SavedWork, notices: Notices) -> Result<Option<Draft>, StoreError> {
    save_what_was_left(saved, None, notices).await;
    let Some(last) = saved.list().await?.into_iter().find(|label| label.kind == Kind::Draft) else {
        return Ok(None);
    };
    saved.get(&last.id).await.map(|(label, bundle)| Some(Draft::saved(label, bundle)))
}
