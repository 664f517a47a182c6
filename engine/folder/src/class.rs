//! What a whole class has handed in, sorted by student. A fault in one student's files is that student's alone.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use blockwise_running::parser::Parser;
use serde::{Deserialize, Serialize};

pub use crate::platforms::Student;
use crate::platforms::student_in;
use crate::{
    Folder, FolderError, Listing, MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES, MAX_ZIP_BYTES, Omission, Request,
    archive, clutter, path,
};

const MAX_CLASS_FILES: usize = 50_000;
/// Of all that is read.
const MAX_CLASS_BYTES: usize = 3 * MAX_ZIP_BYTES;
/// What platforms put beside the submissions.
const MANIFESTS: [&str; 2] = ["index.html", "submission_metadata.yml"];

/// The bytes, or why they could not be read.
type Contents = Result<Vec<u8>, String>;
type Files = Vec<(String, Contents)>;

#[derive(Default)]
pub struct HandedIn {
    files: BTreeMap<String, Contents>,
    bytes: usize,
}

/// Browser storage holds this, so a field is never renamed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Submission {
    pub student: Student,
    pub files: BTreeMap<String, String>,
    pub left_out: Vec<String>,
    /// Why it could not be opened.
    pub fault: Option<String>,
}

impl HandedIn {
    /// How much of this file to read. None if it is to be left out.
    pub fn most_bytes_of(path: &str) -> Option<usize> {
        let most =
            if path::is_zip(path) || path::is_notebook(path) { MAX_NOTEBOOK_BYTES } else { MAX_TEXT_BYTES };
        path.split(['/', '\\']).all(|name| clutter::omission_by_name(name).is_none()).then_some(most + 1)
    }

    pub fn add(&mut self, path: &str, contents: Contents) -> Result<(), FolderError> {
        self.bytes += contents.as_ref().map_or(0, Vec::len);
        self.files.insert(path::normalise(path)?, contents);
        match self.files.len() > MAX_CLASS_FILES || self.bytes > MAX_CLASS_BYTES {
            true => Err(FolderError::ClassTooLarge { files: MAX_CLASS_FILES, bytes: MAX_CLASS_BYTES }),
            false => Ok(()),
        }
    }

    pub fn of_zip(bytes: &[u8]) -> Result<Self, FolderError> {
        let (mut zip, mut all) = (archive::open(bytes)?, Self::default());
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            let name = archive::name_of(&entry).to_owned();
            if entry.encrypted() {
                return Err(FolderError::Encrypted);
            }
            let Some(most) = Self::most_bytes_of(&name).filter(|_| entry.is_file()) else { continue };
            drop(entry);
            let mut contents = Vec::new();
            let read = zip
                .by_index(index)
                .map_err(Into::into)
                .and_then(|entry| entry.take(most as u64).read_to_end(&mut contents));
            all.add(&name, read.map(|_| contents).map_err(|error| error.to_string()))?;
        }
        Ok(all)
    }

    /// In the order of the students' names.
    pub async fn into_submissions(self, parser: &impl Parser) -> Result<Vec<Submission>, FolderError> {
        let mut all = Vec::new();
        for (student, files) in self.by_student().into_iter().flat_map(each_zip_apart) {
            all.push(match folder_of(parser, files).await {
                Err(error @ FolderError::Engine(_)) => return Err(error),
                Err(error) => Submission { student, fault: Some(error.to_string()), ..Submission::default() },
                Ok(Folder { files, left_out, .. }) => {
                    Submission { student, files, left_out: left_out.into_keys().collect(), fault: None }
                }
            });
        }
        all.sort_by_cached_key(|each| each.student.name.to_lowercase());
        if all.is_empty() { Err(FolderError::NoPython) } else { Ok(all) }
    }

    fn by_student(self) -> BTreeMap<Student, Files> {
        let mut files = Vec::from_iter(self.files);
        while let Some(top) = shared_folder(&files) {
            files.iter_mut().for_each(|(path, _)| drop(path.drain(..top)));
        }
        let sections = sections(&files);
        let mut students = BTreeMap::<Student, Vec<_>>::new();
        for (path, contents) in files.into_iter().filter(|(path, _)| !MANIFESTS.contains(&&**path)) {
            let (section, path) =
                path.split_once('/').filter(|(top, _)| sections.contains(*top)).unwrap_or(("", &path));
            let (top, inside) =
                path.split_once('/').map_or((path, None), |(top, inside)| (top, Some(inside)));
            let stem = top.rsplit_once('.').filter(|_| inside.is_none()).map_or(top, |(stem, _)| stem);
            let unnamed = || (Student { name: stem.to_owned(), ..Student::default() }, top);
            let (mut student, name) = student_in(top).unwrap_or_else(unnamed);
            if student.id.is_empty() && !section.is_empty() {
                student.name = format!("{section}/{}", student.name);
            }
            students.entry(student).or_default().push((inside.unwrap_or(name).to_owned(), contents));
        }
        students
    }
}

