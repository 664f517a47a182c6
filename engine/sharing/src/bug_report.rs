//! A task and its run as Markdown, for an issue tracker. All that a user or a model wrote stands in code
//! fences, where no tracker reads markup or mentions.

use blockwise_analysis::steps;
use blockwise_project::arguments;
use blockwise_project::patch::Patch;
use blockwise_project::project::{File, FileKind};
use blockwise_project::task::Task;
use blockwise_project::text::{clip_middle, count, fence_for, thousands};
use blockwise_recording::Recording;
use blockwise_repair::checking::Citation;
use blockwise_repair::transcript::{Round, Stage, Transcript};
use blockwise_running::runner::Report;
use blockwise_running::suite::{TestCase, TestResult};

use crate::bundle::Bundle;
use crate::replay;

/// GitHub takes 65,536 characters in all.
const LONGEST_SOURCE: usize = 16_000;
const ROOM_FOR_FILES: usize = 24_000;
const LONGEST_TEXT: usize = 2000;
const LONGEST_LINK: usize = 16_000;
const LONGEST_VALUE: usize = 200;
const MOST_LISTED: usize = 30;

pub struct BugReport<'a> {
    pub bundle: &'a Bundle,
    pub link: Option<&'a str>,
    /// Left out if the task has changed since it was run.
    pub tested: Option<&'a Report>,
    pub shown: Option<Moment<'a>>,
    pub transcripts: &'a [Transcript],
}

pub struct Moment<'a> {
    pub title: &'a str,
    pub result: &'a TestResult,
    pub recording: &'a Recording,
    pub step: usize,
}

impl BugReport<'_> {
    pub fn markdown(&self) -> String {
        let task = &self.bundle.task;
        let (project, mut room) = (&task.project, ROOM_FOR_FILES);
        let source =
            |title, language, text: &str| section(title, language, &clip_middle(text, LONGEST_SOURCE));
        let mut parts =
            vec![words("What it should do", &task.description), source("C++ to match", "cpp", &task.cpp)];
        let has_other_files = project.other_files().next().is_some();
        parts.extend(has_other_files.then(|| words("Entry point", project.main_path())));
        parts.extend([source("Program", "python", task.code()), source("Tests", "python", task.tests())]);
        let mut files = Vec::from_iter(project.other_files());
        files.sort_by_key(|file| file.kind == FileKind::Data);
        let mut left_out = Vec::new();
        for File { path, text, kind, .. } in files {
            let part = match kind {
                FileKind::Data => words("File", &format!("{path}:\n{text}")),
                _ => source("File", "python", &format!("# {path}\n{text}")),
            };
            match room.checked_sub(part.len()) {
                Some(left) => {
                    room = left;
                    parts.push(part);
                }
                None => left_out.push(path),
            }
        }
        parts.push(words("Files that there is no room for here", &left_out.join("\n")));
        parts.push(words("Arguments", &arguments::join(&project.argv)));
        parts.push(words("Input", &project.stdin));
        parts.extend(
            (project.seed != 0 && project.draws_on_chance())
                .then(|| format!("The seed for `random` is {}.", project.seed)),
        );
        parts.extend(self.tested.map(|report| results(report, task)));
        parts.extend(self.shown.as_ref().map(moment));
        let notes: Vec<String> = self
            .bundle
            .notes
            .iter()
            .map(|note| format!("At {}: {}", note.anchor.statement, note.text))
            .collect();
        parts.push(words("Notes", &notes.join("\n")));
        parts.extend(
            replay::authors(&self.bundle.turns())
                .map(|authors| words("The replies below were written by", &authors)),
        );
        for transcript in self.transcripts {
            parts.extend(transcript.rounds.iter().take(MOST_LISTED).map(|round| self.round(round)));
        }
        parts.push(match self.link.filter(|link| link.len() <= LONGEST_LINK) {
            Some(link) => format!("[Step through this run in Blockwise](<{link}>)"),
            None => "Made with Blockwise. The link is too long to give here, so attach the task's file."
                .to_owned(),
        });
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }

    fn round(&self, round: &Round) -> String {
        let wrong = round.blocks.iter().filter_map(|block| {
            let verdict = block.verdict.as_ref().filter(|verdict| verdict.correct == Some(false))?;
            Some(format!("{}: {}", block.place, verdict.explanation))
        });
        let remarks = round.exchanges.iter().map(|exchange| exchange.remark.clone());
        let corrections =
            round.exchanges.iter().flat_map(|exchange| &exchange.citations).filter_map(Citation::correction);
        let corrections = corrections.map(|claim| format!("The recording contradicts this: {claim}"));
        let said = [round.question.clone()].into_iter().chain(wrong).chain(remarks).chain(corrections);
        let said: Vec<String> = said.filter(|text| !text.is_empty()).collect();
        let change = round.candidate.as_ref().map(|candidate| {
            let score = candidate.report.as_ref().map(|report| report.score(false));
            let verdict =
                score.map_or("not run".to_owned(), |(passed, all)| format!("passes {passed} of {all}"));
            let by = if matches!(round.stage, Stage::Search | Stage::Finish(_)) {
                "found by search"
            } else {
                "by the model"
            };
            let change = Patch::between(&round.project, &candidate.project).unified();
            section(
                &format!("{}: a change {by}, {verdict}", round.stage),
                "diff",
                &clip_middle(&change, LONGEST_TEXT),
            )
        });
        let parts = [words(&round.stage.to_string(), &said.join("\n\n")), change.unwrap_or_default()];
        parts.join("\n\n").trim().to_owned()
    }
}

fn results(report: &Report, task: &Task) -> String {
    let suite = &report.suite;
    let failures = suite.tests.iter().enumerate().filter(|&(at, _)| report.results[at] != TestResult::Passed);
    let line = |(at, test): (usize, &TestCase)| match report.shown_result(task, at) {
        Some(result) => format!("{}\n    {}", test.shown_name(task), result.summary()),
        None => test.shown_name(task).to_owned(),
    };
    let failures = Vec::from_iter(failures.take(MOST_LISTED).map(line));
    let passed = report.score(false).0 + report.score(true).0;
    let title = format!("{passed} of {} pass", count(suite.tests.len(), "test"));
    match &failures[..] {
        _ if suite.tests.is_empty() => String::new(),
        [] => format!("**{title}**"),
        _ => words(&title, &failures.join("\n")),
    }
}

fn moment(&Moment { title, result, recording, step }: &Moment<'_>) -> String {
    let mut lines = vec![format!("{title}\n    {}", result.summary())];
    let Some(shown) = recording.steps().get(step) else { return words("The run", &lines[0]) };
    let time = if shown.kind.leaves() { step } else { step + 1 };
    lines.push(steps::narration(recording, step));
    let variables =
        recording.variables(shown.frame, time).filter(|(_, value)| !recording.is_definition(*value, time));
    lines.extend(
        variables
            .take(MOST_LISTED)
            .map(|(name, value)| format!("    {name} = {}", recording.repr(value, time, LONGEST_VALUE))),
    );
    let heading = format!("At step {} of {}", thousands(step + 1), thousands(recording.steps().len()));
    [words(&heading, &lines.join("\n")), words("Output", &recording.stdout())].join("\n\n").trim().to_owned()
}

fn words(title: &str, text: &str) -> String {
    section(title, "text", &clip_middle(text, LONGEST_TEXT))
}

/// Nothing if there is no text.
fn section(title: &str, language: &str, text: &str) -> String {
    let fence = fence_for(text);
    match text.trim_end() {
        "" => String::new(),
        text => format!("**{title}**\n\n{fence}{language}\n{text}\n{fence}"),
    }
}
