//! What leaves the page: a link, a file or a report. None holds the endpoint or the key.

use blockwise_folder::archive;
use blockwise_models::conversation::Conversation;
use blockwise_models::run::runs_alike;
use blockwise_models::sharing;
use blockwise_project::paths;
use blockwise_sharing::bug_report::{BugReport, Moment};
use blockwise_sharing::bundle::Bundle;
use blockwise_sharing::link::{self, LinkError};
use blockwise_sharing::redaction::without_provider_keys;
use gloo::file::Blob;
use leptos::prelude::*;

use super::address;
use super::conversations::Conversations;
use super::cursor::Cursor;
use super::layout::Layout;
use super::notices::Notices;
use super::runs::Runs;
use super::saved::SavedWork;
use super::settings::Settings;
use super::workspace::Workspace;
use crate::widgets::download_blob;

#[derive(Clone, Copy)]
pub struct Sharing {
    pub(super) settings: Settings,
    pub(super) workspace: Workspace,
    pub(super) cursor: Cursor,
    pub(super) layout: Layout,
    pub(super) runs: Runs,
    pub(super) conversations: Conversations,
    pub(super) saved: SavedWork,
    pub(super) notices: Notices,
}

impl Sharing {
    /// The task as it stands, at the step on show, with the conversations so far.
    pub fn bundle(self) -> Bundle {
        let (in_sight, is_quiz) = (self.layout.place(), self.cursor.is_predicting.get_untracked());
        let place = untrack(|| self.cursor.current_position()).map_or(in_sight.clone(), |(run, step)| {
            sharing::place_at(in_sight, &run, step, &self.runs.results.read_untracked(), is_quiz)
        });
        let turns =
            untrack(|| self.conversations.in_order()).map(|each| each.peek(Conversation::turns_to_share));
        Bundle { place, conversation: turns.concat(), ..self.workspace.draft().bundle() }
    }

    fn without_own_keys(self, bundle: &Bundle) -> Bundle {
        self.settings.secrets().redact_bundle(bundle)
    }

    /// As other people get it. A download of the user's own work loses only the keys in the settings.
    pub fn without_keys(self, bundle: &Bundle) -> Bundle {
        self.without_own_keys(bundle).without_provider_keys()
    }

    /// What to tell the user, if it holds a key.
    pub fn remark_on_keys(self, bundle: &Bundle) -> Option<&'static str> {
        let has_key = self.without_keys(bundle) != bundle.without("");
        has_key.then_some("A key stood in the text, and has been taken out of what you share.")
    }

    pub fn link_to(self, bundle: &Bundle, is_embedded: bool) -> Result<String, LinkError> {
        let query = if is_embedded { format!("?{}", address::EMBED) } else { String::new() };
        Ok(format!("{}{query}#{}", address::page(), link::pack(&self.without_keys(bundle))?))
    }

    pub fn download(self, bundle: &Bundle, heading: &str) {
        let name = sharing::file_name(&self.settings.redact(heading));
        self.download_bytes(&name, self.without_own_keys(bundle).to_file().as_bytes());
    }

    pub fn download_for_others(self, bundle: &Bundle, heading: &str) {
        self.download(&self.without_keys(bundle), &without_provider_keys(heading));
    }

    pub fn download_zip(self) {
        let project = self.without_own_keys(&self.workspace.task.get_untracked().into()).task.project;
        let stem = sharing::file_stem(&self.settings.redact(self.workspace.label.read_untracked().heading()));
        match archive::write(&stem, project.files().map(|file| (file.path, file.text.as_bytes()))) {
            Ok(zip) => self.download_bytes(&format!("{stem}.zip"), &zip),
            Err(error) => self.notices.problem(format!("The zip was not made: {error}.")),
        }
    }

    /// One that the program wrote.
    pub fn download_written(self, path: &str, bytes: &[u8]) {
        let text = std::str::from_utf8(bytes).map(|text| self.settings.redact(text));
        self.download_bytes(paths::file_name(path), text.as_ref().map_or(bytes, String::as_bytes));
    }

    fn download_bytes(self, name: &str, bytes: &[u8]) {
        self.notices.report_download(download_blob(
            name,
            Blob::new_with_options(bytes, Some("application/octet-stream")),
        ));
    }

    /// The task on show, and every other draft that could not be saved.
    pub fn download_unsaved(self) {
        let open = self.workspace.label.get_untracked();
        self.download(&self.bundle(), open.heading());
        for (label, bundle) in self.saved.take_unsaved().iter().filter(|(label, _)| label.id != open.id) {
            self.download(bundle, label.heading());
        }
    }

    pub fn report(self, bundle: &Bundle) -> String {
        let (results, position) = (self.runs.results.read(), self.cursor.current_position());
        let transcripts: Vec<_> = (self.conversations.in_order().into_iter())
            .filter_map(|each| each.with(|conversation| sharing::transcript_in(bundle, conversation)))
            .collect();
        let link = self.link_to(bundle, false).ok();
        let report = BugReport {
            bundle: &self.without_keys(bundle),
            link: link.as_deref(),
            tested: runs_alike(&results.task, &bundle.task).then(|| &*results.report),
            shown: position.as_ref().map(|(run, step)| Moment {
                title: &run.title,
                result: &run.result,
                recording: &run.recording,
                step: *step,
            }),
            transcripts: &transcripts,
        };
        without_provider_keys(&self.settings.redact(&report.markdown()))
    }
}
