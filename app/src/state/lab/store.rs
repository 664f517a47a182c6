//! Batches in IndexedDB. Each key begins with its batch's id, so that a batch is read or deleted by a range.

use std::collections::BTreeMap;
use std::sync::Arc;

use blockwise_lab::batch::RunPosition;
use blockwise_lab::batch_run::{self, BatchRun, ModelCall, Score};
use blockwise_lab::dataset::{Problem, STORED_ROW};
use blockwise_lab::scheduler::{Halt, Store};
use blockwise_sharing::envelope::{EnvelopeError, Format, PLAIN};
use idb::TransactionMode::{ReadOnly, ReadWrite};
use idb::{KeyRange, ObjectStore};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use super::StoredBatch;
use crate::state::database::{Database, StoreError, decode};
use crate::state::settings::Settings;

const DATABASE: Database = Database("blockwise-lab", &["records"]);
/// Records to a transaction, so that the page can draw in between.
pub const PORTION: usize = 100;

fn name(id: &str, kind: &str, RunPosition { task, arm, sample }: RunPosition) -> String {
    format!("{id}/{kind}/{task}/{arm}/{sample}/")
}

fn under(prefix: &str) -> Result<KeyRange, StoreError> {
    Ok(KeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into(), None, None)?)
}

fn put(store: &ObjectStore, format: Format, name: &str, value: &impl Serialize) -> Result<(), StoreError> {
    store.put(&format.encode(value).into(), Some(&name.into()))?;
    Ok(())
}

async fn get<T: DeserializeOwned>(
    store: &ObjectStore,
    format: Format,
    name: &str,
) -> Result<Option<T>, StoreError> {
    store.get(JsValue::from(name))?.await?.as_ref().map(|text| decode(format, text)).transpose()
}

async fn all<T: DeserializeOwned>(store: &ObjectStore, prefix: &str) -> Result<Vec<T>, StoreError> {
    store.get_all(Some(under(prefix)?.into()), None)?.await?.iter().map(|text| decode(PLAIN, text)).collect()
}

pub async fn batches() -> Result<Vec<Arc<StoredBatch>>, StoreError> {
    let oldest_first: Vec<StoredBatch> =
        DATABASE.transact(ReadOnly, async |stores| all(&stores[0], "batch/").await).await?;
    Ok(oldest_first.into_iter().rev().map(Arc::new).collect())
}

pub async fn describe(stored: &StoredBatch) -> Result<(), StoreError> {
    DATABASE
        .transact(ReadWrite, async |stores| put(&stores[0], PLAIN, &format!("batch/{}", stored.id), stored))
        .await
}

/// It is listed only once all its tasks are there.
pub async fn create(stored: &StoredBatch, problems: &[Problem]) -> Result<(), StoreError> {
    let write = async {
        for (portion, problems) in problems.chunks(PORTION).enumerate() {
            let mut numbered = (portion * PORTION..).zip(problems);
            let write = async |stores: &[ObjectStore]| {
                numbered.try_for_each(|(task, problem)| {
                    put(&stores[0], STORED_ROW, &format!("{}/task/{task}", stored.id), &problem.to_row())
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

pub async fn scores(id: &str) -> Result<BTreeMap<RunPosition, Score>, StoreError> {
    let all: Vec<Score> =
        DATABASE.transact(ReadOnly, async |stores| all(&stores[0], &format!("{id}/score/")).await).await?;
    Ok(all.into_iter().map(|score| (score.position, score)).collect())
}

pub async fn runs(id: &str, positions: &[RunPosition]) -> Result<Vec<BatchRun>, StoreError> {
    let read = async |stores: &[ObjectStore]| {
        let mut runs = Vec::new();
        for &position in positions {
            runs.extend(get::<BatchRun>(&stores[0], batch_run::STORED, &name(id, "run", position)).await?);
        }
        Ok(runs)
    };
    DATABASE.transact(ReadOnly, read).await
}

/// One batch's part of the database.
pub struct BatchStore<'a> {
    pub id: &'a str,
    pub settings: Settings,
}

impl From<StoreError> for Halt {
    fn from(error: StoreError) -> Self {
        Self::Store(error.to_string())
    }
}

impl Store for BatchStore<'_> {
    async fn load(&self, position: RunPosition) -> Result<(Problem, Vec<ModelCall>), Halt> {
        let id = self.id;
        let read = async |stores: &[ObjectStore]| {
            let row = get(&stores[0], STORED_ROW, &format!("{id}/task/{}", position.task))
                .await?
                .ok_or(StoreError::Gone)?;
            let problem =
                Problem::from_row(&row).map_err(|_| StoreError::Unreadable(EnvelopeError::Damaged))?;
            let failed: Option<BatchRun> =
                get(&stores[0], batch_run::STORED, &name(id, "run", position)).await?;
            let mut calls = failed.map(|run| run.conversation).unwrap_or_default();
            for (number, call) in all::<(usize, ModelCall)>(&stores[0], &name(id, "call", position)).await? {
                call.put_in(&mut calls, number);
            }
            Ok((problem, calls))
        };
        Ok(DATABASE.transact(ReadOnly, read).await?)
    }

    fn redact(&self, text: &str) -> String {
        self.settings.redact(text)
    }

    async fn keep_call(&self, position: RunPosition, number: usize, call: &ModelCall) -> Result<(), Halt> {
        let name = format!("{}{number:08}", name(self.id, "call", position));
        Ok(DATABASE
            .transact(ReadWrite, async |stores| put(&stores[0], PLAIN, &name, &(number, call)))
            .await?)
    }

    async fn keep_run(&self, run: &BatchRun) -> Result<(), Halt> {
        Ok(finish(self.id, std::slice::from_ref(run), false).await?)
    }
}

/// Each whole or not at all: its score, its record, and the end of its loose calls. An import brings its task too.
pub async fn finish(id: &str, runs: &[BatchRun], with_tasks: bool) -> Result<(), StoreError> {
    let write = |store: &ObjectStore, run: &BatchRun| {
        let position = run.score.position;
        if with_tasks {
            put(store, STORED_ROW, &format!("{id}/task/{}", position.task), &run.problem)?;
        }
        put(store, batch_run::STORED, &name(id, "run", position), run)?;
        put(store, PLAIN, &name(id, "score", position), &run.score)?;
        store.delete(under(&name(id, "call", position))?)?;
        Ok(())
    };
    DATABASE.transact(ReadWrite, async |stores| runs.iter().try_for_each(|run| write(&stores[0], run))).await
}
