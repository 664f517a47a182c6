//! Files of many tasks: our own format, and those of the published benchmarks.

mod evalplus;
mod examples;
mod rows;

use std::io::Read;

use blockwise_project::limits::MAX_DATASET_BYTES;
use blockwise_project::paste;
use blockwise_project::project::Project;
use blockwise_project::task::{Task, TaskKind};
use blockwise_repair::reply::imports;
use blockwise_running::parser::Parser;
use blockwise_running::runner::{EngineError, Report, Runner};
use blockwise_running::suite::TestResult;
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::envelope::Format;
use blockwise_sharing::examples::{EXAMPLES, Example};
use blockwise_sharing::version_1;
pub(crate) use evalplus::holds_a_solution;
use serde_json::Value;

/// A problem's row, as the page stores it for a batch.
pub const STORED_ROW: Format = Format { version: 2, upgrade_version_1: upgrade_row };

/// Version 1 kept the files in the order given, and two rows must be equal to be of one task.
pub(crate) fn upgrade_row(row: &mut Value) {
    version_1::upgrade_task(row);
    if let Ok(problem) = Problem::from_row(row) {
        *row = problem.to_row();
    }
}

/// So that no data set is too large to parse within the time limit.
const SEEDS_A_REQUEST: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// As the file gives it: a string or a number.
    pub id: Value,
    pub task: Task,
    /// A benchmark's whole suite, which grades the last program in place of the task's tests. It is
    /// not in the task, so no method can see it.
    pub suite: Option<String>,
    /// A benchmark's own solution.
    pub reference: Option<String>,
    /// Empty if the file names none.
    pub bug_type: String,
    /// A model's accounts of the bug, for NExT's proxy evaluation.
    pub rationales: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    pub problems: Vec<Problem>,
    /// Each names its row.
    pub bad_rows: Vec<String>,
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
    #[error("it has no tasks in it")]
    Empty,
    #[error("its programs could not be parsed. {0}")]
    Parser(#[from] EngineError),
}

impl Dataset {
    /// The page's examples, with each one's level as its bug type.
    pub fn of_examples() -> Self {
        let problem = |example: &Example| Problem {
            bug_type: example.level.title().to_owned(),
            ..Problem::new(example.id.into(), example.bundle().task)
        };
        Self { problems: EXAMPLES.iter().map(problem).collect(), bad_rows: Vec::new() }
    }

    /// JSON Lines, a JSON array or one JSON object, gzipped or not.
    pub async fn read(parser: &impl Parser, bytes: &[u8]) -> Result<Self, DatasetError> {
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
        for (number, (place, row)) in (1..).zip(split(&paste::plain_text_of(bytes)?)?) {
            match row.and_then(|row| Ok((rows::problem(&row, number)?, rows::is_ldb_seed(&row)))) {
                Ok((problem, is_seed)) => {
                    seeds.extend(is_seed.then_some(dataset.problems.len()));
                    dataset.problems.push(problem);
                }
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

    pub fn lacks_tests(&self) -> bool {
        self.problems.iter().any(Problem::lacks_tests)
    }

    /// Gives each C++ task the Python tests of the task in `python` whose id has the same number.
    pub async fn borrow_tests(&mut self, parser: &impl Parser, python: &Self) -> Result<(), EngineError> {
        let number = |problem: &Problem| problem.name().rsplit('/').next().map(str::to_owned);
        for problem in self.problems.iter_mut().filter(|problem| problem.lacks_tests()) {
            if let Some(twin) = python.problems.iter().find(|twin| number(twin) == number(problem)) {
                problem.task.project.set_tests(twin.task.tests());
                problem.suite.clone_from(&twin.suite);
                // Some suites call a helper that only the Python task defines.
                let suite = twin.suite.as_deref().unwrap_or_default();
                problem.task.project.set_code(&imports::helpers_in(parser, twin.task.code(), suite).await?);
            }
        }
        Ok(())
    }
}

type Row = (String, Result<Value, String>);

/// Each row with the name of its place. A row may take several lines, as when it was laid out by hand.
fn split(text: &str) -> Result<Vec<Row>, DatasetError> {
    if text.trim_start().starts_with('[') {
        let items: Vec<Value> =
            serde_json::from_str(text).map_err(|error| DatasetError::Json(error.to_string()))?;
        return Ok((1..).zip(items).map(|(number, item)| (format!("item {number}"), Ok(item))).collect());
    }
    let (mut rows, mut rest, mut line) = (Vec::new(), text, 1);
    loop {
        // Files that were joined keep their byte-order marks.
        let row = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == ',');
        line += rest[..rest.len() - row.len()].matches('\n').count();
        let mut values = serde_json::Deserializer::from_str(row).into_iter::<Value>();
        let (value, length) = match values.next() {
            None => return Ok(rows),
            Some(Ok(value)) => (Ok(value), values.byte_offset()),
            Some(Err(error)) => {
                let cause = error.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                (Err(format!("it is not valid JSON ({cause})")), row.find("\n{").unwrap_or(row.len()))
            }
        };
        rows.push((format!("line {line}"), value));
        line += row[..length].matches('\n').count();
        rest = &row[length..];
    }
}

impl Problem {
    pub fn new(id: Value, task: Task) -> Self {
        Self { id, task, suite: None, reference: None, bug_type: String::new(), rationales: Vec::new() }
    }

    pub fn from_row(row: &Value) -> Result<Self, String> {
        rows::problem(row, 1)
    }

    /// In our own format, without its reference solution.
    pub fn to_row(&self) -> Value {
        let mut row = Bundle::from(self.task.clone()).fields();
        (row["task_id"], row["code"]) = (self.id.clone(), self.task.code().into());
        let more = [
            ("suite", self.suite.clone().into()),
            ("bug_type", self.bug_type.clone().into()),
            ("rationales", self.rationales.clone().into()),
        ];
        for (name, value) in more {
            if ![Value::Null, "".into(), Value::Array(Vec::new())].contains(&value) {
                row[name] = value;
            }
        }
        row
    }

    pub fn name(&self) -> String {
        self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned)
    }

    /// A benchmark's C++ task, whose own tests are in C++ too.
    pub fn lacks_tests(&self) -> bool {
        self.suite.as_deref() == Some("")
    }

    /// The program that the file gives: the task's own or, for one that is still to be written, its solution.
    pub fn given_program(&self) -> Project {
        let reference = self.reference.as_ref().filter(|_| self.task.first_job() != TaskKind::Repair);
        reference.map_or_else(|| self.task.clone(), |code| self.task.with_code(code)).project
    }

    /// A benchmark's program with no visible test shows no fault, and is left as it is.
    pub fn is_repairable(&self) -> bool {
        self.suite.is_none()
            || self.task.first_job() != TaskKind::Repair
            || !self.task.tests().trim().is_empty()
    }

    /// None if the program passes every test, hidden ones included.
    pub async fn failure_of(
        &self,
        runner: &impl Runner,
        program: &Project,
    ) -> Result<Option<TestResult>, EngineError> {
        Ok(Report::verdict(runner, &self.graded_task(program), true).await?.failure().cloned())
    }

    /// The program with all the tests that grade it.
    pub fn graded_task(&self, program: &Project) -> Task {
        let mut task = self.task.with_project(program.clone());
        self.suite.iter().for_each(|suite| task.project.set_tests(suite));
        task
    }
}