/// The length, with its slash, of a folder that holds every file and is no student's.
fn shared_folder(files: &[(String, Contents)]) -> Option<usize> {
    let (top, _) = files.first()?.0.split_once('/')?;
    let is_inside = |(path, _): &(String, Contents)| path.split_once('/').is_some_and(|(own, _)| own == top);
    (student_in(top).is_none() && files.iter().all(is_inside)).then_some(top.len() + 1)
}

/// The top folders that hold students, and are not one's own: those with programs only in several folders,
/// or with a platform's names.
fn sections(files: &[(String, Contents)]) -> BTreeSet<String> {
    let mut inside = BTreeMap::<&str, BTreeSet<&str>>::new();
    let mut named = BTreeSet::new();
    for (top, rest) in
        files.iter().filter_map(|(path, _)| path.split_once('/')).filter(|(top, _)| student_in(top).is_none())
    {
        let folder = rest.split_once('/').map(|(folder, _)| folder);
        named.extend(student_in(folder.unwrap_or(rest)).map(|_| top));
        if path::is_program(rest) || path::is_zip(rest) {
            inside.entry(top).or_default().insert(folder.unwrap_or_default());
        }
    }
    let is_of_a_project = |folder: &&str| ["", "src", "test", "tests"].contains(folder);
    inside.retain(|_, folders| folders.len() > 1 && !folders.iter().any(is_of_a_project));
    inside.into_keys().chain(named).map(str::to_owned).collect()
}

/// Where a student has several zips, or programs beside one, each is a submission that bears its name.
fn each_zip_apart((student, files): (Student, Files)) -> Vec<(Student, Files)> {
    let (zips, loose): (Files, Files) = files.into_iter().partition(|(path, _)| path::is_zip(path));
    let has_program = loose.iter().any(|(path, _)| path::is_program(path));
    let is_only = zips.len() == 1 && !has_program;
    let of_loose = (has_program || zips.is_empty()).then(|| (student.clone(), loose));
    let of_zip = |zip: (String, Contents)| {
        let attempt = format!("{} {}", student.attempt, if is_only { "" } else { &zip.0 }).trim().to_owned();
        (Student { attempt, ..student.clone() }, vec![zip])
    };
    of_loose.into_iter().chain(zips.into_iter().map(of_zip)).collect()
}

async fn folder_of(parser: &impl Parser, files: Files) -> Result<Folder, FolderError> {
    if let [(path, zip)] = &files[..]
        && path::is_zip(path)
    {
        return archive::read_whole(zip.as_ref().map_err(|why| FolderError::DamagedZip(why.clone()))?)?
            .convert(parser)
            .await;
    }
    let mut listing = Listing::default();
    for (path, contents) in &files {
        listing.add_file(path, contents.as_ref().map_or(0, Vec::len) as u64, contents)?;
    }
    let mut collector = listing.into_collector()?;
    while let Some(Request { source: &contents, most_bytes }) = collector.request() {
        collector.feed(
            contents.as_ref().map(|bytes| &bytes[..bytes.len().min(most_bytes)]).map_err(Clone::clone),
        )?;
    }
    let folder = collector.finish().convert(parser).await?;
    let broken_notebook = folder.left_out.iter().find(|(_, why)| matches!(why, Omission::Notebook(_)));
    match broken_notebook.filter(|_| !folder.files.keys().any(|path| path::is_python(path))) {
        Some((path, why)) => Err(FolderError::PythonFile { path: path.clone(), why: why.clone() }),
        None => Ok(folder),
    }
}
