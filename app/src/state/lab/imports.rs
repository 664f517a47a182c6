//! Files dropped on the Lab: a data set for the next batch, or exported runs, which become a batch.

use std::sync::Arc;

use blockwise_lab::batch_run::BatchRun;
use blockwise_lab::dataset::{Dataset, DatasetError};
use blockwise_lab::merge::Merger;
use blockwise_lab::setup::ChosenDataset;
use blockwise_project::limits::MAX_DATASET_BYTES;
use gloo::file::futures::read_as_bytes;
use gloo::file::{Blob, File};

use super::{Lab, StoredBatch, store};
use crate::state::database::StoreError;
use crate::state::saved;

/// An export may be larger than the memory, so it is read in pieces.
const PIECE_BYTES: u64 = 2 << 20;
const HEAD_BYTES: u64 = 1 << 16;

async fn store_runs(merger: &mut Merger, id: &str, file: &File) -> Result<(), StoreError> {
    merger.begin_file(file.name());
    for start in (0..file.size()).step_by(PIECE_BYTES as usize) {
        let piece = read(&file.slice(start, file.size().min(start + PIECE_BYTES))).await?;
        store::finish(id, &merger.feed(&piece), true).await?;
    }
    store::finish(id, merger.end_file().as_slice(), true).await
}

async fn read(blob: &Blob) -> Result<Vec<u8>, StoreError> {
    read_as_bytes(blob).await.map_err(|_| StoreError::Gone)
}

impl Lab {
    pub fn open_files(self, files: Vec<File>) {
        if leptos::prelude::untrack(|| self.is_busy()) {
            return self.notices.problem("The Lab is busy. Pause the batch, then open the file.");
        }
        self.notices.clear_told();
        self.attend("Reading the file", async move {
            let (mut exports, mut sets) = (Vec::new(), Vec::new());
            for file in files {
                let head = read(&file.slice(0, file.size().min(HEAD_BYTES))).await?;
                if BatchRun::begins(&String::from_utf8_lossy(&head)) {
                    exports.push(file);
                } else {
                    sets.push(file);
                }
            }
            self.read_datasets(&sets).await?;
            if exports.is_empty() { Ok(()) } else { self.import(&exports).await }
        });
    }

    async fn read_datasets(self, files: &[File]) -> Result<(), StoreError> {
        let mut sets = Vec::new();
        for file in files {
            let dataset = match file.size() > MAX_DATASET_BYTES as u64 {
                true => Err(DatasetError::TooLarge),
                false => Dataset::read(&self.python, &read(file).await?).await,
            };
            sets.push((file.name(), dataset));
        }
        let Some(ChosenDataset { name, dataset, ignores_others }) =
            ChosenDataset::among(&self.python, sets).await
        else {
            return Ok(());
        };
        if ignores_others {
            self.notices.problem(format!("A batch has one data set, so only {name} was opened."));
        }
        self.adopt_dataset(name, dataset);
        Ok(())
    }

    pub(super) fn adopt_dataset(self, name: String, read: Result<Dataset, DatasetError>) {
        match read {
            Ok(dataset) => self.form.use_dataset(name, dataset),
            Err(error) => self.notices.problem(format!("{name} was not opened: {error}.")),
        }
    }

    async fn import(self, files: &[File]) -> Result<(), StoreError> {
        let (id, mut merger) = (saved::new_id(), Merger::default());
        for file in files {
            if let Err(error) = store_runs(&mut merger, &id, file).await {
                _ = store::delete(&id).await;
                return Err(error);
            }
        }
        if let Some(complaint) = merger.complaint() {
            self.notices.problem(complaint);
        }
        let Some(batch) = merger.into_batch() else { return Ok(()) };
        let stored = StoredBatch { id, batch };
        store::describe(&stored).await?;
        self.load(Arc::new(stored)).await
    }
}
