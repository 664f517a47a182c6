//! What leaves the page: a link, a file or a report. None holds the endpoint or the key.

use blockwise_running::runner::Entry;
use blockwise_sharing::bug_report::{BugReport, Moment};
use blockwise_sharing::bundle::{self, Bundle, Place};
use blockwise_sharing::link::{self, LinkError};
use blockwise_sharing::replay::Turn;
use leptos::prelude::*;

use super::runs::{opening_step, runs_alike};
use super::{State, address};
use crate::widgets::download_text;

const LONGEST_FILE_NAME: usize = 40;

impl State {
    /// The task as it stands, at the step on show, with the conversation so far.
    pub fn bundle(self) -> Bundle {
        Bundle {
            place: untrack(|| self.place()),
            conversation: self.conversation(),
            ..self.workspace.draft().bundle()
        }
    }

    fn conversation(self) -> Vec<Turn> {
        let threads = self.threads_in_order();
        let mut turns: Vec<Turn> = threads.iter().flat_map(|thread| thread.turns.get_untracked()).collect();
        turns.retain(|turn| !turn.replies.is_empty() || turn.is_search());
        turns
    }

    /// It names a run and a step only if pressing Run would show others.
    fn place(self) -> Place {
        let view =
            Place { view: self.exploring.view.get(), panel: self.presenting.panel(), ..Place::default() };
        let Some((shown, step)) = self.runs.at_cursor().filter(|_| self.runs.is_current.get()) else {
            return view;
        };
        let first_failure = self.runs.tested.read().results.iter().position(|result| !result.is_ok());
        let usual = if shown.suite.tests.is_empty() {
            Entry::Interactive
        } else {
            Entry::Test(first_failure.unwrap_or(0))
        };
        let step = Some(step).filter(|&step| step != opening_step(&shown));
        Place { entry: Some(shown.entry).filter(|&entry| entry != usual || step.is_some()), step, ..view }
    }

    pub fn link_to(self, bundle: &Bundle, is_embedded: bool) -> Result<String, LinkError> {
        let query = if is_embedded { format!("?{}", address::EMBED) } else { String::new() };
        Ok(format!("{}{query}#{}", address::page(), link::pack(&self.settings.without_keys(bundle))?))
    }

    pub fn download(self, bundle: &Bundle, name: &str) {
        let name = self.settings.redact(name).to_lowercase();
        let words: Vec<&str> =
            name.split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("-").chars().take(LONGEST_FILE_NAME).collect();
        let stem = Some(stem.trim_end_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("task");
        let name = format!("{stem}{}", bundle::FILE_SUFFIX);
        if download_text(&name, "application/json", &self.settings.without_keys(bundle).to_file()).is_err() {
            self.notices.problem("The browser would not save the file.");
        }
    }

    /// The task on show, and every other draft that could not be stored.
    pub fn download_unsaved(self) {
        let own = self.workspace.draft().label;
        self.download(&self.bundle(), own.heading());
        for (label, bundle) in self.shelf.take_unsaved().iter().filter(|(label, _)| label.id != own.id) {
            self.download(bundle, label.heading());
        }
    }

    pub fn report(self, bundle: &Bundle) -> String {
        let (tested, at) =
            (self.runs.tested.read(), self.runs.at_cursor().filter(|_| self.runs.is_current.get()));
        let turns = bundle.turns();
        let is_shared = |is_talk: bool| turns.iter().any(|turn| turn.talk.is_some() == is_talk);
        let mut transcripts: Vec<_> = self
            .threads_in_order()
            .into_iter()
            .filter(|thread| is_shared(thread.is_talk))
            .map(|thread| thread.transcript.get())
            .collect();
        transcripts
            .iter_mut()
            .for_each(|own| own.rounds.retain(|round| bundle.help.allows(round.stage.topic())));
        let link = self.link_to(bundle, false).ok();
        let report = BugReport {
            bundle: &self.settings.without_keys(bundle),
            link: link.as_deref(),
            tested: runs_alike(&tested.task, &bundle.task).then(|| (&*tested.suite, &tested.results[..])),
            shown: at.as_ref().map(|(shown, step)| Moment {
                title: &shown.title,
                result: &shown.result,
                recording: &shown.recording,
                step: *step,
            }),
            transcripts: &transcripts,
        };
        self.settings.redact(&report.markdown())
    }
}
