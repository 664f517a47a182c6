//! Reading and writing a project as a zip.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use zip::read::ZipFile;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::{
    FolderError, Listing, MAX_IGNORE_LIST_BYTES, MAX_ZIP_BYTES, Omission, Request, UnconvertedFolder, path,
};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Without what its `.gitignore` files name.
pub fn read(bytes: &[u8]) -> Result<UnconvertedFolder, FolderError> {
    let mut archive = open(bytes)?;
    let mut listing = list(&mut archive)?;
    let mut room = MAX_ZIP_BYTES;
    for (folder, index) in listing.ignore_lists() {
        let list = unpack(&mut archive, index, MAX_IGNORE_LIST_BYTES)?;
        room = room.checked_sub(list.len()).ok_or(FolderError::UnpacksTooLarge)?;
        listing.heed_ignore_list(&folder, &list);
    }
    collect(&mut archive, listing)
}

/// What a student hands in is marked as it is.
pub(crate) fn read_whole(bytes: &[u8]) -> Result<UnconvertedFolder, FolderError> {
    let mut archive = open(bytes)?;
    let listing = list(&mut archive)?;
    collect(&mut archive, listing)
}

fn unpack(archive: &mut Archive<'_>, index: usize, most_bytes: usize) -> Result<Vec<u8>, FolderError> {
    let (mut entry, mut contents) = (archive.by_index(index)?, Vec::new());
    let read = entry.by_ref().take(most_bytes as u64).read_to_end(&mut contents);
    read.map_err(|error| FolderError::DamagedZip(format!("{}: {error}", entry.name())))?;
    Ok(contents)
}

/// What the zip says of its sizes can only get it refused sooner. The bytes are counted as they are unpacked.
fn collect(archive: &mut Archive<'_>, listing: Listing<usize>) -> Result<UnconvertedFolder, FolderError> {
    let mut collector = listing.into_collector()?;
    if collector.listed_bytes() > MAX_ZIP_BYTES as u64 {
        return Err(FolderError::UnpacksTooLarge);
    }
    let mut unpacked_bytes = 0;
    while let Some(Request { source: &index, most_bytes }) = collector.request() {
        let contents = unpack(archive, index, most_bytes)?;
        unpacked_bytes += contents.len();
        if unpacked_bytes > MAX_ZIP_BYTES {
            return Err(FolderError::UnpacksTooLarge);
        }
        collector.feed(Ok(&contents))?;
    }
    Ok(collector.finish())
}

pub(crate) fn open(bytes: &[u8]) -> Result<Archive<'_>, FolderError> {
    if bytes.len() > MAX_ZIP_BYTES {
        return Err(FolderError::ZipTooLarge);
    }
    Ok(ZipArchive::new(Cursor::new(bytes))?)
}

fn list(archive: &mut Archive<'_>) -> Result<Listing<usize>, FolderError> {
    let mut listing = Listing::default();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = name_of(&entry);
        if entry.encrypted() {
            return Err(FolderError::Encrypted);
        } else if entry.is_dir() {
            // Some tools list the top of the zip itself, as "/".
            if name != "/" {
                path::normalise(name)?;
            }
        } else if entry.is_symlink() {
            listing.leave_out(name, Omission::Link)?;
        } else {
            listing.add_file(name, entry.size(), index)?;
        }
    }
    Ok(listing)
}

/// macOS writes names in UTF-8 without saying so, and the format's default is a code page of DOS.
pub(crate) fn name_of<'a>(entry: &'a ZipFile<'_, impl Read>) -> &'a str {
    std::str::from_utf8(entry.name_raw()).unwrap_or(entry.name())
}

impl From<ZipError> for FolderError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(why) => Self::UnsupportedZip(why.to_owned()),
            ZipError::InvalidArchive(why) => Self::DamagedZip(why.into_owned()),
            other => Self::DamagedZip(other.to_string()),
        }
    }
}

/// The files go inside one folder of this name, which [`read`] takes off again. The same files give the same
/// bytes, in whatever order they come.
pub fn write<'a>(
    folder_name: &str,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Result<Vec<u8>, FolderError> {
    let mut sorted = BTreeMap::new();
    for (path, contents) in files {
        if sorted.insert(path::normalise(path)?, contents).is_some() {
            return Err(FolderError::RepeatedPath(path.to_owned()));
        }
    }
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .unix_permissions(0o644);
    let (mut writer, top) = (ZipWriter::new(Cursor::new(Vec::new())), portable_name(folder_name));
    for (path, contents) in sorted {
        writer.start_file(format!("{top}/{path}"), options)?;
        writer.write_all(contents).map_err(ZipError::from)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// A name that every system allows for a folder.
fn portable_name(name: &str) -> String {
    let name =
        name.replace(|character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character), "-");
    Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("project").to_owned()
}
