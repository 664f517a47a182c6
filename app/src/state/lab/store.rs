//! Batches in IndexedDB. Each key begins with its batch's id, so that a batch is read or deleted by a range.

use std::collections::BTreeMap;
use std::sync::Arc;

use blockwise_lab::batch::Key;
use blockwise_lab::dataset::Problem;
use blockwise_lab::trial::{Call, Score, Trial};
use blockwise_sharing::stored::{self, StoredError};
use idb::TransactionMode::{ReadOnly, ReadWrite};
use idb::{KeyRange, ObjectStore};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use super::Stored;
use crate::state::database::{Database, StoreError, decode};

const DATABASE: Database = Database("blockwise-lab", &["records"]);
/// Records to a transaction, so that the page can draw in between.
pub const PORTION: usize = 100;

fn name(id: &str, kind: &str, Key { task, arm, sample }: Key) -> String {
    format!("{id}/{kind}/{task}/{arm}/{sample}/")
}

fn under(prefix: &str) -> Result<KeyRange, StoreError> {
    Ok(KeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into(), None, None)?)
}

fn put(store: &ObjectStore, name: &str, value: &impl Serialize) -> Result<(), StoreError> {
    store.put(&stored::encode(value).into(), Some(&name.into()))?;
    Ok(())
}

async fn get<T: DeserializeOwned>(store: &ObjectStore, name: &str) -> Result<Option<T>, StoreError> {
    store.get(JsValue::from(name))?.await?.as_ref().map(decode).transpose()
}

async fn all<T: DeserializeOwned>(store: &ObjectStore, prefix: &str) -> Result<Vec<T>, StoreError> {
    store.get_all(Some(under(prefix)?.into()), None)?.await?.iter().map(decode).collect()
}

pub async fn batches() -> Result<Vec<Arc<Stored>>, StoreError> {
    let oldest_first: Vec<Stored> =
        DATABASE.transact(ReadOnly, async |stores| all(&stores[0], "batch/").await).await?;
    Ok(oldest_first.into_iter().rev().map(Arc::new).collect())
}

pub async fn describe(stored: &Stored) -> Result<(), StoreError> {
    DATABASE
        .transact(ReadWrite, async |stores| put(&stores[0], &format!("batch/{}", stored.id), stored))
        .await
}

/// It is listed only once all its tasks are there.
pub async fn create(stored: &Stored, problems: &[Problem]) -> Result<(), StoreError> {
    let write = async {
        for (portion, problems) in problems.chunks(PORTION).enumerate() {
            let mut own = (portion * PORTION..).zip(problems);
            let write = async |stores: &[ObjectStore]| {
                own.try_for_each(|(task, problem)| {
                    put(&stores[0], &format!("{}/task/{task}", stored.id), &problem.to_row())
                })
            };
            DATABASE.transact(ReadWrite, write).await?;
        }
        describe(stored).await
    };
    let written = write.await;
    if written.is_err() {
        _ = delete(&stored.id).await;
    }
    written
}

pub async fn delete(id: &str) -> Result<(), StoreError> {
    let delete = async |stores: &[ObjectStore]| {
        stores[0].delete(under(&format!("{id}/"))?)?;
        stores[0].delete(JsValue::from(format!("batch/{id}")))?;
        Ok(())
    };
    DATABASE.transact(ReadWrite, delete).await
}

pub async fn scores(id: &str) -> Result<BTreeMap<Key, Score>, StoreError> {
    let all: Vec<Score> =
        DATABASE.transact(ReadOnly, async |stores| all(&stores[0], &format!("{id}/score/")).await).await?;
    Ok(all.into_iter().map(|score| (score.key, score)).collect())
}

pub async fn trials(id: &str, keys: &[Key]) -> Result<Vec<Trial>, StoreError> {
    let read = async |stores: &[ObjectStore]| {
        let mut trials = Vec::new();
        for &key in keys {
            trials.extend(get::<Trial>(&stores[0], &name(id, "run", key)).await?);
        }
        Ok(trials)
    };
    DATABASE.transact(ReadOnly, read).await
}

/// A run's task, and the calls that it has finished so far.
pub async fn assignment(id: &str, key: Key) -> Result<(Problem, Vec<Call>), StoreError> {
    let read = async |stores: &[ObjectStore]| {
        let row = get(&stores[0], &format!("{id}/task/{}", key.task)).await?.ok_or(StoreError::Gone)?;
        let problem = Problem::from_row(&row).map_err(|_| StoreError::Unreadable(StoredError::Damaged))?;
        let failed: Option<Trial> = get(&stores[0], &name(id, "run", key)).await?;
        let mut calls = failed.map(|trial| trial.conversation).unwrap_or_default();
        for (number, call) in all::<(usize, Call)>(&stores[0], &name(id, "call", key)).await? {
            calls.truncate(number);
            calls.push(call);
        }
        Ok((problem, calls))
    };
    DATABASE.transact(ReadOnly, read).await
}

pub async fn keep_call(id: &str, key: Key, number: usize, call: &Call) -> Result<(), StoreError> {
    let name = format!("{}{number:08}", name(id, "call", key));
    DATABASE.transact(ReadWrite, async |stores| put(&stores[0], &name, &(number, call))).await
}

/// Each whole or not at all: its score, its record, and the end of its loose calls. An import brings its task too.
pub async fn finish(id: &str, trials: &[Trial], with_tasks: bool) -> Result<(), StoreError> {
    let write = |store: &ObjectStore, trial: &Trial| {
        let key = trial.score.key;
        if with_tasks {
            put(store, &format!("{id}/task/{}", key.task), &trial.problem)?;
        }
        put(store, &name(id, "run", key), trial)?;
        put(store, &name(id, "score", key), &trial.score)?;
        store.delete(under(&name(id, "call", key))?)?;
        Ok(())
    };
    DATABASE
        .transact(ReadWrite, async |stores| trials.iter().try_for_each(|trial| write(&stores[0], trial)))
        .await
}
