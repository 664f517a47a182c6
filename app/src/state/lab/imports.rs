//! Files dropped on the Lab: a data set for the next batch, or exported runs, which become a batch.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use blockwise_lab::batch::{Batch, Key};
use blockwise_lab::dataset::{Dataset, DatasetError, Problem};
use blockwise_lab::trial::Trial;
use blockwise_project::limits::{Limits, MAX_DATASET_BYTES};
use blockwise_project::text::count;
use gloo::file::File;
use gloo::file::futures::read_as_bytes;

use super::{Lab, Stored, store};
use crate::state::database::StoreError;
use crate::state::files::legacy;
use crate::state::shelf;

/// An export may be larger than the memory, so it is read in pieces.
const PIECE_BYTES: u64 = 2 << 20;
const HEAD_BYTES: u64 = 1 << 16;
/// No batch that the Lab makes has more, and the tables grow with each.
const MOST_SAMPLES: u32 = 1000;
const MOST_ARMS: usize = 32;

/// The batch that some files' runs make up, as far as they have been read.
#[derive(Default)]
struct Merger {
    batch: Batch,
    places: HashMap<String, (usize, u64)>,
    finished: BTreeSet<Key>,
    bad_lines: Vec<String>,
}

impl Merger {
    /// The run with its key in this batch. None if it adds nothing.
    fn place(&mut self, line: &[u8]) -> Result<Option<Trial>, String> {
        if line.trim_ascii().is_empty() {
            return Ok(None);
        }
        let mut trial =
            Trial::from_line(&String::from_utf8_lossy(line)).map_err(|error| error.to_string())?;
        let (batch, sample) = (&mut self.batch, trial.score.key.sample);
        let arm = batch.arms.iter().position(|arm| arm.name == trial.score.arm).unwrap_or(batch.arms.len());
        match batch.arms.get(arm) {
            _ if sample >= MOST_SAMPLES || arm >= MOST_ARMS => {
                return Err("there are too many samples or methods".to_owned());
            }
            Some(known) => trial.check_arm(known).map_err(|clash| clash.to_string())?,
            None => batch.arms.push(trial.setup.clone()),
        }
        let (task, fingerprint) = *self.places.entry(trial.score.task_id.clone()).or_insert_with(|| {
            batch.tasks.push(trial.score.task_id.clone());
            (batch.tasks.len() - 1, trial.fingerprint())
        });
        trial.check_task(fingerprint).map_err(|clash| clash.to_string())?;
        let (own, most) = (trial.limits, Limits::CEILING);
        batch.limits = Limits {
            steps: own.steps.min(most.steps),
            seconds: own.seconds.min(most.seconds),
            output_bytes: own.output_bytes.min(most.output_bytes),
        };
        batch.samples = batch.samples.max(sample + 1);
        trial.score.key = Key { task, arm, sample };
        if trial.score.endpoint_failure.is_some() {
            return Ok(Some(trial).filter(|own| !self.finished.contains(&own.score.key)));
        }
        self.finished.insert(trial.score.key);
        Ok(Some(trial))
    }

    async fn read(&mut self, id: &str, file: &File) -> Result<(), StoreError> {
        let (mut rest, mut number) = (Vec::new(), 0);
        for start in (0..file.size()).step_by(PIECE_BYTES as usize) {
            let end = file.size().min(start + PIECE_BYTES);
            rest.extend(read_as_bytes(&file.slice(start, end)).await.map_err(|_| StoreError::Gone)?);
            let whole = if end == file.size() {
                rest.len()
            } else {
                rest.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1)
            };
            let mut trials = Vec::new();
            for line in rest[..whole].split_inclusive(|&byte| byte == b'\n') {
                number += 1;
                match self.place(line) {
                    Ok(trial) => trials.extend(trial),
                    Err(why) => self.bad_lines.push(format!("{}, line {number}: {why}", file.name())),
                }
            }
            rest.drain(..whole);
            store::finish(id, &trials, true).await?;
        }
        Ok(())
    }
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
                let head = read_as_bytes(&file.slice(0, file.size().min(HEAD_BYTES)))
                    .await
                    .map_err(|_| StoreError::Gone)?;
                if Trial::begins(&String::from_utf8_lossy(&head)) {
                    exports.push(file);
                } else {
                    sets.push(file);
                }
            }
            self.read_datasets(&sets).await?;
            if exports.is_empty() { Ok(()) } else { self.import(&exports).await }
        });
    }

    /// Two are a data set in C++, and the one in Python that has its tests.
    async fn read_datasets(self, files: &[File]) -> Result<(), StoreError> {
        let mut sets = Vec::new();
        for file in files {
            let read = match file.size() > MAX_DATASET_BYTES as u64 {
                true => Err(DatasetError::TooLarge),
                false => Dataset::read(&read_as_bytes(file).await.map_err(|_| StoreError::Gone)?, legacy),
            };
            sets.push((file.name(), read));
        }
        let lacks_tests = |read: &Result<Dataset, _>| {
            read.as_ref().is_ok_and(|own| own.problems.iter().any(Problem::lacks_tests))
        };
        sets.sort_by_key(|(_, read)| !lacks_tests(read));
        match &mut sets[..] {
            [(_, Ok(cpp)), (_, Ok(python))] if cpp.problems.iter().any(Problem::lacks_tests) => {
                cpp.borrow_tests(python);
            }
            [(name, _), _, ..] => {
                self.notices.problem(format!("A batch has one data set, so only {name} was opened."));
            }
            _ => {}
        }
        sets.into_iter().take(1).for_each(|(name, read)| self.adopt_dataset(name, read));
        Ok(())
    }

    pub(super) fn adopt_dataset(self, name: String, read: Result<Dataset, DatasetError>) {
        match read {
            Ok(dataset) => self.form.use_dataset(name, dataset),
            Err(error) => self.notices.problem(format!("{name} was not opened: {error}.")),
        }
    }

    async fn import(self, files: &[File]) -> Result<(), StoreError> {
        let (id, mut merger) = (shelf::new_id(), Merger::default());
        for file in files {
            if let Err(error) = merger.read(&id, file).await {
                _ = store::delete(&id).await;
                return Err(error);
            }
        }
        if let Some(first) = merger.bad_lines.first() {
            self.notices.problem(format!(
                "{} left out. The first is {first}.",
                count(merger.bad_lines.len(), "line")
            ));
        }
        if merger.batch.tasks.is_empty() {
            return Ok(());
        }
        let name = files.iter().map(File::name).collect::<Vec<_>>().join(", ");
        let stored = Stored { id, batch: Batch { name, jobs: 1, ..merger.batch } };
        store::describe(&stored).await?;
        self.load(Arc::new(stored)).await
    }
}
