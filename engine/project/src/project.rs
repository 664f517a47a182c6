//! Files by path, and all else that decides a run.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::paths::{self, PathError};

pub const DEFAULT_MAIN: &str = "main.py";
pub const DEFAULT_TESTS: &str = "tests.py";

/// A file's place among a project's, which are in the order of their paths.
pub type FileId = u16;

/// Copies share their texts, since every candidate repair is a project of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    files: BTreeMap<String, Arc<str>>,
    /// The entry point. It is always one of the files.
    main: String,
    /// The file that runs after the entry point, and sees its names without importing them. It is never empty.
    appended_tests: Option<String>,
    /// The paths of files that came with it and could not be kept, such as pictures. A run that needs one is not judged.
    pub left_out: Vec<String>,
    /// The script's arguments, without its name.
    pub argv: Vec<String>,
    pub stdin: String,
    /// Whether a script that has read all of that gets `EOFError`, and does not ask for more.
    pub ends_input: bool,
    /// The keys and clicks that a turtle's window is given, one to a line. docs/turtle.md is the format.
    pub events: String,
    /// Seeds `random` and `os.urandom`.
    pub seed: u32,
    /// The date on its clock, in days since 1970. With none, it is 2026-01-01.
    pub today: Option<u16>,
    /// An exercise's expected answers hold only on its own date.
    pub keeps_date: bool,
    /// Imported files run unseen. A stored reply counts steps, so its task keeps the steps that it was written about.
    pub untraced_imports: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Python that a repair may change.
    Code,
    /// Python that tests it, or helps the tests.
    Tests,
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File<'a> {
    pub id: FileId,
    pub path: &'a str,
    pub text: &'a Arc<str>,
    pub kind: FileKind,
}

impl Default for Project {
    fn default() -> Self {
        Self::new(DEFAULT_MAIN, "")
    }
}

impl Project {
    pub fn new(main: &str, code: &str) -> Self {
        Self {
            files: BTreeMap::from([(main.to_owned(), code.into())]),
            main: main.to_owned(),
            appended_tests: None,
            left_out: Vec::new(),
            argv: Vec::new(),
            stdin: String::new(),
            ends_input: false,
            events: String::new(),
            seed: 0,
            today: None,
            keeps_date: false,
            untraced_imports: false,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = File<'_>> + Clone {
        (0..FileId::MAX).zip(&self.files).map(|(id, (path, text))| File {
            id,
            path,
            text,
            kind: self.kind_of(path),
        })
    }

    pub fn files_of_kind(&self, kind: FileKind) -> impl Iterator<Item = File<'_>> + Clone {
        self.files().filter(move |file| file.kind == kind)
    }

