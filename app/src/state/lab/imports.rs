//! Files dropped on the Lab: a data set for the next batch, or exported runs, which become a batch.

use std::sync::Arc;

use blockwise_lab::batch_run::BatchRun;
use blockwise_lab::dataset::mapping::Mapping;
use blockwise_lab::dataset::{Dataset, DatasetError};
use blockwise_lab::merge::Merger;
use blockwise_lab::setup::ChosenDataset;
use blockwise_project::limits::MAX_DATASET_BYTES;
use gloo::file::futures::read_as_bytes;
use gloo::file::{Blob, File};
use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::form::Tab;
use super::{Lab, StoredBatch, store};
use crate::state::database::StoreError;
use crate::state::fresh;
use crate::state::picked::Picked;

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

#[wasm_bindgen(raw_module = "../parquet.ts")]
extern "C" {
    #[wasm_bindgen(js_name = parquetAsJsonLines, catch)]
    async fn parquet_as_json_lines(file: Uint8Array, most_bytes: usize) -> Result<JsValue, JsValue>;
}

async fn rows_in(file: &File) -> Result<Result<Vec<u8>, DatasetError>, StoreError> {
    if file.size() > MAX_DATASET_BYTES as u64 {
        return Ok(Err(DatasetError::TooLarge));
    }
    let bytes = read(file).await?;
    if !Dataset::is_parquet(&bytes) {
        return Ok(Ok(bytes));
    }
    let cause =
        |error: JsValue| error.as_string().unwrap_or_else(|| js_sys::Error::from(error).message().into());
    let lines = parquet_as_json_lines(Uint8Array::from(&bytes[..]), MAX_DATASET_BYTES).await;
    Ok(lines
        .map(|lines| Uint8Array::from(lines).to_vec())
        .map_err(|error| DatasetError::Parquet(cause(error))))
}

impl Lab {
    /// Python files, notebooks, folders and zips are a class's, or else a solution.
    pub fn open_picked(self, mut picked: Vec<Picked>) {
        let has_ending = |each: &Picked, ending: &str| each.path.to_lowercase().ends_with(ending);
        let is_handed_in =
            |each: &Picked| [".py", ".ipynb", ".zip"].iter().any(|ending| has_ending(each, ending));
        match self.form.tab.get_untracked() {
            Tab::Exercise if picked.len() == 1 && has_ending(&picked[0], ".py") => {
                self.classroom.open_solution(picked.remove(0));
            }
            tab if tab == Tab::Class || picked.iter().any(is_handed_in) => {
                self.form.tab.set(Tab::Class);
                self.classroom.open_class(picked);
            }
            _ => self.open_files(picked.into_iter().map(|picked| picked.file).collect()),
        }
    }

    /// `theirs` is empty for none.
    pub fn map_field(self, ours: &str, theirs: String) {
        self.form.mapping.write().insert(ours.to_owned(), theirs);
        self.form.mapping.write().retain(|_, theirs| !theirs.is_empty());
        let name = self.form.dataset.get_untracked().map(|set| set.0.clone()).unwrap_or_default();
        self.attend("Reading the file", async move {
            let (bytes, mapping) = (self.form.file.get_value(), self.form.mapping.get_untracked());
            self.adopt_dataset(name, Dataset::read(&self.python, &bytes, &mapping).await);
            Ok(())
        });
    }

    fn open_files(self, files: Vec<File>) {
        if untrack(|| self.is_busy()) {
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
            let dataset = match rows_in(file).await? {
                Ok(bytes) => Dataset::read(&self.python, &bytes, &Mapping::new()).await.inspect(|dataset| {
                    self.form.file.set_value(if dataset.fields.is_empty() { Vec::new() } else { bytes });
                    self.form.mapping.set(Mapping::new());
                }),
                Err(error) => Err(error),
            };
            sets.push((file.name(), dataset));
        }
        // Samples and their tasks may come one after the other.
        if let ([(_, Ok(new))], Some(open)) = (&sets[..], self.form.dataset.get_untracked())
            && new.loose_samples.is_empty() != open.1.loose_samples.is_empty()
            && !open.1.problems.iter().any(|problem| problem.is_sample)
        {
            sets.push((open.0.clone(), Ok(open.1.clone())));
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
        let (id, mut merger) = (fresh::id(), Merger::default());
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
        self.form.tab.set(Tab::Batch);
        let stored = StoredBatch { id, batch };
        store::describe(&stored).await?;
        self.load(Arc::new(stored)).await
    }
}
