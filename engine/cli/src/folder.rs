//! Opening a whole project from the disk: a folder, a zip or a notebook.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use blockwise_folder::{
    ENVIRONMENT_MARKS, Folder, Listing, MAX_NOTEBOOK_BYTES, MAX_ZIP_BYTES, Omission, Request,
    UnconvertedFolder, archive, reason_to_skip,
};
use blockwise_running::parser::Parser;
use ignore::{DirEntry, WalkBuilder};

/// Stands for the folder's name in the listing, since a real name may look like a path on Windows.
const TOP: &str = "top";

/// None if the path is not a folder, a `.zip` or an `.ipynb`.
pub async fn open(parser: &impl Parser, path: &Path) -> Result<Option<Folder>> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let unconverted = match extension.to_str() {
        _ if path.is_dir() => walk(path),
        Some("zip") => read_zip(path),
        Some("ipynb") => read_notebook(path),
        _ => return Ok(None),
    };
    let converted = async { anyhow::Ok(unconverted?.convert(parser).await?) };
    let mut folder = converted.await.with_context(|| format!("cannot open {}", path.display()))?;
    if path.is_dir() {
        folder.name = path.canonicalize()?.file_name().map(|name| name.to_string_lossy().into_owned());
    }
    Ok(Some(folder))
}

fn read_zip(path: &Path) -> Result<UnconvertedFolder> {
    Ok(archive::read(&read_start(path, MAX_ZIP_BYTES + 1)?)?)
}

fn read_notebook(path: &Path) -> Result<UnconvertedFolder> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(UnconvertedFolder::of_notebook(&name, &read_start(path, MAX_NOTEBOOK_BYTES + 1)?)?)
}

pub fn read_start(path: &Path, most_bytes: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(most_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn walk(folder: &Path) -> Result<UnconvertedFolder> {
    let mut collector = list(&folder.canonicalize()?)?.into_collector()?;
    while let Some(Request { source, most_bytes }) = collector.request() {
        let bytes = read_start(source, most_bytes);
        collector.feed(bytes.as_deref().map_err(ToString::to_string))?;
    }
    Ok(collector.finish())
}

/// What git ignores is named, since the program may look for it. The inside of an ignored folder is not.
fn list(root: &Path) -> Result<Listing<PathBuf>> {
    // The .gitignore files above the folder count only where git would read them.
    let is_in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
    let (skipped, skips) = std::sync::mpsc::channel();
    let top = root.to_owned();
    let is_wanted = move |entry: &DirEntry| {
        let is_environment =
            |folder: &str| ENVIRONMENT_MARKS.iter().any(|mark| top.join(folder).join(mark).exists());
        let Some(why) = reason_to_skip(&path_in(&top, entry.path()), is_environment) else { return true };
        _ = skipped.send((entry.path().to_owned(), why));
        false
    };
    let entries = WalkBuilder::new(root)
        .standard_filters(false)
        .git_ignore(true)
        .git_exclude(true)
        .git_global(is_in_repository)
        .require_git(is_in_repository)
        .parents(is_in_repository)
        .filter_entry(is_wanted)
        .build();
    let listed_path = |path: &Path| format!("{TOP}/{}", path_in(root, path));
    let add = |listing: &mut Listing<PathBuf>, path: &Path| match size_of_file(path) {
        Ok(size) => listing.add_file(&listed_path(path), size, path.to_owned()),
        Err(why) => listing.leave_out(&listed_path(path), why),
    };
    let (mut listing, mut links, mut plain) = (Listing::default(), Vec::new(), HashSet::new());
    let (mut folders, mut met) = (Vec::new(), HashSet::new());
    for entry in entries {
        let entry = match entry {
            Err(error) if error.is_io() => return Err(error.into()),
            // As in git, a pattern that cannot be read matches nothing.
            Err(_) => continue,
            Ok(entry) => entry,
        };
        met.insert(entry.path().to_owned());
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            folders.push(entry.into_path());
        } else if entry.path_is_symlink() {
            links.push(entry.into_path());
        } else {
            add(&mut listing, entry.path())?;
            plain.insert(entry.into_path());
        }
        listing.check_length()?;
    }
    // A link must not lead out of the folder, or bring back a file that is left out.
    for link in links {
        match link.canonicalize().is_ok_and(|target| plain.contains(&target)) {
            true => add(&mut listing, &link)?,
            false => listing.leave_out(&listed_path(&link), Omission::Link)?,
        }
    }
    for (path, why) in skips.try_iter() {
        listing.leave_out(&listed_path(&path), why)?;
        met.insert(path);
    }
    let all = folders.into_iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
    for path in all.filter(|path| !met.contains(path)) {
        // Whatever its name, it is no reason to refuse the folder.
        _ = listing.leave_out(&listed_path(&path), Omission::Ignored);
    }
    Ok(listing)
}

pub fn path_in(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

fn size_of_file(path: &Path) -> Result<u64, Omission> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => Ok(metadata.len()),
        // Reading a pipe or a device might never end.
        Ok(_) => Err(Omission::Unreadable("it is not a plain file".to_owned())),
        Err(error) => Err(Omission::Unreadable(error.to_string())),
    }
}
