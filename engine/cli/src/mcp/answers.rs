//! What each tool that only looks says.

use anyhow::{Context, Result, ensure};
use blockwise_project::project::FileKind;
use blockwise_project::text::{count, one_line};
use blockwise_repair::findings;
use blockwise_repair::methods::Settings;
use blockwise_repair::methods::attempt::Attempt;
use blockwise_repair::methods::study::EvidenceBudget;
use blockwise_running::suite::TestResult;
use blockwise_sharing::redaction::KEY_REMOVED;

use super::requests::{AboutTest, Ask, ReadFile, Which};
use super::workspace::Workspace;
use crate::inspection;
use crate::{link, secrets};

const ABOUT_EVIDENCE: &str = "These are some of the steps, and a few calls of each function. For every run of a line, ask \
    \"steps at FILE:LINE\".";

/// One visible test that did not pass, or the script.
pub fn result_line(attempt: &Attempt, index: usize) -> String {
    let result = &attempt.report.results[index];
    let frame = result.error().and_then(|error| error.frames.iter().rfind(|frame| frame.span.is_some()));
    let place = frame.map(|frame| format!(" (at {}:{})", frame.file, frame.line)).unwrap_or_default();
    format!("{}: {}{place}", test_title(attempt, index), one_line(&result.summary()))
}

pub fn test_title(attempt: &Attempt, index: usize) -> String {
    match attempt.report.suite.tests.get(index) {
        Some(test) if test.id.node.ends_with(&test.name) => format!("Test {}, {}", index + 1, test.id.node),
        Some(test) => format!("Test {}, {}, {}", index + 1, test.id.node, one_line(&test.name)),
        None => format!("The script {}", attempt.task.project.main_path()),
    }
}

pub fn tally(attempt: &Attempt) -> String {
    match (attempt.report.suite.tests.is_empty(), attempt.report.score(true)) {
        (true, _) if attempt.report.failure().is_none() => {
            "There are no tests. The script ran to its end, and nothing checked its result.".to_owned()
        }
        (true, _) => "There are no tests.".to_owned(),
        (_, (_, 0)) => format!("{}.", attempt.report.tally()),
        (_, (passed, hidden)) => {
            format!("{}. Of the {hidden} that are hidden from you, {passed} pass.", attempt.report.tally())
        }
    }
}

impl Workspace {
    pub async fn tests(&mut self, which: &Which) -> Result<String> {
        let attempt = self.attempt(which).await?;
        let unpassed =
            attempt.report.visible().filter(|&test| attempt.report.results[test] != TestResult::Passed);
        let mut unpassed = Vec::from_iter(unpassed);
        unpassed.sort_by_key(|&test| attempt.report.results[test].is_ok());
        let lines = [tally(&attempt)].into_iter().chain(self.remarks().iter().cloned());
        let part = which.path.as_deref().filter(|path| !matches!(*path, "." | "./") && !unpassed.is_empty());
        let lines = lines.chain(part.map(|path| {
            format!(
                "Only {path} was read. If its tests need code or a conftest.py above it, leave `path` out."
            )
        }));
        Ok(Vec::from_iter(lines.chain(unpassed.into_iter().map(|test| result_line(&attempt, test))))
            .join("\n"))
    }

    pub async fn findings(&mut self, which: &Which) -> Result<String> {
        let attempt = self.attempt(which).await?;
        let found = findings::of_attempt(&self.python, &attempt).await?;
        let visible =
            found.iter().filter(|(test, _)| test.is_none_or(|test| !attempt.report.is_hidden(test)));
        let lines = Vec::from_iter(visible.map(|(test, finding)| {
            let test = test.map(|test| format!("test {}, ", test + 1)).unwrap_or_default();
            format!(
                "{}:{} ({test}step {}): {}",
                finding.line.path,
                finding.line.number,
                finding.step + 1,
                finding.text
            )
        }));
        Ok(if lines.is_empty() {
            "No mistake of a known kind was found. Try evidence.".to_owned()
        } else {
            lines.join("\n")
        })
    }

    pub async fn evidence(&mut self, request: &AboutTest) -> Result<String> {
        let study = self.study(request).await?;
        let evidence = study.evidence(&[], EvidenceBudget::of(&Settings::default().resolved()));
        let text = study.failure.test.as_ref().map(|test| test.text.trim_end()).unwrap_or_default();
        Ok(format!("{}\n{text}\n\n{evidence}\n\n{ABOUT_EVIDENCE}", inspection::title(&study.failure)))
    }

    pub async fn ask(&mut self, request: &Ask) -> Result<String> {
        let study = self.study(&request.run).await?;
        let is_open = !inspection::has_hidden_tests(&study.attempt);
        let answer = inspection::answer(&self.python, &study.failure, &request.question, is_open).await?;
        Ok(format!("{}:\n{answer}", test_title(&study.attempt, study.failure.entry.test().unwrap_or(0))))
    }

    pub async fn read_file(&mut self, request: &ReadFile) -> Result<String> {
        let attempt = self.attempt(&request.project).await?;
        let Some(path) = &request.file else {
            let files = attempt.task.project.files().map(|file| {
                let kind = if file.kind == FileKind::Tests { ", tests" } else { "" };
                format!("{} ({}{kind})", file.path, count(file.text.lines().count(), "line"))
            });
            return Ok(Vec::from_iter(files).join("\n"));
        };
        let file = attempt.task.project.file(&self.path_in_project(&request.project, path));
        let file = file.with_context(|| {
            format!(
                "the project has no file {path}. Without `file`, they are listed. {}",
                self.remarks().join(" ")
            )
        })?;
        ensure!(!secrets::is_secret_name(file.path), "{path} may hold keys");
        let wanted = request.from_line.unwrap_or(1)..=request.to_line.unwrap_or(u32::MAX);
        let lines = attempt.report.suite.visible_lines(file).filter(|(number, _)| wanted.contains(number));
        let keys = secrets::lines_of_private_keys(file.text);
        let lines = Vec::from_iter(lines.map(|(number, line)| {
            let is_key = keys.iter().any(|key| key.contains(&number));
            format!("{number}\t{}", if is_key { KEY_REMOVED } else { line })
        }));
        Ok(if lines.is_empty() {
            format!("It has {}.", count(file.text.lines().count(), "line"))
        } else {
            lines.join("\n")
        })
    }

    pub async fn link(&mut self, request: &AboutTest) -> Result<String> {
        let opened = self.open(&request.project).await?;
        let attempt = opened.attempt(request.project.patched)?;
        ensure!(
            !inspection::has_hidden_tests(&attempt),
            "a link would show you the hidden tests. The user can run `blockwise link`"
        );
        let wanted = opened.wanted_test(request)?;
        let packed = link::pack(&self.python, &attempt.task, wanted.as_deref(), &self.site).await?;
        let link = packed.link.with_context(|| {
            format!("{}. The command `blockwise link` writes a file in its place", link::too_long())
        })?;
        Ok(format!("{}\n{link}", packed.account))
    }
}
