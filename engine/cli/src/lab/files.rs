//! Files of runs. They are only ever added to, and are read a line at a time.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use blockwise_lab::batch::Arm;
use blockwise_lab::batch_run::{BatchRun, LineError, Score};

use crate::{output, terminal};

/// A task, an arm and a sample.
pub type RunName = (String, String, u32);

/// Where each run stands in some files. Of two lines for one run the later counts, unless the endpoint failed it.
#[derive(Default)]
pub struct Index {
    files: Vec<PathBuf>,
    runs: BTreeMap<RunName, (Score, usize, u64)>,
}

pub fn name_of(score: &Score) -> RunName {
    (score.task_id.clone(), score.arm.clone(), score.position.sample)
}

impl Index {
    /// `check` may refuse a run.
    pub fn of(files: &[PathBuf], mut check: impl FnMut(&BatchRun) -> Result<()>) -> Result<Self> {
        let (mut index, mut arms) =
            (Self { files: files.to_vec(), ..Self::default() }, BTreeMap::<String, Arm>::new());
        let (mut tasks, mut limits) = (BTreeMap::<String, u64>::new(), None);
        for (place, path) in files.iter().enumerate() {
            let mut offset = 0;
            for (number, line) in (1..).zip(open(path)?.split(b'\n')) {
                let (line, start) =
                    (line.with_context(|| format!("cannot read {}", path.display()))?, offset);
                offset += line.len() as u64 + 1;
                let at = || format!("{}, line {number}", path.display());
                let run = match BatchRun::from_line(&String::from_utf8_lossy(&line)) {
                    _ if line.trim_ascii().is_empty() => continue,
                    Ok(run) => run,
                    // As when a job was killed while it wrote.
                    Err(LineError::CutOff) => {
                        eprintln!("skipped: {}: it is cut off", terminal::plain(&at()));
                        continue;
                    }
                    Err(error) => bail!("{}: {error}", at()),
                };
                check(&run).with_context(at)?;
                let arm = arms.entry(run.score.arm.clone()).or_insert_with(|| run.setup.clone());
                run.check_arm(arm).with_context(at)?;
                let fingerprint = tasks.entry(run.score.task_id.clone()).or_insert(run.fingerprint());
                run.check_task(*fingerprint).with_context(at)?;
                run.check_limits(*limits.get_or_insert(run.limits)).with_context(at)?;
                let is_outdone = !run.score.is_finished() && index.is_finished(&name_of(&run.score));
                if !is_outdone {
                    index.runs.insert(name_of(&run.score), (run.score, place, start));
                }
            }
        }
        Ok(index)
    }

    pub fn score(&self, name: &RunName) -> Option<&Score> {
        self.runs.get(name).map(|(score, ..)| score)
    }

    pub fn is_finished(&self, name: &RunName) -> bool {
        self.score(name).is_some_and(Score::is_finished)
    }

    /// In the order of their batch.
    pub fn scores(&self) -> Vec<&Score> {
        self.in_order().into_iter().map(|(score, ..)| score).collect()
    }

    pub fn runs(&self) -> impl Iterator<Item = Result<BatchRun>> {
        self.read(|_| true)
    }

    /// Those that the endpoint failed.
    pub fn failed_runs(&self) -> impl Iterator<Item = Result<BatchRun>> {
        self.read(|score| score.endpoint_failure.is_some())
    }

    fn read(&self, is_wanted: fn(&Score) -> bool) -> impl Iterator<Item = Result<BatchRun>> {
        self.in_order().into_iter().filter(move |(score, ..)| is_wanted(score)).map(|(_, place, start)| {
            let (mut file, mut line) = (open(&self.files[*place])?, Vec::new());
            file.seek(SeekFrom::Start(*start))?;
            file.read_until(b'\n', &mut line)?;
            Ok(BatchRun::from_line(&String::from_utf8_lossy(&line))?)
        })
    }

    fn in_order(&self) -> Vec<&(Score, usize, u64)> {
        let mut runs: Vec<_> = self.runs.values().collect();
        runs.sort_by_key(|(score, ..)| score.position);
        runs
    }

    /// A new file, which may not be one of those being read.
    pub fn create(&self, path: &Path) -> Result<File> {
        output::create_unless_input(path, &self.files)
    }
}

fn open(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).with_context(|| format!("cannot read {}", path.display()))
}

/// For this process alone to add to, from the start of a line.
pub fn open_to_add(path: &Path) -> Result<File> {
    let mut file = OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
        .with_context(|| format!("cannot write {}", path.display()))?;
    // Some network file systems give no locks, which is no reason to refuse.
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    ensure!(!is_taken, "another run is writing {}. Give each shard a file of its own", path.display());
    let mut last = [b'\n'];
    if file.seek(SeekFrom::End(-1)).is_ok() && file.read_exact(&mut last).is_ok() && last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
