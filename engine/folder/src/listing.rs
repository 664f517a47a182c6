//! Choosing a project's files by their paths, before any is read.

use std::collections::{BTreeMap, BTreeSet};

use blockwise_project::limits::MAX_SOURCE_BYTES;
use blockwise_project::paste::{FileError, most_bytes_for};

use crate::clutter::{self, ENVIRONMENT_MARKS};
use crate::collector::{Collector, ListedFile};
use crate::ignore_lists::{IGNORE_LIST, IgnoreLists};
use crate::{Folder, FolderError, MAX_FILES, MAX_LISTED_FILES, Omission, path};

/// Paths may come in any order. If one folder holds them all, its name is taken off them.
/// `T` is whatever the caller needs to read a file later.
pub struct Listing<T> {
    entries: BTreeMap<String, Result<ListedFile<T>, Omission>>,
    files_added: usize,
    ignore_lists: IgnoreLists,
}

impl<T> Default for Listing<T> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), files_added: 0, ignore_lists: IgnoreLists::default() }
    }
}

impl<T> Listing<T> {
    /// `size` serves only to refuse sooner, so it need not be true.
    pub fn add_file(&mut self, path: &str, size: u64, source: T) -> Result<(), FolderError> {
        self.files_added += 1;
        self.insert(path, Ok(ListedFile { size, source }))
    }

    /// For a link, or for what cannot be listed.
    pub fn leave_out(&mut self, path: &str, why: Omission) -> Result<(), FolderError> {
        self.insert(path, Err(why))
    }

    /// The `.gitignore` files, each with its folder, for [`Self::heed_ignore_list`].
    pub fn ignore_lists(&self) -> Vec<(String, T)>
    where
        T: Clone,
    {
        let lists = self.entries.iter().filter_map(|(path, file)| match (path::split(path), file) {
            ((folder, IGNORE_LIST), Ok(file)) => Some((folder.to_owned(), file.source.clone())),
            _ => None,
        });
        lists.collect()
    }

    /// Leaves out what it names, since a project goes into links and prompts.
    pub fn heed_ignore_list(&mut self, folder: &str, list: &[u8]) {
        self.ignore_lists.add(folder, list);
    }

    /// For a walk that adds no file that has a [`reason_to_skip`](crate::reason_to_skip), so that it ends early
    /// in a folder that is far too large.
    pub fn check_length(&self) -> Result<(), FolderError> {
        if self.files_added > MAX_LISTED_FILES { Err(FolderError::TooManyListed) } else { Ok(()) }
    }

    pub fn into_collector(self) -> Result<Collector<T>, FolderError> {
        let name = self.top_folder();
        let top = name.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
        // All that lies beside the top folder is clutter, and is not worth a name.
        let entries: BTreeMap<String, _> = self
            .entries
            .into_iter()
            .filter_map(|(path, entry)| Some((path.strip_prefix(&top)?.to_owned(), entry)))
            .collect();
        let environments = environments_in(entries.keys());
        let is_environment = |folder: &str| environments.contains(folder);
        let (mut files, mut left_out) = (BTreeMap::new(), BTreeMap::new());
        for (path, entry) in entries {
            let excluded = path::prefixes(&path).find_map(|prefix| {
                let is_ignored = || self.ignore_lists.ignores(&format!("{top}{prefix}"), prefix != path);
                let why = clutter::reason_to_skip(prefix, is_environment);
                Some((prefix, why.or_else(|| is_ignored().then_some(Omission::Ignored))?))
            });
            match (excluded, entry) {
                (Some((prefix, why)), _) => _ = left_out.insert(prefix.to_owned(), why),
                (None, Err(why)) => _ = left_out.insert(path, why),
                (None, Ok(file)) => _ = files.insert(path, file),
            }
        }
        check(&files)?;
        Ok(Collector::new(files, Folder { name, left_out, ..Folder::default() }))
    }

    fn insert(&mut self, path: &str, entry: Result<ListedFile<T>, Omission>) -> Result<(), FolderError> {
        let normal = path::normalise(path)?;
        if normal.is_empty() {
            return Err(FolderError::OutsidePath(path.to_owned()));
        }
        match self.entries.insert(normal.clone(), entry) {
            None => Ok(()),
            Some(_) => Err(FolderError::RepeatedPath(normal)),
        }
    }

    fn top_folder(&self) -> Option<String> {
        let first_part = |path: &'_ String| match path.split_once('/') {
            Some((folder, _)) => (folder.to_owned(), true),
            None => (path.clone(), false),
        };
        let mut tops: BTreeSet<(String, bool)> = self.entries.keys().map(first_part).collect();
        if tops.len() > 1 {
            tops.retain(|(name, _)| clutter::omission_by_name(name) != Some(Omission::Clutter));
        }
        let (name, is_folder) = tops.pop_first()?;
        (is_folder && tops.is_empty()).then_some(name)
    }
}

/// The top folder is the empty path.
fn environments_in<'a>(paths: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    paths
        .flat_map(|path| path::prefixes(path).map(path::split))
        .filter(|(_, name)| ENVIRONMENT_MARKS.contains(name))
        .map(|(folder, _)| folder.to_owned())
        .collect()
}

/// All that can be refused with nothing read.
fn check<T>(files: &BTreeMap<String, ListedFile<T>>) -> Result<(), FolderError> {
    let programs = || files.iter().filter(|(path, _)| path::is_python(path));
    if programs().count() > MAX_FILES {
        return Err(FolderError::TooManyFiles);
    }
    if files.len() > MAX_LISTED_FILES {
        return Err(FolderError::TooManyListed);
    }
    if let Some((path, _)) = programs().find(|(_, file)| file.size > most_bytes_for(MAX_SOURCE_BYTES) as u64)
    {
        return Err(FolderError::PythonFile { path: path.clone(), why: FileError::TooLarge.into() });
    }
    let mut folders = files.keys().flat_map(|path| path::prefixes(path::split(path).0));
    match folders.find(|&folder| files.contains_key(folder)) {
        Some(path) => Err(FolderError::RepeatedPath(path.to_owned())),
        None => Ok(()),
    }
}
