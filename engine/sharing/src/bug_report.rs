//! A task and its run as Markdown, for an issue tracker. All that a user or a model wrote stands in code
//! fences, where no tracker reads markup or mentions.

use blockwise_analysis::steps;
use blockwise_project::diff;
use blockwise_project::text::{clip_middle, count, thousands};
use blockwise_recording::Recording;
use blockwise_repair::checking::Citation;
use blockwise_repair::transcript::{Round, Stage, Transcript};
use blockwise_running::suite::{Suite, TestResult};

use crate::bundle::Bundle;
use crate::replay;

/// GitHub takes 65,536 characters in all.
const LONGEST_SOURCE: usize = 16_000;
const LONGEST_TEXT: usize = 2000;
const LONGEST_LINK: usize = 16_000;
const LONGEST_VALUE: usize = 200;
const MOST_LISTED: usize = 30;

pub struct BugReport<'a> {
    pub bundle: &'a Bundle,
    pub link: Option<&'a str>,
    /// Left out if the task has changed since it was run.
    pub tested: Option<(&'a Suite, &'a [TestResult])>,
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
        let source =
            |title, language, text: &str| section(title, language, &clip_middle(text, LONGEST_SOURCE));
        let mut parts = vec![
            words("What it should do", &task.description),
            source("C++ to match", "cpp", &task.cpp),
            source("Program", "python", &task.code),
            source("Tests", "python", &task.tests),
            words("Input", &task.stdin.replace('\u{4}', "")),
        ];
        parts.extend(
            task.files
                .iter()
                .take(MOST_LISTED)
                .map(|file| words("File", &format!("{}:\n{}", file.name, file.text))),
        );
        parts.extend((task.seed != 0).then(|| format!("The seed for `random` is {}.", task.seed)));
        parts.extend(self.tested.map(results));
        parts.extend(self.shown.as_ref().map(moment));
        let notes: Vec<String> =
            self.bundle.notes.iter().map(|note| format!("At {}: {}", note.statement, note.text)).collect();
        parts.push(words("Notes", &notes.join("\n")));
        parts.extend(
            replay::authors(&self.bundle.turns()).map(|own| words("The replies below were written by", &own)),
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
            Some(format!("Line {}: {}", block.line, verdict.explanation))
        });
        let remarks = round.exchanges.iter().map(|exchange| exchange.remark.clone());
        let corrections =
            round.exchanges.iter().flat_map(|own| &own.citations).filter_map(Citation::correction);
        let corrections = corrections.map(|own| format!("The recording contradicts this: {own}"));
        let said = [round.question.clone()].into_iter().chain(wrong).chain(remarks).chain(corrections);
        let said: Vec<String> = said.filter(|own| !own.is_empty()).collect();
        let change = round.candidate.as_ref().map(|candidate| {
            let score = candidate.report.as_ref().map(|report| report.score(false));
            let verdict =
                score.map_or("not run".to_owned(), |(passed, all)| format!("passes {passed} of {all}"));
            let by = if round.stage == Stage::Search { "found by search" } else { "by the model" };
            let change = diff::unified(&round.code, &candidate.code, "main.py");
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

fn results((suite, results): (&Suite, &[TestResult])) -> String {
    let failures = suite.tests.iter().zip(results).filter(|(_, result)| !result.is_ok());
    let failures: Vec<String> = failures
        .take(MOST_LISTED)
        .map(|(test, result)| format!("{}\n    {}", test.name, result.summary()))
        .collect();
    let passed = results.iter().filter(|result| result.is_ok()).count();
    let title = format!("{passed} of {} pass", count(suite.tests.len(), "test"));
    match &failures[..] {
        _ if suite.tests.is_empty() => String::new(),
        [] => format!("**{title}**"),
        _ => words(&title, &failures.join("\n")),
    }
}

fn moment(&Moment { title, result, recording, step }: &Moment<'_>) -> String {
    let mut lines = vec![format!("{title}\n    {}", result.summary())];
    let Some(own) = recording.steps().get(step) else { return words("The run", &lines[0]) };
    let time = if own.kind.leaves() { step } else { step + 1 };
    lines.push(steps::narration(recording, step));
    let variables =
        recording.variables(own.frame, time).filter(|(_, value)| !recording.is_definition(*value, time));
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
    let fence = blockwise_project::text::fence_for(text);
    match text.trim_end() {
        "" => String::new(),
        text => format!("**{title}**\n\n{fence}{language}\n{text}\n{fence}"),
    }
}
