//! Making one batch of the runs in some exports. A file may be larger than the memory, so it is fed in pieces.

use std::collections::{BTreeSet, HashMap};

use blockwise_project::limits::Limits;
use blockwise_project::text::count;

use crate::batch::{Batch, RunPosition};
use crate::batch_run::BatchRun;

/// No batch that the Lab makes has more, and the tables grow with each.
const MOST_SAMPLES: u32 = 1000;
const MOST_ARMS: usize = 32;

#[derive(Default)]
pub struct Merger {
    batch: Batch,
    /// By a task's id: its place in the batch, and its fingerprint.
    tasks: HashMap<String, (usize, u64)>,
    limits: Option<Limits>,
    finished: BTreeSet<RunPosition>,
    bad_lines: Vec<String>,
    file_names: Vec<String>,
    line_number: usize,
    unended_line: Vec<u8>,
}

impl Merger {
    pub fn begin_file(&mut self, name: String) {
        self.file_names.push(name);
        self.line_number = 0;
    }

    /// The runs whose lines end in this piece, each with its position in the merged batch.
    pub fn feed(&mut self, piece: &[u8]) -> Vec<BatchRun> {
        let mut runs = Vec::new();
        for part in piece.split_inclusive(|&byte| byte == b'\n') {
            self.unended_line.extend_from_slice(part);
            if part.ends_with(b"\n") {
                runs.extend(self.end_line());
            }
        }
        runs
    }

    /// The run of a last line that has no line end.
    pub fn end_file(&mut self) -> Option<BatchRun> {
        self.end_line()
    }

    /// About the lines that were left out, if any were.
    pub fn complaint(&self) -> Option<String> {
        let first = self.bad_lines.first()?;
        Some(format!("{} left out. The first is {first}.", count(self.bad_lines.len(), "line")))
    }

    /// None if there was no run.
    pub fn into_batch(self) -> Option<Batch> {
        Some(Batch { name: self.file_names.join(", "), jobs: 1, ..self.batch })
            .filter(|batch| !batch.tasks.is_empty())
    }

    fn end_line(&mut self) -> Option<BatchRun> {
        self.line_number += 1;
        let line = std::mem::take(&mut self.unended_line);
        self.place(&line).unwrap_or_else(|why| {
            let file = self.file_names.last().map_or("", String::as_str);
            self.bad_lines.push(format!("{file}, line {}: {why}", self.line_number));
            None
        })
    }

    /// None if the line adds nothing.
    fn place(&mut self, line: &[u8]) -> Result<Option<BatchRun>, String> {
        if line.trim_ascii().is_empty() {
            return Ok(None);
        }
        let mut run =
            BatchRun::from_line(&String::from_utf8_lossy(line)).map_err(|error| error.to_string())?;
        run.check_limits(*self.limits.get_or_insert(run.limits)).map_err(|clash| clash.to_string())?;
        let (batch, sample) = (&mut self.batch, run.score.position.sample);
        let arm = batch.arms.iter().position(|arm| arm.name == run.score.arm).unwrap_or(batch.arms.len());
        match batch.arms.get(arm) {
            _ if sample >= MOST_SAMPLES || arm >= MOST_ARMS => {
                return Err("there are too many samples or methods".to_owned());
            }
            Some(known) => run.check_arm(known).map_err(|clash| clash.to_string())?,
            None => batch.arms.push(run.setup.clone()),
        }
        let (task, fingerprint) = *self.tasks.entry(run.score.task_id.clone()).or_insert_with(|| {
            batch.tasks.push(run.score.task_id.clone());
            (batch.tasks.len() - 1, run.fingerprint())
        });
        run.check_task(fingerprint).map_err(|clash| clash.to_string())?;
        batch.limits = Limits {
            steps: run.limits.steps.min(Limits::CEILING.steps),
            seconds: run.limits.seconds.min(Limits::CEILING.seconds),
            output_bytes: run.limits.output_bytes.min(Limits::CEILING.output_bytes),
        };
        batch.samples = batch.samples.max(sample + 1);
        run.score.position = RunPosition { task, arm, sample };
        if !run.score.is_finished() {
            return Ok((!self.finished.contains(&run.score.position)).then_some(run));
        }
        self.finished.insert(run.score.position);
        Ok(Some(run))
    }
}
