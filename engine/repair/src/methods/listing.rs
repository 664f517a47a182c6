//! Which of a project's files a model is shown, and how they are set out.

use std::cmp::Reverse;

use blockwise_project::project::File;
use blockwise_project::text::clip_middle;
use blockwise_running::footprint::Involvement;

use super::attempt::Attempt;
use super::prompts::{self, fenced, fill, paragraphs};
use crate::model::Message;

/// In bytes, for all the files together. The one that is most involved is shown whatever its size.
const ROOM_FOR_CALLED: usize = 40_000;
/// A file of which only the top level ran may still hold a wrong constant.
const ROOM_FOR_LOADED: usize = 12_000;
const LONGEST_LIST: usize = 1000;

impl Attempt {
    /// The files that took part in the visible failures, as many as there is room for, the most involved first.
    pub fn shown_files(&self) -> Vec<File<'_>> {
        let (project, report) = (&self.task.project, &self.report);
        let tests = Some(report.visible_failures()).filter(|failing| !failing.is_empty());
        let tests = tests.unwrap_or_else(|| report.visible().collect());
        let involvement = |file: &File<'_>| {
            tests.iter().filter_map(|&test| report.footprints[test].files.get(file.path)).max().copied()
        };
        let mut ranked =
            Vec::from_iter(project.repairable_files().filter_map(|file| Some((involvement(&file)?, file))));
        ranked.sort_by_key(|(involvement, file)| (Reverse(*involvement), file.text.len()));
        let (mut shown, mut size) = (Vec::new(), 0);
        for (involvement, file) in ranked {
            let room = if involvement == Involvement::Loaded { ROOM_FOR_LOADED } else { ROOM_FOR_CALLED };
            if shown.is_empty() || size + file.text.len() <= room {
                size += file.text.len();
                shown.push(file);
            }
        }
        // An empty `__init__.py` tells nothing.
        if shown.iter().any(|file| !file.text.trim().is_empty()) {
            shown.retain(|file| !file.text.trim().is_empty());
        }
        if shown.is_empty() { vec![project.main_file()] } else { shown }
    }

    /// A file without the hidden tests that stand in it. Nothing else of it may reach a model.
    pub fn visible_text(&self, file: File<'_>) -> String {
        joined(self.report.suite.visible_lines(file))
    }

    /// The shown files as the model sees them, one after another and with no names.
    pub fn visible_code(&self) -> String {
        Vec::from_iter(self.shown_files().into_iter().map(|file| self.visible_text(file))).join("\n")
    }

    /// The shown files in fences.
    pub fn listing(&self) -> String {
        self.listing_with(|file| self.visible_text(file))
    }

    /// As [`Self::listing`], with other texts for the same files.
    pub fn listing_with(&self, text_of: impl Fn(File<'_>) -> String) -> String {
        let (project, shown) = (&self.task.project, self.shown_files());
        if !project.has_modules() {
            return fenced(&text_of(project.main_file()));
        }
        let named =
            |&file: &File<'_>| fill(prompts::FILE, &[("path", file.path), ("code", &fenced(&text_of(file)))]);
        let others = project.repairable_files().filter(|file| !shown.contains(file)).map(|file| file.path);
        let others = clip_middle(&Vec::from_iter(others).join(", "), LONGEST_LIST);
        let others = (!others.is_empty()).then(|| fill(prompts::OTHER_FILES, &[("paths", &others)]));
        paragraphs(shown.iter().map(named).chain(others))
    }

    /// A request for a program, with how to answer it if the program has several files.
    pub fn asking_for_files(&self, mut messages: Vec<Message>) -> Vec<Message> {
        if let Some(last) = messages.last_mut().filter(|_| self.task.project.has_modules()) {
            last.content = paragraphs([last.content.clone(), fill(prompts::SEVERAL_FILES, &[])]);
        }
        messages
    }
}

pub fn joined<'a>(lines: impl Iterator<Item = (u32, &'a str)>) -> String {
    Vec::from_iter(lines.map(|(_, text)| text)).join("\n")
}
