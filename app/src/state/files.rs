//! Files, folders and zips that the user opens or drops.

use blockwise_folder::{Folder, FolderError, Grouping};
use blockwise_models::files::{self, Destination};
use blockwise_project::paste;
use blockwise_project::task::Task;
use blockwise_project::text::count;
use blockwise_sharing::bundle::{self, Bundle};
use gloo::file::futures::read_as_bytes;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::opening::Opener;
use super::picked::{self, Picked};
use crate::extras;

const MOST_NAMED: usize = 4;

pub fn open_files(
    opener: Opener,
    picked: impl Future<Output = Result<Vec<Picked>, String>> + 'static,
    destination: Destination,
) {
    spawn_local(async move {
        match (picked.await, extras::load().await) {
            (Ok(picked), Ok(extras)) => (extras.open_picked)(opener, picked, destination).await,
            (Err(why), _) => opener.notices.problem(format!("That was not opened: {why}.")),
            (_, Err(why)) => opener.notices.problem(why),
        }
    });
}

pub async fn open_picked(opener: Opener, picked: Vec<Picked>, destination: Destination) {
    if destination == Destination::ByName && opener.lab.is_open.get_untracked() {
        return opener.lab.open_picked(picked);
    }
    let mut others = Vec::new();
    for each in picked {
        match bundle_in(&each, destination).await {
            None => others.push(each),
            Some(Ok(bundle)) => {
                opener.open_bundle(&bundle, &format!("Opened {} as a new draft.", each.path));
                opener.workspace.save();
            }
            Some(Err(why)) => opener.notices.problem(format!("{} was not opened: {why}.", each.path)),
        }
    }
    let title = title_of(&others);
    match open_others(opener, others, &title, destination).await {
        Ok(()) => {}
        Err(FolderError::PythonFile { path, why }) if path == title => {
            opener.notices.problem(format!("{title} was not opened: {why}."));
        }
        Err(error) => opener.notices.problem(format!("{title} was not opened: {error}.")),
    }
}

/// None unless it is, or is named as, a file that Share saved.
async fn bundle_in(
    Picked { path, file }: &Picked,
    destination: Destination,
) -> Option<Result<Bundle, String>> {
    let name = path.to_lowercase();
    if destination != Destination::ByName
        || name.contains('/')
        || name.ends_with(".py")
        || name.ends_with(".zip")
    {
        return None;
    }
    if file.size() > bundle::MAX_FILE_BYTES as u64 {
        let why = format!("it is over the size limit of {} MB", bundle::MAX_FILE_BYTES / 1_000_000);
        return name.contains(".blockwise").then_some(Err(why));
    }
    let bytes = read_as_bytes(file).await.ok()?;
    Some(Bundle::from_file(&name, &paste::text_of(&bytes).ok()?)?.map_err(|error| error.to_string()))
}

/// The files and folders that the user chose, in a few words.
fn title_of(picked: &[Picked]) -> String {
    let mut names = Vec::from_iter(picked.iter().filter_map(|each| each.path.split('/').next()));
    names.sort_unstable();
    names.dedup();
    if names.len() <= MOST_NAMED {
        names.join(", ")
    } else {
        format!("a set of {}", count(picked.len(), "file"))
    }
}

async fn open_others(
    opener: Opener,
    picked: Vec<Picked>,
    title: &str,
    destination: Destination,
) -> Result<(), FolderError> {
    let Opener { workspace, runs, notices, .. } = opener;
    let (unconverted, grouping) = picked::read(picked).await?;
    let folder = unconverted.convert(&runs.python).await?;
    let news = format!("Opened {title}.");
    if destination == Destination::ByName
        && (grouping == Grouping::Folder || files::has_program(&folder.files))
    {
        let project = folder.to_project(&runs.python, grouping).await?;
        notices.clear_told();
        opener.open_bundle(&super::fresh::bundle(Task::from(project)), &news);
        workspace.rename(folder.name.clone().unwrap_or_default());
    } else if !folder.files.is_empty() {
        join_project(opener, &folder, news, destination);
    }
    folder.remarks().into_iter().for_each(|remark| notices.problem(remark));
    Ok(())
}

fn join_project(opener: Opener, folder: &Folder, news: String, destination: Destination) {
    let (workspace, before) = (opener.workspace, opener.workspace.task.get_untracked());
    let replaced = Vec::from_iter(
        folder.files.keys().map(String::as_str).filter(|path| before.project.text(path).is_some()),
    );
    let news =
        if replaced.is_empty() { news } else { format!("{news} It replaced your {}.", replaced.join(", ")) };
    workspace.edit_undoably(news, |project| files::add(project, &folder.files, destination));
    let has_new_tests = workspace.task.read_untracked().tests() != before.tests();
    match folder.files.keys().next() {
        Some(path) if !has_new_tests => workspace.choose_file(path),
        _ => opener.start_afresh(),
    }
}
