//! Trying an agent's change on the tests, in memory.

use anyhow::{Context, Result, anyhow, bail, ensure};
use blockwise_project::patch::Patch;
use blockwise_project::project::{FileKind, Project};
use blockwise_project::text::{fence_for, plain_lines};
use blockwise_repair::methods::attempt::Attempt;
use blockwise_repair::reply::program;

use super::answers::{result_line, tally, test_title};
use super::requests::{Replacement, TryPatch};
use super::workspace::Workspace;

const MOST_MENDED_NAMED: usize = 10;

impl Workspace {
    pub async fn try_patch(&mut self, request: &TryPatch) -> Result<String> {
        let opened = self.open(&request.project).await?;
        let (base, before) = (opened.attempt(request.project.patched)?, opened.attempt(false)?);
        let project = match (&request.patch, &request.edits[..]) {
            (None, [_, ..]) => request.edits.iter().try_fold(base.task.project.clone(), replaced)?,
            (Some(diff), []) => self.with_diff(&base, diff).await?,
            _ => bail!("give either `edits` or `patch`"),
        };
        ensure!(project != before.task.project, "that changes nothing");
        let after = Attempt::of(&self.python, before.task.with_project(project)).await?;
        ensure!(before.keeps_tests_in(&after), "that changes, skips or removes a test, so it does not count");
        ensure!(!after.shows_hidden_test(), "that would uncover a hidden test");
        let opened = self.opened()?;
        let diff = opened.origins.diff(&Patch::between(&before.task.project, &after.task.project));
        let lines = [format!("Before: {}", tally(&before)), format!("With the patch: {}", tally(&after))];
        let text = Vec::from_iter(lines.into_iter().chain(changes(&before, &after))).join("\n");
        opened.patched = Some(after.into());
        Ok(format!("{text}\nNothing was written. `git apply -p0` takes this. The patch:\n{diff}"))
    }

    async fn with_diff(&self, base: &Attempt, diff: &str) -> Result<Project> {
        let mut context = base.context(None);
        context.shown = base.task.project.repairable_files().collect();
        let paths = diff.lines().filter_map(|line| line.strip_prefix("+++ ")?.split('\t').next());
        for path in paths.map(|path| path.trim().trim_start_matches("b/")) {
            let file = base
                .task
                .project
                .files()
                .find(|file| path == file.path || path.ends_with(&format!("/{}", file.path)));
            ensure!(
                file.is_some_and(|file| file.kind == FileKind::Code),
                "{path} is not a file of the project's code. A diff can change no test, and `edits` can add a file or change data"
            );
        }
        let fence = fence_for(diff);
        let read = program::candidate(
            &self.python,
            &format!("{fence}diff\n{}\n{fence}", diff.trim_end()),
            false,
            &context,
        )
        .await?;
        read.map_err(|_| anyhow!("the diff's old lines are not in the files. Read them again, or give `edits`, whose errors name the text"))
    }
}

fn replaced(mut project: Project, Replacement { file, old, new }: &Replacement) -> Result<Project> {
    let (path, old, new) = (file.trim_start_matches("./"), plain_lines(old), plain_lines(new));
    ensure!(project.kind_of(path) != FileKind::Tests, "{path} holds tests, which must stay as they are");
    if old.is_empty() && project.text(path).is_none() {
        project.add(path, &new)?;
        return Ok(project);
    }
    let text = project.text(path).with_context(|| format!("the project has no file {path}"))?;
    match text.matches(&*old).count() {
        1 => project.write(path, &text.replacen(&*old, &new, 1)),
        0 => bail!("{path} does not hold the text {old:?}"),
        times => bail!("{path} holds {old:?} {times} times. Give more of the lines around it"),
    }
    Ok(project)
}

/// Each visible test that fails now, and those that no longer do.
fn changes(before: &Attempt, after: &Attempt) -> Vec<String> {
    // None for a row that is new, such as a file that no longer compiles.
    let was_ok = |test: usize| {
        let earlier = after.report.suite.tests.get(test).map_or(Some(0), |test| before.report.index_of(test));
        earlier.map(|earlier| before.report.results[earlier].is_ok())
    };
    let failing = after.report.visible_failures().into_iter();
    let mut lines = Vec::from_iter(failing.map(|test| {
        format!(
            "{} {}",
            if was_ok(test) == Some(false) { "Still fails:" } else { "Newly fails:" },
            result_line(after, test)
        )
    }));
    lines.sort_by_key(|line| line.starts_with("Still"));
    let mended = after
        .report
        .visible()
        .filter(|&test| after.report.results[test].is_ok() && was_ok(test) != Some(true));
    lines.extend(mended.take(MOST_MENDED_NAMED).map(|test| format!("Mended: {}", test_title(after, test))));
    lines
}
