//! The drafts and past runs that this browser keeps. A failure to keep one is always told to the user.

mod stores;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use blockwise_project::task::Task;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::saved::{Kind, Label, Lineage, Stamp};
use blockwise_sharing::stored;
use futures::lock::Mutex;
use leptos::prelude::*;

use super::address;
use super::claim::Claim;
use super::database::StoreError;
use super::notices::{Notices, Remedy};

/// Conversations cost time or money to have again, so only plain runs are ever dropped.
pub const MOST_RUNS: usize = 100;
/// A write is usually over well within this, before anyone could close the tab.
const LATE_MS: u64 = 500;

#[derive(Clone, Copy)]
pub struct Shelf {
    /// Why a write failed, until every draft has been written.
    problem: RwSignal<Option<StoreError>>,
    pub changed: Trigger,
    /// By id, the drafts whose last write has failed or is still to come.
    unsaved: StoredValue<BTreeMap<String, (Label, Bundle)>>,
    latest: StoredValue<Stamp>,
    claim: StoredValue<Rc<Mutex<Option<Claim>>>, LocalStorage>,
    notices: Notices,
}

pub fn new_id() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 2f64.powi(48)) as u64)
}

/// The same for the same task, so that it is kept once.
pub fn id_of(prefix: &str, task: &Task) -> String {
    let mut hasher = DefaultHasher::new();
    stored::encode(task).hash(&mut hasher);
    format!("{prefix}-{:x}", hasher.finish())
}

impl Shelf {
    pub fn new(notices: Notices) -> Self {
        Self {
            problem: RwSignal::new(None),
            changed: Trigger::new(),
            unsaved: StoredValue::default(),
            latest: StoredValue::new(Stamp { writer: new_id(), time: 0 }),
            claim: StoredValue::new_local(Rc::default()),
            notices,
        }
    }

    /// Later than any before it, even if the clock is put back.
    pub fn stamp(self) -> Stamp {
        let mut latest = self.latest.write_value();
        latest.time = (js_sys::Date::now() as u64).max(latest.time + 1);
        latest.clone()
    }

    /// The newest first.
    pub async fn list(self) -> Result<Vec<Label>, StoreError> {
        let mut labels = stores::read(async |stores| stores.labels().await).await?;
        labels.sort_by_key(|label| std::cmp::Reverse(label.stamp.time));
        Ok(labels)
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
    pub async fn claim(self, id: &str) {
        let claim = self.claim.get_value();
        take(&mut *claim.lock().await, id).await;
    }

    /// Where another tab has the draft open or has changed it, this one's goes under `spare`. Gives the
    /// id that it is kept under.
    pub async fn keep_draft(
        self,
        label: &Label,
        bundle: &Bundle,
        lineage: &Lineage,
        spare: &Label,
    ) -> Option<String> {
        if address::is_embedded() {
            return None;
        }
        self.unsaved.write_value().insert(label.id.clone(), (label.clone(), bundle.clone()));
        let is_latest =
            || self.unsaved.read_value().get(&label.id).is_some_and(|(own, _)| own.stamp == label.stamp);
        let claim = self.claim.get_value();
        let mut claim = claim.lock().await;
        // Of the keys typed while it waited, only the last needs writing.
        if !is_latest() {
            return None;
        }
        let is_ours = take(&mut claim, &label.id).await;
        let written = stores::write(async |stores| {
            let is_kept = |stored: &Label| {
                stored.stamp.writer == label.stamp.writer && stored.stamp.time >= label.stamp.time
            };
            let own = match stores.label(&label.id).await? {
                Some(stored) if is_kept(&stored) => return Ok(label.id.clone()),
                Some(stored) if !is_ours || !lineage.includes(&stored.stamp) => spare,
                _ => label,
            };
            if !stores.label(&own.id).await?.is_some_and(|stored| is_kept(&stored)) {
                stores.put(own, bundle)?;
            }
            Ok(own.id.clone())
        });
        let id = written.await.map_err(|error| self.report(error)).ok()?;
        if is_latest() {
            self.unsaved.write_value().remove(&label.id);
        }
        if self.problem.read_untracked().is_some() && self.unsaved.read_value().is_empty() {
            self.problem.set(None);
            self.notices.withdraw(|remedy| *remedy == Remedy::Download);
        }
        self.changed.notify();
        Some(id)
    }

    /// Whether closing the tab now would lose something.
    pub fn is_behind(self) -> bool {
        let is_late = |(label, _): &(Label, Bundle)| js_sys::Date::now() as u64 > label.stamp.time + LATE_MS;
        self.unsaved.read_value().values().any(|own| self.problem.read_untracked().is_some() || is_late(own))
    }

    /// Hands over what could not be written, for the user to keep.
    pub fn take_unsaved(self) -> Vec<(Label, Bundle)> {
        std::mem::take(&mut *self.unsaved.write_value()).into_values().collect()
    }

    pub fn keep_run(self, label: Label, bundle: Bundle) {
        let label = Label { title: bundle.task.title(), stamp: self.stamp(), ..label };
        let keep = async move |stores: &stores::Stores<'_>| {
            stores.put(&label, &bundle)?;
            let mut runs = stores.labels().await?;
            runs.retain(|other| other.kind == Kind::Run);
            runs.sort_by_key(|run| std::cmp::Reverse(run.stamp.time));
            runs.iter().skip(MOST_RUNS).try_for_each(|old| stores.delete(&old.id))
        };
        if !address::is_embedded() {
            leptos::task::spawn_local(async move {
                // That this was kept says nothing of the draft, so it clears no problem.
                _ = stores::write(keep).await.map_err(|error| self.report(error));
            });
        }
    }

    /// Once for as long as the same thing is wrong, and not at every key.
    pub fn report(self, error: StoreError) {
        if self.problem.get_untracked().as_ref() != Some(&error) {
            let cure =
                if error == StoreError::Full { " Deleting old work under Saved makes room." } else { "" };
            let text = format!(
                "Your work could not be saved: {error}. Download it before you close this tab.{cure}"
            );
            self.notices.offer(text, true, Remedy::Download);
            self.problem.set(Some(error));
        }
    }
}

async fn take(claim: &mut Option<Claim>, id: &str) -> bool {
    if claim.as_ref().is_none_or(|own| own.id != id) {
        *claim = Claim::on(id).await;
    }
    claim.is_some()
}
