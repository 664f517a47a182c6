//! Files of many tasks: our own format, and those of the published benchmarks.

mod evalplus;
mod examples;
mod grading;
mod livecodebench;
pub mod mapping;
mod problem;
mod rows;
mod samples;
mod splitting;

use std::collections::BTreeSet;
use std::io::Read;

use blockwise_project::limits::MAX_DATASET_BYTES;
use blockwise_project::paste;
use blockwise_repair::reply::imports;
use blockwise_running::parser::Parser;
use blockwise_running::runner::EngineError;
use blockwise_sharing::examples::{EXAMPLES, Example};
pub(crate) use evalplus::holds_a_solution;
pub use grading::Verdict;
use mapping::Mapping;
use problem::name_of;
pub(crate) use problem::upgrade_row;
pub use problem::{Problem, STORED_ROW};
use samples::Sample;
use serde_json::Value;

/// So that no data set is too large to parse within the time limit.
const SEEDS_A_REQUEST: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    pub problems: Vec<Problem>,
    /// Each names its row.
    pub bad_rows: Vec<String>,
    /// Those whose tasks are in another file.
    pub loose_samples: Vec<Sample>,
    /// Those of the rows that are in no benchmark's format: all, and those that meant nothing.
    pub fields: BTreeSet<String>,
    pub unread_fields: BTreeSet<String>,
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DatasetError {
    #[error("it is over the size limit of {} MB", MAX_DATASET_BYTES / 1_000_000)]
    TooLarge,
    #[error("its gzip compression is damaged or cut off")]
    Gzip,
    #[error(transparent)]
    Text(#[from] paste::FileError),
    #[error("it is not valid JSON: {0}")]
    Json(String),
    #[error("it is a table, and not JSON. Save it as JSON Lines or Parquet")]
    Table,
    #[error("it has samples alone. Give it together with the file of their tasks")]
    OnlySamples,
    #[error("{0}")]
    Parquet(String),
    #[error("it has no tasks in it")]
    Empty,
    #[error("its programs could not be parsed. {0}")]
    Parser(#[from] EngineError),
}

impl Dataset {
    pub fn of_examples() -> Self {
        let problem = |example: &Example| Problem::new(example.id.into(), example.bundle().task);
        Self { problems: EXAMPLES.iter().map(problem).collect(), ..Self::default() }
    }

    /// Such a file is read once it has been made JSON Lines.
    pub fn is_parquet(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PAR1")
    }

    /// JSON Lines, a JSON array or one JSON object, gzipped or not.
    pub async fn read(parser: &impl Parser, bytes: &[u8], mapping: &Mapping) -> Result<Self, DatasetError> {
        let mut unpacked = Vec::new();
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let mut reader = flate2::read::MultiGzDecoder::new(bytes).take(MAX_DATASET_BYTES as u64 + 1);
            reader.read_to_end(&mut unpacked).map_err(|_| DatasetError::Gzip)?;
        }
        let bytes = if unpacked.is_empty() { bytes } else { &unpacked };
        if bytes.len() > MAX_DATASET_BYTES {
            return Err(DatasetError::TooLarge);
        }
        let (mut dataset, mut seeds) = (Self::default(), Vec::new());
        let text = evalplus::with_inputs_quoted(paste::plain_text_of(bytes)?);
        for (number, (place, row)) in (1..).zip(splitting::split(&text)?) {
            let (is_seed, first) = (row.as_ref().is_ok_and(rows::is_ldb_seed), dataset.problems.len());
            match row.and_then(|row| dataset.add(row, number, mapping)) {
                Ok(()) => seeds.extend((first..dataset.problems.len()).filter(|_| is_seed)),
                Err(reason) => dataset.bad_rows.push(format!("{place}: {reason}")),
            }
        }
        for portion in seeds.chunks(SEEDS_A_REQUEST) {
            let programs = Vec::from_iter(portion.iter().map(|&at| dataset.problems[at].task.code()));
            for (&at, code) in portion.iter().zip(imports::with_assumed(parser, &programs).await?) {
                dataset.problems[at].task.project.set_code(&code);
            }
        }
        if dataset == Self::default() { Err(DatasetError::Empty) } else { Ok(dataset) }
    }

    fn add(&mut self, row: Value, number: usize, mapping: &Mapping) -> Result<(), String> {
        if !mapping.is_empty() || !(rows::is_of_a_benchmark(&row) || samples::is_loose(&row)) {
            self.fields.extend(row.as_object().into_iter().flat_map(|fields| fields.keys().cloned()));
            let is_unread = |name: &&String| mapping.values().all(|theirs| theirs != *name);
            self.unread_fields.extend(mapping::strangers(&row).filter(is_unread).cloned());
        }
        let row = mapping::applied(mapping, row);
        let samples = Sample::all_in(&row, &name_of(&rows::id(&row, number)))?;
        if samples::is_loose(&row) {
            // They may as well be tasks whose tests have a name that we do not know.
            self.fields.extend(row.as_object().into_iter().flat_map(|fields| fields.keys().cloned()));
            self.loose_samples.extend(samples);
            return Ok(());
        }
        let problem = rows::problem(&row, number)?;
        self.problems.extend(samples.iter().map(|sample| sample.of(&problem)));
        self.problems.extend(samples.is_empty().then_some(problem));
        Ok(())
    }

    /// What the user should know of it, besides its bad rows.
    pub fn all_remarks(&self) -> Vec<String> {
        let unread = Some(&self.unread_fields).filter(|fields| !fields.is_empty());
        let unread =
            unread.map(|fields| format!("These fields were not understood: {}.", mapping::listed(fields)));
        self.remarks.iter().cloned().chain(unread).collect()
    }

    /// The first so many tasks, each with all its samples.
    pub fn first_tasks<'a>(problems: impl IntoIterator<Item = &'a Problem>, most: usize) -> Vec<Problem> {
        let (mut sampled, mut taken) = (BTreeSet::new(), 0);
        let is_taken = |problem: &&Problem| {
            let is_new = !(problem.is_sample && sampled.contains(&problem.name()));
            let fits = is_new && taken < most;
            taken += usize::from(fits);
            sampled.extend((fits && problem.is_sample).then(|| problem.name()));
            fits || !is_new
        };
        problems.into_iter().filter(is_taken).cloned().collect()
    }

    pub fn lacks_tests(&self) -> bool {
        self.problems.iter().any(Problem::lacks_tests)
    }

    /// Gives each C++ task the Python tests of the task in `python` whose id has the same number.
    pub async fn borrow_tests(&mut self, parser: &impl Parser, python: &Self) -> Result<(), EngineError> {
        let number = |problem: &Problem| problem.name().rsplit('/').next().map(str::to_owned);
        for problem in self.problems.iter_mut().filter(|problem| problem.lacks_tests()) {
            if let Some(twin) = python.problems.iter().find(|twin| number(twin) == number(problem)) {
                problem.task.project.set_tests(twin.task.tests());
                (problem.suite, problem.suite_data) = (twin.suite.clone(), twin.suite_data.clone());
                // Some suites call a helper that only the Python task defines.
                let suite = twin.suite.as_deref().unwrap_or_default();
                problem.task.project.set_code(&imports::helpers_in(parser, twin.task.code(), suite).await?);
            }
        }
        Ok(())
    }
}