    /// Those that a repair may change.
    pub fn repairable_files(&self) -> impl Iterator<Item = File<'_>> + Clone {
        self.files_of_kind(FileKind::Code).filter(|file| !self.untraced_imports || file.path == self.main)
    }

    /// Whether a line's number is not enough to find it by.
    pub fn has_modules(&self) -> bool {
        self.repairable_files().nth(1).is_some()
    }

    /// Those beside the entry point and the appended tests.
    pub fn other_files(&self) -> impl Iterator<Item = File<'_>> + Clone {
        self.files().filter(|file| file.path != self.main && Some(file.path) != self.tests_path())
    }

    pub fn file(&self, path: &str) -> Option<File<'_>> {
        let id = self.files.keys().position(|other| other == path)?.try_into().ok()?;
        let (path, text) = self.files.get_key_value(path)?;
        Some(File { id, path, text, kind: self.kind_of(path) })
    }

    pub fn path_of(&self, file: FileId) -> Option<&str> {
        self.files.keys().nth(file.into()).map(String::as_str)
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(|text| &**text)
    }

    pub fn kind_of(&self, path: &str) -> FileKind {
        if path == self.main {
            FileKind::Code
        } else if Some(path) == self.tests_path() || paths::is_test_code(path) {
            FileKind::Tests
        } else if paths::is_python(path) {
            FileKind::Code
        } else {
            FileKind::Data
        }
    }

    pub fn main_path(&self) -> &str {
        &self.main
    }

    pub fn main_file(&self) -> File<'_> {
        self.file(&self.main).expect("the entry point is one of the files")
    }

    /// The entry point's text.
    pub fn code(&self) -> &str {
        &self.files[&self.main]
    }

    pub fn has_code(&self) -> bool {
        self.files_of_kind(FileKind::Code).any(|file| !file.text.trim().is_empty())
    }

    pub fn tests_path(&self) -> Option<&str> {
        self.appended_tests.as_deref()
    }

    pub fn tests_file(&self) -> Option<File<'_>> {
        self.file(self.tests_path()?)
    }

    /// The appended tests.
    pub fn tests(&self) -> &str {
        self.tests_path().and_then(|path| self.text(path)).unwrap_or_default()
    }

    pub fn set_code(&mut self, code: &str) {
        self.files.insert(self.main.clone(), code.into());
    }

    /// Makes the appended tests' file when they are first written, and removes it when they are gone.
    pub fn set_tests(&mut self, tests: &str) {
        let path = self.appended_tests.take().unwrap_or_else(|| self.free_path(DEFAULT_TESTS));
        self.files.remove(&path);
        self.append_tests(&path, tests);
    }

    /// Puts the appended tests under this path, whatever was there. Any earlier ones stay as an ordinary file.
    pub fn append_tests(&mut self, path: &str, tests: &str) {
        if !tests.is_empty() {
            let path = if path == self.main { self.free_path(path) } else { path.to_owned() };
            self.files.insert(path.clone(), tests.into());
            self.appended_tests = Some(path);
        }
    }

    /// Adds the file, or replaces its text.
    pub fn write(&mut self, path: &str, text: &str) {
        if Some(path) == self.tests_path() {
            self.set_tests(text);
        } else {
            self.files.insert(path.to_owned(), text.into());
        }
    }

    pub fn with_file(&self, path: &str, text: &str) -> Self {
        let mut project = self.clone();
        project.write(path, text);
        project
    }

    /// With the other's text for each file of code that both have.
    pub fn with_code_of(&self, other: &Self) -> Self {
        let mut project = self.clone();
        for file in other.repairable_files() {
            project.files.entry(file.path.to_owned()).and_modify(|text| text.clone_from(file.text));
        }
        project
    }

    /// Adds a file under a path as a user typed it, and returns the path that it has.
    pub fn add(&mut self, typed_path: &str, text: &str) -> Result<String, PathError> {
        let path = paths::check(typed_path, self.files.keys().map(String::as_str))?;
        self.write(&path, text);
        Ok(path)
    }

    /// Returns the path that it now has.
    pub fn rename(&mut self, old: &str, typed_path: &str) -> Result<String, PathError> {
        let new =
            paths::check(typed_path, self.files.keys().map(String::as_str).filter(|path| *path != old))?;
        let runs = old == self.main || Some(old) == self.tests_path();
        if runs && !paths::is_python(&new) {
            return Err(PathError::NotPython);
        }
        let text = self.files.remove(old).ok_or_else(|| PathError::Missing(old.to_owned()))?;
        self.files.insert(new.clone(), text);
        for path in [&mut self.main].into_iter().chain(&mut self.appended_tests).filter(|path| *path == old) {
            path.clone_from(&new);
        }
        Ok(new)
    }

    /// Without its entry point, a project takes its next program for one, or else starts an empty one.
    pub fn remove(&mut self, path: &str) {
        self.files.remove(path);
        self.appended_tests.take_if(|tests| tests == path);
        if path == self.main {
            let next = self.files_of_kind(FileKind::Code).map(|file| file.path.to_owned()).next();
            self.main = next.unwrap_or_else(|| self.free_path(DEFAULT_MAIN));
            self.files.entry(self.main.clone()).or_default();
        }
    }

    pub fn set_main(&mut self, path: &str) -> Result<(), PathError> {
        if !self.files.contains_key(path) {
            return Err(PathError::Missing(path.to_owned()));
        }
        if !paths::is_python(path) {
            return Err(PathError::NotPython);
        }
        self.appended_tests.take_if(|tests| tests == path);
        path.clone_into(&mut self.main);
        Ok(())
    }

    /// `wanted` if no file has that path, and else the first of `name_2.py`, `name_3.py` and so on that none has.
    pub fn free_path(&self, wanted: &str) -> String {
        let name_start = wanted.len() - paths::file_name(wanted).len();
        let dot = wanted.rfind('.').filter(|&dot| dot > name_start).unwrap_or(wanted.len());
        let (stem, extension) = wanted.split_at(dot);
        // Numbers start past the files, so that many of one name do not each try all before them.
        let mut numbers = [2].into_iter().chain(self.files.len().max(3)..);
        let mut path = wanted.to_owned();
        while self.files.contains_key(&path) {
            path = format!("{stem}_{}{extension}", numbers.next().unwrap_or_default());
        }
        path
    }

    /// The same project with each Python file's text put through `change`.
    pub fn map_python(&self, change: impl Fn(&str) -> String) -> Self {
        let mut project = self.clone();
        for file in self.files().filter(|file| file.kind != FileKind::Data) {
            let changed = change(file.text);
            if *changed != **file.text {
                project.write(file.path, &changed);
            }
        }
        project
    }
}
