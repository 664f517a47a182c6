//! Files that the user opens or drops.

use blockwise_models::files::{Destination, place};
use blockwise_models::layout::TaskTab;
use blockwise_project::limits::MAX_SOURCE_BYTES;
use blockwise_project::paste::{self, FileError};
use blockwise_project::task::File;
use blockwise_sharing::bundle::{self, Bundle};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::opening::Opener;

pub fn open_files(opener: Opener, files: &web_sys::FileList, destination: Destination) {
    let Opener { workspace, layout, lab, notices, .. } = opener;
    let files: Vec<gloo::file::File> =
        (0..files.length()).filter_map(|index| files.get(index)).map(Into::into).collect();
    if destination == Destination::ByName && lab.is_open.get_untracked() {
        return lab.open_files(files);
    }
    spawn_local(async move {
        let mut opened = Vec::new();
        for file in files {
            match read(&file, destination).await {
                Ok(Contents::Text(text)) => opened.push(File { name: file.name(), text }),
                Ok(Contents::Bundle(bundle)) => {
                    opener.open_bundle(&bundle, &format!("Opened {} as a new draft.", file.name()));
                    workspace.save();
                }
                Err(why) => notices.problem(format!("{} was not opened: {why}.", file.name())),
            }
        }
        if opened.is_empty() {
            return;
        }
        let names: Vec<&str> = opened.iter().map(|file| file.name.as_str()).collect();
        let (news, before) = (format!("Opened {}.", names.join(", ")), workspace.task.get_untracked());
        let mut task = before.clone();
        if place(&mut task, opened, destination) {
            opener.open_bundle(&task.into(), &news);
            return workspace.save();
        }
        let has_new_tests = task.tests != before.tests;
        notices.undoable(news, before);
        workspace.edit(|edited| *edited = task);
        if has_new_tests { opener.start_afresh() } else { layout.task_tab.set(TaskTab::Files) }
    });
}

enum Contents {
    Text(String),
    Bundle(Box<Bundle>),
}

async fn read(file: &gloo::file::File, destination: Destination) -> Result<Contents, String> {
    let name = file.name().to_lowercase();
    let may_be_bundle = destination == Destination::ByName && !name.ends_with(".py");
    if name.contains(".blockwise") && file.size() > bundle::MAX_FILE_BYTES as u64 {
        return Err(format!("it is over the size limit of {} MB", bundle::MAX_FILE_BYTES / 1_000_000));
    }
    if file.size() > if may_be_bundle { bundle::MAX_FILE_BYTES } else { 4 * MAX_SOURCE_BYTES } as u64 {
        return Err(FileError::TooLarge.to_string());
    }
    let bytes =
        gloo::file::futures::read_as_bytes(file).await.map_err(|_| "it could not be read".to_owned())?;
    let text = may_be_bundle.then(|| paste::text_of(&bytes).ok()).flatten();
    match text.and_then(|text| Bundle::from_file(&name, &text)) {
        Some(bundle) => Ok(Contents::Bundle(Box::new(bundle.map_err(|error| error.to_string())?))),
        None => paste::decode(&bytes).map(Contents::Text).map_err(|error| error.to_string()),
    }
}
