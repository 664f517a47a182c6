//! The drafts and past runs that this browser keeps. A failure to save one is always told to the user.

mod stores;

use std::rc::Rc;

use blockwise_models::notices::Remedy;
use blockwise_models::saving::{self, Backlog, DraftWrite};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::label::{Label, Stamp};
use futures::lock::Mutex;
use leptos::prelude::*;

use super::database::StoreError;
use super::keeping::Keeping;
use super::notices::Notices;
use super::tab_lock::TabLock;
use super::{address, fresh};

#[derive(Clone, Copy)]
pub struct SavedWork {
    pub changed: Trigger,
    pub keeping: Keeping,
    backlog: StoredValue<Backlog>,
    /// On the draft that is open. Writes queue for the mutex.
    lock: StoredValue<Rc<Mutex<Option<TabLock>>>, LocalStorage>,
    notices: Notices,
}

fn now() -> u64 {
    js_sys::Date::now() as u64
}

impl SavedWork {
    pub fn new(notices: Notices) -> Self {
        Self {
            changed: Trigger::new(),
            keeping: Keeping::new(notices),
            backlog: StoredValue::new(Backlog::new(fresh::id())),
            lock: StoredValue::new_local(Rc::default()),
            notices,
        }
    }

    pub fn stamp(self) -> Stamp {
        self.backlog.write_value().stamp(now())
    }

    /// The newest first.
    pub async fn list(self) -> Result<Vec<Label>, StoreError> {
        stores::read(async |stores| stores.labels().await).await.map(saving::newest_first)
    }

    pub async fn get(self, id: &str) -> Result<(Label, Bundle), StoreError> {
        stores::read(async |stores| {
            Ok((stores.label(id).await?.ok_or(StoreError::Gone)?, stores.bundle(id).await?))
        })
        .await
    }

    pub async fn delete(self, id: &str) -> Result<(), StoreError> {
        stores::write(async |stores| stores.delete(id)).await.inspect(|()| self.changed.notify())
    }

    /// Tells other tabs that this one has the draft open, unless one of them had it first.
    pub async fn lock_draft(self, id: &str) {
        let lock = self.lock.get_value();
        move_lock(&mut *lock.lock().await, id).await;
    }

    /// Gives the id that it was saved under, unless it failed or a later version is on its way.
    pub async fn save_draft(self, write: &DraftWrite) -> Option<String> {
        if address::is_embedded() {
            return None;
        }
        self.backlog.write_value().add(write);
        let lock = self.lock.get_value();
        let mut lock = lock.lock().await;
        if !self.backlog.read_value().is_latest(write) {
            return None;
        }
        let has_lock = move_lock(&mut lock, &write.label.id).await;
        let id = put(write, has_lock).await.map_err(|error| self.report(error)).ok()?;
        if self.backlog.write_value().finish(write) {
            self.notices.withdraw(|remedy| *remedy == Remedy::Download);
        }
        self.changed.notify();
        self.keeping.ask();
        Some(id)
    }

    /// For a draft that another tab has left. Returns whether it is now saved.
    pub async fn save_left(self, write: &DraftWrite) -> bool {
        let lock = TabLock::on(&write.label.id).await;
        put(write, lock.is_some()).await.is_ok()
    }

    pub fn is_behind(self) -> bool {
        self.backlog.read_value().is_behind(now())
    }

    pub fn take_unsaved(self) -> Vec<(Label, Bundle)> {
        self.backlog.write_value().take_unsaved()
    }

    /// A run of the tests, or a conversation.
    pub fn save_run(self, label: Label, bundle: Bundle) {
        let label = Label { title: bundle.task.title(), stamp: self.stamp(), ..label };
        let save = async move |stores: &stores::Stores<'_>| {
            stores.put(&label, &bundle)?;
            saving::runs_to_drop(stores.labels().await?).try_for_each(|old| stores.delete(&old.id))
        };
        if !address::is_embedded() {
            leptos::task::spawn_local(async move {
                // That this was saved says nothing of the draft, so it clears no problem.
                _ = stores::write(save).await.map_err(|error| self.report(error));
            });
        }
    }

    pub fn report(self, error: StoreError) {
        let cure = if error == StoreError::Full { " Deleting old work under Saved makes room." } else { "" };
        let text =
            format!("Your work could not be saved: {error}. Download it before you close this tab.{cure}");
        if self.backlog.write_value().fail(&text) {
            self.notices.offer(text, true, Remedy::Download);
        }
    }
}

/// Gives the id that it was saved under.
async fn put(write: &DraftWrite, has_lock: bool) -> Result<String, StoreError> {
    stores::write(async |stores| {
        let label = write.destination(stores.label(&write.label.id).await?.as_ref(), has_lock);
        if !stores.label(&label.id).await?.is_some_and(|saved| write.is_covered_by(&saved)) {
            stores.put(label, &write.bundle)?;
        }
        Ok(label.id.clone())
    })
    .await
}

/// Returns whether this tab now has the lock on `id`.
async fn move_lock(lock: &mut Option<TabLock>, id: &str) -> bool {
    if lock.as_ref().is_none_or(|held| held.id != id) {
        *lock = TabLock::on(id).await;
    }
    lock.is_some()
}
