//! Files that the user opens or drops.

use blockwise_core::limits::MAX_SOURCE_BYTES;
use blockwise_core::paste::{self, FileError};
use blockwise_core::task::{File, Task};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{State, TaskTab};

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// A program goes to the editor and a test file to the tests; the rest go beside them.
    ByName,
    BesideProgram,
}

impl State {
    pub fn open_files(self, files: &web_sys::FileList, destination: Destination) {
        let files: Vec<gloo::file::File> =
            (0..files.length()).filter_map(|index| files.get(index)).map(Into::into).collect();
        spawn_local(async move {
            let mut opened = Vec::new();
            for file in files {
                match read(&file).await {
                    Ok(text) => opened.push(File { name: file.name(), text }),
                    Err(why) => self.notices.problem(format!("{} was not opened: {why}.", file.name())),
                }
            }
            if opened.is_empty() {
                return;
            }
            let before = self.workspace.task.get_untracked();
            let names: Vec<&str> = opened.iter().map(|file| file.name.as_str()).collect();
            self.notices.undoable(format!("Opened {}.", names.join(", ")), before.clone());
            self.workspace.edit(|task| place(task, opened, destination));
            if self
                .workspace
                .task
                .with_untracked(|task| (&task.code, &task.tests) == (&before.code, &before.tests))
            {
                self.task_tab.set(TaskTab::Files);
            } else {
                self.start_afresh();
            }
        });
    }
}

async fn read(file: &gloo::file::File) -> Result<String, String> {
    if file.size() > 4 * MAX_SOURCE_BYTES as u64 {
        return Err(FileError::TooLarge.to_string());
    }
    let bytes =
        gloo::file::futures::read_as_bytes(file).await.map_err(|_| "it could not be read".to_owned())?;
    let legacy = |label: &str, bytes: &[u8]| {
        let decoder = web_sys::TextDecoder::new_with_label(label).ok()?;
        decoder.decode_with_u8_array(bytes).ok().filter(|text| !text.contains(char::REPLACEMENT_CHARACTER))
    };
    paste::decode(&bytes, legacy).map_err(|error| error.to_string())
}

fn place(task: &mut Task, mut files: Vec<File>, destination: Destination) {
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
}
