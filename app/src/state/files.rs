//! Files that the user opens or drops.

use blockwise_project::limits::MAX_SOURCE_BYTES;
use blockwise_project::paste::{self, FileError};
use blockwise_project::task::{File, Task};
use blockwise_sharing::bundle::{self, Bundle};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{State, TaskTab};

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// A program goes to the editor and a test file to the tests; the rest go beside them. A file that Share saved opens whole.
    ByName,
    BesideProgram,
}

impl State {
    pub fn open_files(self, files: &web_sys::FileList, destination: Destination) {
        let files: Vec<gloo::file::File> =
            (0..files.length()).filter_map(|index| files.get(index)).map(Into::into).collect();
        if destination == Destination::ByName && self.lab.is_open.get_untracked() {
            return self.lab.open_files(files);
        }
        spawn_local(async move {
            let mut opened = Vec::new();
            for file in files {
                match read(&file, destination).await {
                    Ok(Contents::Text(text)) => opened.push(File { name: file.name(), text }),
                    Ok(Contents::Bundle(bundle)) => {
                        self.open_bundle(&bundle, &format!("Opened {} as a new draft.", file.name()));
                        self.workspace.save();
                    }
                    Err(why) => self.notices.problem(format!("{} was not opened: {why}.", file.name())),
                }
            }
            if opened.is_empty() {
                return;
            }
            let names: Vec<&str> = opened.iter().map(|file| file.name.as_str()).collect();
            let (news, before) =
                (format!("Opened {}.", names.join(", ")), self.workspace.task.get_untracked());
            let mut task = before.clone();
            if place(&mut task, opened, destination) {
                self.open_bundle(&task.into(), &news);
                return self.workspace.save();
            }
            let has_new_tests = task.tests != before.tests;
            self.notices.undoable(news, before);
            self.workspace.edit(|current| *current = task);
            if has_new_tests { self.start_afresh() } else { self.task_tab.set(TaskTab::Files) }
        });
    }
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

/// Returns whether one of them is a program, which makes it another task.
fn place(task: &mut Task, mut files: Vec<File>, destination: Destination) -> bool {
    let mut has_program = false;
    let is_python = |file: &File| file.name.to_lowercase().ends_with(".py");
    let is_tests = |file: &File| {
        let name = file.name.to_lowercase();
        is_python(file)
            && (name.starts_with("test") || name.ends_with("_test.py") || name.ends_with("_tests.py"))
    };
    if destination == Destination::ByName {
        // The program is the one that no other file imports.
        let is_imported = |file: &File| {
            let module = &file.name[..file.name.len() - ".py".len()];
            let imports = |other: &File| {
                ["import ", "from "].iter().any(|word| other.text.contains(&format!("{word}{module}")))
            };
            files.iter().any(|other| !is_tests(other) && other.name != file.name && imports(other))
        };
        let programs = files.iter().enumerate().filter(|(_, file)| is_python(file) && !is_tests(file));
        if let Some((program, _)) = programs.min_by_key(|(_, file)| is_imported(file)) {
            has_program = true;
            // What was written for the program before would only mislead.
            let (files_kept, seed) = (std::mem::take(&mut task.files), task.seed);
            *task = Task {
                code: paste::tidy(&files.remove(program).text),
                files: files_kept,
                seed,
                ..Task::default()
            };
        }
        if let Some(tests) = files.iter().position(is_tests) {
            task.tests = paste::tidy(&files.remove(tests).text);
        }
    }
    for file in files {
        task.files.retain(|other| other.name != file.name);
        task.files.push(file);
    }
    has_program
}
