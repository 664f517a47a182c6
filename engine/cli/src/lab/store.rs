//! Where `lab run` keeps a batch: its runs in `--out`, and the calls of unfinished runs in a file beside it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use blockwise_lab::batch::{Batch, RunPosition};
use blockwise_lab::batch_run::{BatchRun, ModelCall};
use blockwise_lab::dataset::Problem;
use blockwise_lab::scheduler::{Halt, Store};
use blockwise_sharing::redaction::redact;

use super::files::{self, Index, RunName};

/// A line of the file of calls.
type KeptCall = (RunName, usize, ModelCall);

pub struct FileStore<'a> {
    batch: &'a Batch,
    problems: &'a [Problem],
    runs_file: File,
    calls_file: File,
    calls_path: PathBuf,
    /// Those of the unfinished runs that have not been begun again.
    earlier_calls: RefCell<BTreeMap<RunName, Vec<ModelCall>>>,
    api_keys: Vec<&'a str>,
}

pub fn name_in(batch: &Batch, position: RunPosition) -> RunName {
    (batch.tasks[position.task].clone(), batch.arms[position.arm].name.clone(), position.sample)
}

impl<'a> FileStore<'a> {
    /// `earlier` is what `path` holds already.
    pub fn open(
        path: &Path,
        batch: &'a Batch,
        problems: &'a [Problem],
        earlier: &Index,
        api_keys: Vec<&'a str>,
    ) -> Result<Self> {
        let calls_path = PathBuf::from(format!("{}.calls", path.display()));
        let (runs_file, calls_file) = (files::open_to_add(path)?, files::open_to_add(&calls_path)?);
        let earlier_calls = RefCell::new(unfinished_calls(&calls_path, earlier)?);
        Ok(Self { batch, problems, runs_file, calls_file, calls_path, earlier_calls, api_keys })
    }

    /// For when every run is finished. The file stays if it has calls of runs that this batch lacks.
    pub fn remove_spent_calls(self) -> std::io::Result<()> {
        if self.earlier_calls.into_inner().is_empty() {
            std::fs::remove_file(self.calls_path)
        } else {
            Ok(())
        }
    }

    fn add_line(&self, mut file: &File, line: String) -> Result<(), Halt> {
        let line = self.api_keys.iter().fold(line, |line, key| line.replace(key, &redact(key, key)));
        file.write_all(line.as_bytes()).map_err(|error| Halt::Store(error.to_string()))
    }
}

impl Store for FileStore<'_> {
    async fn load(&self, position: RunPosition) -> Result<(Problem, Vec<ModelCall>), Halt> {
        let calls = self.earlier_calls.borrow_mut().remove(&name_in(self.batch, position));
        Ok((self.problems[position.task].clone(), calls.unwrap_or_default()))
    }

    fn redact(&self, text: &str) -> String {
        self.api_keys.iter().fold(text.to_owned(), |text, key| redact(&text, key))
    }

    async fn keep_call(&self, position: RunPosition, number: usize, call: &ModelCall) -> Result<(), Halt> {
        let kept = serde_json::json!((name_in(self.batch, position), number, call));
        self.add_line(&self.calls_file, format!("{kept}\n"))
    }

    async fn keep_run(&self, run: &BatchRun) -> Result<(), Halt> {
        self.add_line(&self.runs_file, run.to_line())
    }
}

fn unfinished_calls(path: &Path, earlier: &Index) -> Result<BTreeMap<RunName, Vec<ModelCall>>> {
    let mut calls = BTreeMap::<RunName, Vec<ModelCall>>::new();
    for run in earlier.failed_runs() {
        let run = run?;
        calls.insert(files::name_of(&run.score), run.conversation);
    }
    let lines = BufReader::new(File::open(path)?).split(b'\n').map_while(Result::ok);
    for (name, number, call) in lines.filter_map(|line| serde_json::from_slice::<KeptCall>(&line).ok()) {
        if !earlier.is_finished(&name) {
            call.put_in(calls.entry(name).or_default(), number);
        }
    }
    Ok(calls)
}
