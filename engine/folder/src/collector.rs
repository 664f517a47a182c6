//! Reading the chosen files, and no more of each than it takes to keep it or to refuse it.

use std::collections::BTreeMap;

use blockwise_project::limits::MAX_SOURCE_BYTES;
use blockwise_project::paste::{self, FileError, most_bytes_for};

use crate::notebook::Notebook;
use crate::{
    Folder, FolderError, MAX_FILES, MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES, Omission, UnconvertedFolder, path,
};

/// Enough to tell that a picture or a film is not text, without reading the rest.
const HEAD_BYTES: usize = 16 << 10;

pub(crate) struct ListedFile<T> {
    pub size: u64,
    pub source: T,
}

/// Answer each [`Self::request`] with [`Self::feed`], until there is none.
pub struct Collector<T> {
    /// The first is the one that is asked for.
    unread: BTreeMap<String, ListedFile<T>>,
    /// Whether that one has been seen to begin as text.
    has_read_head: bool,
    folder: Folder,
    notebooks: BTreeMap<String, Notebook>,
    text_bytes: usize,
    largest: (usize, String),
}

/// For the first `most_bytes` of a file, or all of it if it is shorter. A file may be asked for twice.
pub struct Request<'a, T> {
    pub source: &'a T,
    pub most_bytes: usize,
}

impl<T> Collector<T> {
    pub(crate) fn new(unread: BTreeMap<String, ListedFile<T>>, folder: Folder) -> Self {
        Self {
            unread,
            has_read_head: false,
            folder,
            notebooks: BTreeMap::new(),
            text_bytes: 0,
            largest: Default::default(),
        }
    }

    /// As the listing was told, for the files that are still to be read.
    pub fn listed_bytes(&self) -> u64 {
        self.unread.values().map(|file| file.size).fold(0, u64::saturating_add)
    }

    pub fn request(&self) -> Option<Request<'_, T>> {
        let (path, file) = self.unread.first_key_value()?;
        // One byte more than can be kept shows that there are too many.
        Some(Request { source: &file.source, most_bytes: self.longest_read(path) + 1 })
    }

    /// The bytes that were asked for, or why they could not be read.
    pub fn feed(&mut self, bytes: Result<&[u8], String>) -> Result<(), FolderError> {
        let Some((path, file)) = self.unread.pop_first() else { return Ok(()) };
        let longest = self.longest_read(&path);
        self.has_read_head = false;
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(why) => return self.leave_out(path, Omission::Unreadable(why)),
        };
        if path::is_python(&path) {
            self.keep(path, paste::decode(bytes))
        } else if path::is_notebook(&path) {
            self.keep_notebook(path, bytes)
        } else if bytes.len() <= longest {
            self.keep(path, data_in(bytes).map(Into::into))
        } else if !begins_as_text(bytes) {
            self.leave_out(path, FileError::NotText.into())
        } else if longest == HEAD_BYTES {
            self.unread.insert(path, file);
            self.has_read_head = true;
            Ok(())
        } else {
            Err(FolderError::TooMuchText { largest: path })
        }
    }

    pub fn finish(self) -> UnconvertedFolder {
        UnconvertedFolder { folder: self.folder, notebooks: self.notebooks }
    }

    fn longest_read(&self, path: &str) -> usize {
        match self.has_read_head {
            _ if path::is_python(path) => most_bytes_for(MAX_SOURCE_BYTES),
            _ if path::is_notebook(path) => MAX_NOTEBOOK_BYTES,
            false => HEAD_BYTES,
            true => MAX_TEXT_BYTES,
        }
    }

    fn keep(&mut self, path: String, text: Result<String, FileError>) -> Result<(), FolderError> {
        match text {
            Ok(text) => {
                self.count(&path, text.len())?;
                self.folder.files.insert(path, text);
                Ok(())
            }
            Err(error) => self.leave_out(path, error.into()),
        }
    }

    fn keep_notebook(&mut self, path: String, bytes: &[u8]) -> Result<(), FolderError> {
        let program = path::program_of(&path);
        let is_taken = self.unread.contains_key(&program)
            || self.folder.files.contains_key(&program)
            || self.notebooks.contains_key(&program);
        if is_taken {
            return self.leave_out(path, Omission::ProgramExists(program));
        }
        match Notebook::read(bytes) {
            Ok(notebook) => {
                self.count(&path, notebook.text_bytes())?;
                self.notebooks.insert(program, notebook);
                Ok(())
            }
            Err(error) => self.leave_out(path, error.into()),
        }
    }

    fn count(&mut self, path: &str, text_bytes: usize) -> Result<(), FolderError> {
        self.text_bytes += text_bytes;
        if text_bytes > self.largest.0 {
            self.largest = (text_bytes, path.to_owned());
        }
        if self.folder.files.len() + self.notebooks.len() == MAX_FILES {
            return Err(FolderError::TooManyFiles);
        }
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(FolderError::TooMuchText { largest: self.largest.1.clone() });
        }
        Ok(())
    }

    fn leave_out(&mut self, path: String, why: Omission) -> Result<(), FolderError> {
        if path::is_python(&path) {
            return Err(FolderError::PythonFile { path, why });
        }
        self.folder.left_out.insert(path, why);
        Ok(())
    }
}

/// A program must read the very bytes that it would read from the disk, a byte-order mark included.
fn data_in(bytes: &[u8]) -> Result<&str, FileError> {
    std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or(FileError::NotText)
}

/// The cut may have fallen inside a character.
fn begins_as_text(head: &[u8]) -> bool {
    (0..4).any(|cut| data_in(&head[..head.len() - cut]).is_ok())
}
