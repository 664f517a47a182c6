//! The folder that the server may read, and the runs that it keeps until a file changes.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use blockwise_folder::Grouping;
use blockwise_project::limits::Limits;
use blockwise_project::project::FileKind;
use blockwise_project::task::Task;
use blockwise_repair::methods::attempt::Attempt;
use blockwise_repair::methods::study::Study;

use super::requests::{AboutTest, Which};
use crate::engine::Python;
use crate::link::Site;
use crate::origin::Origins;
use crate::{folder, inspection};

/// Of one version. A recording may take a hundred megabytes.
const MOST_RUNS: usize = 4;
const NOT_OPEN: &str = "no project is open";

pub struct Workspace {
    pub python: Python,
    pub site: Site,
    root: PathBuf,
    kept: Option<Opened>,
}

/// A project as it was last read.
pub struct Opened {
    on_disk: Version,
    pub patched: Option<Version>,
    pub origins: Origins,
    /// About the files that are left out.
    remarks: Vec<String>,
}

pub struct Version {
    attempt: Rc<Attempt>,
    studies: BTreeMap<usize, Rc<Study>>,
}

impl From<Attempt> for Version {
    fn from(attempt: Attempt) -> Self {
        Self { attempt: Rc::new(attempt), studies: BTreeMap::new() }
    }
}

impl Workspace {
    pub fn new(limits: Limits, site: Site) -> Result<Self> {
        Ok(Self {
            python: Python::new(limits),
            site,
            root: std::env::current_dir()?.canonicalize()?,
            kept: None,
        })
    }

    /// Every path outside gets the same refusal, so that none tells whether something is there.
    fn folder_at(&self, path: &str) -> Result<PathBuf> {
        let inside = self.root.join(path).canonicalize().ok().filter(|found| found.starts_with(&self.root));
        ensure!(
            !inside.as_deref().is_some_and(Path::is_file),
            "`path` is the project's folder. Give a file as `file`, `script` or part of `test`"
        );
        let is_plain = Path::new(path).components().all(|part| part != Component::ParentDir);
        inside
            .filter(|found| is_plain && found.is_dir())
            .with_context(|| format!("{path} is not a folder under the one that the server was started in"))
    }

    /// Reads the files, and runs the tests if they have changed. A tool calls it once, so that it sees one state of them.
    pub async fn open(&mut self, which: &Which) -> Result<&mut Opened> {
        let path = self.folder_at(which.path.as_deref().unwrap_or("."))?;
        let folder = folder::open(&self.python, &path)
            .await
            .context("give `path` for one project's folder")?
            .unwrap_or_default();
        let mut task = Task::from(folder.to_project(&self.python, Grouping::Folder).await?);
        if let Some(script) = &which.script {
            task.project.set_main(script.trim_start_matches("./"))?;
            let tests =
                Vec::from_iter(task.project.files_of_kind(FileKind::Tests).map(|file| file.path.to_owned()));
            tests.iter().for_each(|path| task.project.remove(path));
            task.skip_doctests = true;
        }
        (task.project.argv, task.project.stdin) = (which.args.clone(), which.stdin.clone());
        let task = task.tidied();
        let mut origins = Origins::default();
        for name in folder.files.keys() {
            origins.add(name, path.strip_prefix(&self.root)?.join(name));
        }
        let (on_disk, patched) = match self.kept.take().filter(|kept| kept.on_disk.attempt.task == task) {
            Some(kept) => (kept.on_disk, kept.patched),
            None => (Attempt::of(&self.python, task).await?.into(), None),
        };
        Ok(self.kept.insert(Opened { on_disk, patched, origins, remarks: folder.remarks() }))
    }

    pub async fn attempt(&mut self, which: &Which) -> Result<Rc<Attempt>> {
        self.open(which).await?.attempt(which.patched)
    }

    /// A file's path in the project, from any way of writing it.
    pub fn path_in_project(&self, which: &Which, file: &str) -> String {
        let project = self.root.join(which.path.as_deref().unwrap_or(""));
        folder::path_in(&project, Path::new(file.trim_start_matches("./")))
    }

    pub fn remarks(&self) -> &[String] {
        self.kept.as_ref().map_or(&[], |kept| &kept.remarks)
    }

    pub async fn study(&mut self, request: &AboutTest) -> Result<Rc<Study>> {
        let (opened, is_patched) = (self.open(&request.project).await?, request.project.patched);
        let attempt = opened.attempt(is_patched)?;
        let test = match opened.wanted_test(request)? {
            Some(wanted) => inspection::find_test(&attempt.report, &wanted)?,
            None => attempt.first_failure(),
        };
        let studies = &mut self.kept.as_mut().context(NOT_OPEN)?.version(is_patched)?.studies;
        if !studies.contains_key(&test) {
            let run = inspection::record_for_a_model(&self.python, &attempt, test).await?;
            if studies.len() >= MOST_RUNS {
                studies.pop_first();
            }
            studies.insert(test, Rc::new(Study::of(&self.python, &attempt, run, None).await?));
        }
        Ok(Rc::clone(&studies[&test]))
    }

    pub fn opened(&mut self) -> Result<&mut Opened> {
        self.kept.as_mut().context(NOT_OPEN)
    }
}

impl Opened {
    pub fn attempt(&mut self, is_patched: bool) -> Result<Rc<Attempt>> {
        let attempt = Rc::clone(&self.version(is_patched)?.attempt);
        inspection::check_hiding(&attempt)?;
        Ok(attempt)
    }

    /// The test that was asked for. Once a patch has mended every test, the default is one that it mended.
    pub fn wanted_test(&mut self, request: &AboutTest) -> Result<Option<String>> {
        if request.test.is_some() || !request.project.patched {
            return Ok(request.wanted());
        }
        let after = self.attempt(true)?;
        if after.report.failure().is_some() {
            return Ok(None);
        }
        let before = self.attempt(false)?;
        let failed = before.report.suite.tests.get(before.first_failure());
        Ok(failed.and_then(|test| after.report.index_of(test)).map(|index| (index + 1).to_string()))
    }

    fn version(&mut self, is_patched: bool) -> Result<&mut Version> {
        match is_patched {
            true => self.patched.as_mut().context("no patch has been tried on the files as they now are"),
            false => Ok(&mut self.on_disk),
        }
    }
}
